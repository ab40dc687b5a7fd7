import * as setting from '../../src/cli/setting.ts';
import { LANGUAGES } from '../../src/language/languages.ts';
import { DEVICE_TEXT } from '../../src/language/packs.ts';
import { type ModelsPlace, modelChoice, modelsDirSetting, VAD } from '../../src/speech/catalog.ts';
import { NO_PHRASE, parseWakePhrase } from './wake-phrase.ts';

const gpioLine: setting.Parser<string> = (text) =>
  setting.matching(/^\w[\w.-]*$/, 'name a GPIO line, such as GPIO17')(text.replace(/^(?:gpio ?)?(\d+)$/i, 'GPIO$1'));

const DEFAULTS = LANGUAGES.toSorted().map((language) => `"${DEVICE_TEXT[language].wakePhrase}"`);

export const DEFAULT_WAKE_MODEL = 'whisper-tiny';

export const engineModelSettings = {
  modelsDir: modelsDirSetting,
  wakeModel: setting.withDefault('model', 'what hears the wake phrase', modelChoice('whisper'), DEFAULT_WAKE_MODEL),
};

export const voiceSettings = {
  mic: setting.optional(
    'card',
    'a card by name, an ALSA device, mock or off (default: auto, which prefers USB; with mock audio, mock)',
    (text) => (/^(mock|off|default|auto)$/i.test(text) ? text.toLowerCase() : text),
  ),
  wakePhrase: setting.repeated(
    'words',
    `what wakes it, or ${NO_PHRASE}; repeatable (default: ${DEFAULTS.join(' or ')})`,
    parseWakePhrase,
  ),
  wakeSensitivity: setting.withDefault('n', 'from 1 (strict) to 9 (eager)', setting.numberIn(1, 9), '5'),
  endSilence: setting.withDefault('seconds', 'the pause that ends a request', setting.numberIn(0.2, 5), '0.6'),
  echo: setting.withDefault(
    'mode',
    "cancel, or keep if the microphone cancels the speaker's echo itself",
    setting.oneOf(['cancel', 'keep']),
    'cancel',
  ),
  button: setting.optional('line', 'a push-to-talk button on this GPIO line', gpioLine),
  muteButton: setting.optional('line', 'a button that turns the microphone off and on', gpioLine),
  onState: setting.optional('command', 'run at each change of voice state, with it in $LINX_STATE', String),
  ...engineModelSettings,
};

export type VoiceSettings = setting.Settings<typeof voiceSettings> & ModelsPlace;

/** `--mic`, or its default. */
export function micOf({ mic, audio }: { mic: string | undefined; audio: 'mpv' | 'mock' }): string {
  return mic ?? (audio === 'mock' ? 'mock' : 'auto');
}

export function isRealMic(mic: string): boolean {
  return mic !== 'off' && mic !== 'mock';
}

export function cancelsEcho(settings: Pick<VoiceSettings, 'mic' | 'echo'> & { audio: 'mpv' | 'mock' }): boolean {
  return settings.echo === 'cancel' && settings.audio === 'mpv' && isRealMic(micOf(settings));
}

export function deviceModels({ wakeModel }: { wakeModel: string }): string[] {
  return [VAD, wakeModel];
}

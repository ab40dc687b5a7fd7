import * as setting from '../../src/cli/setting.ts';
import { LANGUAGES, type Language } from '../../src/language/languages.ts';
import { SPEECH } from '../../src/language/packs.ts';
import { EMBEDDING, type ModelsPlace, modelChoice, modelsDirSetting, VAD } from '../../src/speech/catalog.ts';
import { parseSpeechApi } from './base-url.ts';

export const ESPEAK = 'espeak';

type VoiceKey = `voice${Capitalize<Language>}`;

function voiceKey(language: Language): VoiceKey {
  return `voice${language.charAt(0).toUpperCase()}${language.slice(1)}` as VoiceKey;
}

/** One flag for each language, such as `--voice-en`. */
const voiceSettings = Object.fromEntries(
  LANGUAGES.toSorted().map((language) => {
    const { name, defaultVoice } = SPEECH[language];
    const voice = setting.withDefault('model', `the ${name} voice`, modelChoice('voice', [ESPEAK]), defaultVoice);
    return [voiceKey(language), voice];
  }),
) as Record<VoiceKey, setting.Setting<string>>;

export const speechSettings = {
  modelsDir: modelsDirSetting,
  recogniser: setting.withDefault('model', 'the embedded recogniser', modelChoice('whisper'), 'whisper-base'),
  ...voiceSettings,
  asrUrl: setting.optional(
    'url',
    'an OpenAI-compatible API base, or a Wyoming tcp:// URL, that recognises speech',
    parseSpeechApi,
  ),
  asrModel: setting.optional('name', 'the model to ask there', String),
  asrKey: setting.secret(setting.optional('key', "that API's key, if it needs one", setting.bareToken)),
  ttsUrl: setting.optional(
    'url',
    'an OpenAI-compatible API base, or a Wyoming tcp:// URL, that speaks',
    parseSpeechApi,
  ),
  ttsModel: setting.optional('name', 'the model to ask there', String),
  ttsVoice: setting.optional('name', "its voice (default: alloy, or a Wyoming server's own)", String),
  ttsKey: setting.secret(setting.optional('key', "that API's key, if it needs one", setting.bareToken)),
};

export type SpeechSettings = setting.Settings<typeof speechSettings> & ModelsPlace;

export function voiceOf(settings: SpeechSettings, language: Language): string {
  return settings[voiceKey(language)];
}

/** The embedded models that no API takes the place of. */
export function platformModels(settings: SpeechSettings): string[] {
  const voices = LANGUAGES.map((language) => voiceOf(settings, language));
  return [...(settings.asrUrl ? [] : [settings.recogniser]), ...(settings.ttsUrl ? [] : voices), EMBEDDING, VAD];
}

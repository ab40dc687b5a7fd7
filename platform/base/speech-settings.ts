import * as setting from '../../src/cli/setting.ts';
import { LANGUAGES, type Language } from '../../src/language/languages.ts';
import { type ModelsPlace, modelChoice, modelsDirSetting } from '../../src/speech/catalog.ts';
import { parseApiBase } from './base-url.ts';

export const ESPEAK = 'espeak';

export const speechSettings = {
  modelsDir: modelsDirSetting,
  recogniser: setting.withDefault('model', 'the embedded recogniser', modelChoice('whisper'), 'whisper-base'),
  voiceEn: setting.withDefault('model', 'the English voice', modelChoice('voice', [ESPEAK]), 'piper-ljspeech'),
  voiceZh: setting.withDefault('model', 'the Chinese voice', modelChoice('voice', [ESPEAK]), 'kokoro-xiaoxiao'),
  asrUrl: setting.optional('url', 'an OpenAI-compatible API base that recognises speech', parseApiBase),
  asrModel: setting.optional('name', 'the model to ask there', String),
  asrKey: setting.secret(setting.optional('key', "that API's key, if it needs one", setting.bareToken)),
  ttsUrl: setting.optional('url', 'an OpenAI-compatible API base that speaks', parseApiBase),
  ttsModel: setting.optional('name', 'the model to ask there', String),
  ttsVoice: setting.withDefault('name', 'its voice', String, 'alloy'),
  ttsKey: setting.secret(setting.optional('key', "that API's key, if it needs one", setting.bareToken)),
};

export type SpeechSettings = setting.Settings<typeof speechSettings> & ModelsPlace;

export function voiceOf({ voiceEn, voiceZh }: SpeechSettings, language: Language): string {
  return { en: voiceEn, zh: voiceZh }[language];
}

/** The embedded models that no API takes the place of. */
export function platformModels(settings: SpeechSettings): string[] {
  const voices = LANGUAGES.map((language) => voiceOf(settings, language));
  return [...(settings.asrUrl ? [] : [settings.recogniser]), ...(settings.ttsUrl ? [] : voices)];
}

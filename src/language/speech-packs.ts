import { speech as en } from './en/speech.ts';
import type { Language } from './languages.ts';
import type { SpeechPack } from './speech-types.ts';
import { speech as zh } from './zh/speech.ts';

export const SPEECH: Record<Language, SpeechPack> = { zh, en };

// A board hears its wake word itself, and tells us only its text.
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { SENSE } from '../../conversation/heard-words.ts';
import { exactKey } from '../../conversation/understanding/mapped-phrases.ts';
import { afterWakePhrase } from '../../providers/speech/wake-phrase.ts';

const USUAL = new Set(Object.values(SERVICE_TEXT).flatMap(({ boards }) => boards.wakeWords.map(exactKey)));
/** The firmware's default. */
export const DEFAULT_WAKE_WORD = '你好小智';

export function isUsualWakeWord(text: string): boolean {
  return USUAL.has(exactKey(text));
}

/**
 * The request in words that were heard while the board was speaking, or nothing. They may be its own `sentences`, its
 * music or talk in the room, so they count only after its wake word, or as a command.
 */
export function requestOverSound(words: string, wakeWord: string, sentences: string[]): string {
  if (sentences.some((sentence) => exactKey(sentence).includes(exactKey(words)))) return '';
  const request = afterWakePhrase(words, wakeWord);
  return request !== afterWakePhrase(words) || SENSE.isUnderstood(words) ? request : '';
}

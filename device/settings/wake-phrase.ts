import { UserError } from '../../src/base/errors.ts';
import { DEVICE_TEXT } from '../../src/language/packs.ts';
import { MAX_WAKE_PHRASE } from '../../src/linx/protocol.ts';

export const NO_PHRASE = 'off';

const [MIN_SYLLABLES, MAX_SYLLABLES] = [2, 8];
/** Any two characters sound like some everyday word. */
const MIN_CHINESE_SYLLABLES = 3;

/** A guess from the spelling. Maya, Mia, Leo and Zoe have two each. */
export function syllablesIn(phrase: string): number {
  return (
    phrase.normalize('NFD').match(/\p{Script=Han}|[aeiou]y(?=[aeiou])|i(?=[ao])|e(?=o)|o(?=e)|[aeiouy]+/giu)?.length ??
    0
  );
}

/** A phrase as Whisper would write it, whatever its letter case and punctuation were. */
export function parseWakePhrase(text: string): string {
  const words =
    text
      .normalize('NFKC')
      .toLowerCase()
      .replaceAll('’', "'")
      .match(/[\p{L}\p{N}]+(?:'[\p{L}\p{N}]+)*/gu) ?? [];
  if (words.join() === NO_PHRASE) return NO_PHRASE;
  const phrase = words
    .map((word) => word.replace(/^./, (letter) => letter.toUpperCase()))
    .join(' ')
    .replace(/(?<=\p{Script=Han}) (?=\p{Script=Han})/gu, '');
  if (!/^[\p{Script=Han}\p{Script=Latin}' ]+$/u.test(phrase)) {
    throw new UserError('write it in English or Chinese words, with numbers spelt out');
  }
  const syllables = syllablesIn(phrase);
  const fewest = /\p{Script=Han}/u.test(phrase) ? MIN_CHINESE_SYLLABLES : MIN_SYLLABLES;
  if (syllables < fewest || syllables > MAX_SYLLABLES || phrase.length > MAX_WAKE_PHRASE) {
    throw new UserError(
      `use ${fewest} to ${MAX_SYLLABLES} syllables, such as "${DEVICE_TEXT.en.wakePhrase}", or ${NO_PHRASE}`,
    );
  }
  return phrase;
}

/** Whether saying this text could wake the speaker. The end of a phrase is its name, which is most of its sound. */
export function namesAny(text: string, phrases: readonly string[]): boolean {
  const letters = (words: string): string => words.toLowerCase().replace(/\P{L}/gu, '');
  const nameIn = (phrase: string): string =>
    /(?:\p{Script=Han}{2}|\p{Script=Han}?\P{Script=Han}{0,3}|\P{Script=Han}{4})$/u.exec(letters(phrase))?.[0] ?? '';
  return phrases.some((phrase) => letters(text).includes(nameIn(phrase)));
}

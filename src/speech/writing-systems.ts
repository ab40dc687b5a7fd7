import { LANGUAGES, type Language } from '../language/languages.ts';
import { SPEECH } from '../language/packs.ts';

/** Latin names and titles turn up in every language, so a letter of any other pack's script outweighs them. */
const LATIN = 'Latin';
const SCRIPTS = [...new Set(LANGUAGES.map((language) => SPEECH[language].script))].filter((name) => name !== LATIN);
const letterOf = (script: string): string => `\\p{Script=${script}}`;
const SCRIPT_TESTS = SCRIPTS.map((script) => ({ script, letter: new RegExp(letterOf(script), 'u') }));
const LETTERS = SCRIPTS.map(letterOf);
const RUN = new RegExp(
  [...LETTERS.map((letter) => `\\P{L}*${letter}(?:${letter}|\\P{L})*`), `[^${LETTERS.join('')}]+`].join('|'),
  'gu',
);

/** For a pattern's character class: the letters of the languages that put no spaces between words. */
export const UNSPACED_LETTERS: string = Object.values(SPEECH)
  .flatMap(({ script, hasSpacesBetweenWords }) => (hasSpacesBetweenWords ? [] : [letterOf(script)]))
  .join('');

/** The language to say a text in. It is `preferred` if the text is in that language's script, or has no letters. */
export function languageOf(text: string, preferred: Language): Language {
  const script = SCRIPT_TESTS.find(({ letter }) => letter.test(text))?.script ?? (/\p{L}/u.test(text) && LATIN);
  return [preferred, ...LANGUAGES].find((language) => SPEECH[language].script === script) ?? preferred;
}

/** Splits a text wherever its script changes. */
export function runsOf(text: string): string[] {
  return text.match(RUN) ?? [];
}

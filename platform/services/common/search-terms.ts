import { stemmer } from 'stemmer';
import { simplified } from '../../../src/language/fold.ts';
import { RULES } from '../../../src/language/packs.ts';

const COMMON_WORDS = new Set(Object.values(RULES).flatMap(({ commonWords }) => commonWords.split(' ')));

/**
 * The terms by which a text is searched: the stems of its words, with names such as `getWeather` taken apart. Chinese
 * has no spaces, so its terms are its characters and their pairs. Words that any sentence has are left out.
 */
export function termsOf(text: string): string[] {
  const plain = simplified(
    text
      .replace(/(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll}{2})/gu, ' ')
      .normalize('NFKD')
      .replace(/\p{M}/gu, '')
      .toLowerCase(),
  );
  const words = plain.match(/\p{Script=Han}+|\d+|(?:(?!\p{Script=Han})\p{L})+/gu) ?? [];
  return words.flatMap((word) => {
    if (!/\p{Script=Han}/u.test(word)) return COMMON_WORDS.has(word) ? [] : [stemmer(word)];
    const characters = [...word];
    const pairs = characters.slice(1).map((character, at) => `${characters[at]}${character}`);
    return [...characters, ...pairs].filter(
      (term) => !COMMON_WORDS.has(term) && ![...term].every((each) => COMMON_WORDS.has(each)),
    );
  });
}

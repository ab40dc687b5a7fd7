import { doubleMetaphone } from 'double-metaphone';
import { distance } from 'fastest-levenshtein';
import { hasHan, soundsOf, tokensOf } from '../../../src/language/fold.ts';

/** The share of the phrase's sound that a recogniser may get wrong. */
const MAX_ERROR = 0.35;
const WORD = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{N}'’])+/gu;

/** What follows the wake phrase, however a recogniser spelt that. A text that does not begin with it stays whole. */
export function afterWakePhrase(text: string, phrase: string = ''): string {
  const wanted = soundOf(phrase);
  let best = { errors: wanted.length * MAX_ERROR, end: 0 };
  for (const { 0: word, index } of text.slice(0, 2 * phrase.length + 10).matchAll(WORD)) {
    const end = index + word.length;
    const errors = distance(soundOf(text.slice(0, end)), wanted);
    if (errors < best.errors) best = { errors, end };
  }
  const rest = text.slice(best.end).replace(/^[^\p{L}\p{N}]+/u, '');
  // People repeat the wake phrase when they think that they were not heard.
  return best.end > 0 ? afterWakePhrase(rest, phrase) : rest;
}

function soundOf(text: string): string {
  const tokens = tokensOf(text);
  return hasHan(text) ? soundsOf(tokens).join('') : doubleMetaphone(tokens.join(''))[0];
}

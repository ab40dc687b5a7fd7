import { englishNumber, NUMBER_WORDS } from './en/rules/numbers.ts';
import { chineseNumber } from './zh/rules/numbers.ts';

/** For each language: the tokens that numbers are made of, what joins them, and their reader. */
const READERS = [
  { tokens: new Set(NUMBER_WORDS), joint: ' ', read: englishNumber },
  { tokens: new Set('零〇一二两三四五六七八九十百千'), joint: '', read: chineseNumber },
];
const MAX_TOKENS = 7;
/** Up to 39. Higher ones spell words, such as "mix" and "liv". */
const ROMAN = /^(x{0,3})(ix|iv|v?i{0,3})$/;
const ROMAN_UNITS = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];

/** A name's tokens with each number in digits, whether it was in words, in Roman numerals or had leading zeros. */
export function withDigits(tokens: readonly string[]): string[] {
  const written: string[] = [];
  for (let at = 0; at < tokens.length; ) {
    const [text, length] = numberAt(tokens, at);
    written.push(text);
    at += length;
  }
  return written;
}

function numberAt(tokens: readonly string[], at: number): [text: string, length: number] {
  const token = tokens[at] as string;
  const [, tens, units = ''] = ROMAN.exec(token) ?? [];
  if (token && tens !== undefined) return [String(10 * tens.length + ROMAN_UNITS.indexOf(units)), 1];
  const reader = READERS.find((each) => each.tokens.has(token));
  for (let length = reader ? Math.min(MAX_TOKENS, tokens.length - at) : 0; length > 0; length--) {
    const run = tokens.slice(at, at + length);
    const value = run.every((word) => reader?.tokens.has(word)) ? reader?.read(run.join(reader.joint)) : undefined;
    if (value !== undefined) return [String(value), length];
  }
  return [token.replace(/^0+(?=\d+$)/, ''), 1];
}

import fc from 'fast-check';
import { expect, test } from 'vitest';
import {
  asciiWords,
  findNamed,
  mentions,
  nameKey,
  soundsOf,
  tokensOf,
  withHomophones,
} from '../../../src/language/fold.ts';
import { awkwardText, forAll, textOf } from '../../support/property.ts';

/** Ways to write one word. */
const SPELLINGS = [
  ['cafe', 'Café', 'CAFE\u0301', 'ｃａｆｅ'],
  ['dont', "Don't", 'DON’T'],
  ['and', '&', 'AND'],
  ['时光', '時光', '时 光'],
  ['邓丽君', '鄧麗君'],
  ['12', '１２'],
  ['𠮷'],
  ['さくら'],
];
const words = fc.array(fc.constantFrom(...SPELLINGS), { minLength: 1, maxLength: 5 });
const written = (some) =>
  fc
    .tuple(fc.constantFrom(' ', ' - ', '，', '_', '  '), ...some.map((spellings) => fc.constantFrom(...spellings)))
    .map(([gap, ...picked]) => picked.join(gap));

test('case, accents, width, punctuation and traditional forms make no other name, and other words do', () =>
  forAll(
    fc
      .tuple(words, words)
      .chain(([a, b]) => fc.tuple(written(a), written(a), written(b), fc.constant(String(a) === String(b)))),
    ([name, respelt, other, isSame]) => {
      expect(nameKey(respelt)).toBe(nameKey(name));
      expect(nameKey(other) === nameKey(name)).toBe(isSame);
      expect(findNamed([{ name: 'else' }, { name }], respelt)).toEqual({ name });
      expect([mentions(`my ${name} mix`, respelt), mentions(name, `${respelt} mix`)]).toEqual([true, false]);
    },
  ));

test('any name has whole tokens with no spaces, a sound for each, and ASCII words', () =>
  forAll(
    awkwardText,
    (name) => {
      const tokens = tokensOf(name);
      expect([...tokens, ...soundsOf(tokens)].filter((token) => !/^\S+$/.test(token) || !token.isWellFormed())).toEqual(
        [],
      );
      expect(asciiWords(name).filter((word) => !/^[a-zA-Z0-9]+$/.test(word))).toEqual([]);
    },
    300,
  ));

test('a character keeps its sound, whatever stands before it', () =>
  forAll(fc.tuple(awkwardText, textOf('𠮷𪚥〇々⺀夜', { maxLength: 3 })), (before) =>
    expect(soundsOf(tokensOf(`${before.join('')} 海 x`)).slice(-2)).toEqual(['hai', 'x']),
  ));

test('a homophone is respelt where it stands, and nothing else is touched', () => {
  const around = textOf(['a', ' ', '3', '，', '😀', '𠮷', '海', '播放'], { maxLength: 4 });
  return forAll(fc.tuple(around, fc.constantFrom('音量', '因亮', '银两'), around), ([before, heard, after]) =>
    expect(withHomophones(before + heard + after, ['音量'])).toBe(`${before}音量${after}`),
  );
});

import fc from 'fast-check';
import { expect, test } from 'vitest';
import { namesAny, parseWakePhrase } from '../../../device/settings/wake-phrase.ts';
import { MAX_WAKE_PHRASE } from '../../../src/linx/protocol.ts';
import { anyCase, awkwardText, forAll, textOf, unlessRefused } from '../../support/property.ts';

const english = fc.array(fc.constantFrom('Hello', 'Linxbox', 'Maya', 'Zoë', 'Robot', "O'brien"), {
  minLength: 2,
  maxLength: 3,
});
const chinese = fc.array(fc.constantFrom('你好', '小灵', '同学'), { minLength: 2, maxLength: 4 });
const gap = textOf(' ,!，。-\u3000', { minLength: 1, maxLength: 2 });
const fullWidth = (text) => text.replace(/[a-z]/gi, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0));
const keyboard = fc.constantFrom(
  String,
  fullWidth,
  (text) => text.normalize('NFD'),
  (text) => text.replaceAll("'", '’'),
);
const quotes = fc.constantFrom(['', ''], ['"', '"'], ['“', '”'], ["'", "'"], ['‘', '’'], ['「', '」']);

test('letter case, punctuation, quotes and the keyboard do not change a phrase', () =>
  forAll(
    fc
      .tuple(fc.oneof(english, chinese), gap)
      .chain(([words, gap]) => fc.tuple(fc.constant(words), anyCase(words.join(gap)), keyboard, quotes)),
    ([words, written, typed, [open, close]]) =>
      expect(parseWakePhrase(open + typed(written) + close)).toBe(words.join(/^\w/.test(words[0]) ? ' ' : '')),
  ));

test('any text is refused, or gives a phrase that can be reported, reads as itself, and names itself', () =>
  forAll(
    fc.oneof(awkwardText, textOf(['ma', 'lo', 'é', ' ', "'", '灵', '小', 'Y', '1'], { maxLength: 14, size: 'max' })),
    (text) => {
      const phrase = unlessRefused(() => parseWakePhrase(text));
      if (!phrase) return;
      expect([parseWakePhrase(phrase), phrase.length <= MAX_WAKE_PHRASE]).toEqual([phrase, true]);
      expect([namesAny(`I am ${phrase}.`, [phrase]), namesAny('Zzz.', [phrase])]).toEqual([true, false]);
    },
    400,
  ));

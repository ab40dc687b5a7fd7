import fc from 'fast-check';
import nzh from 'nzh';
import { expect, test } from 'vitest';
import { mandarinPhonemes, spellNumbers } from '../../../../platform/providers/speech/mandarin.ts';
import { afterWakePhrase } from '../../../../platform/providers/speech/wake-phrase.ts';
import { anyCase, awkwardText, forAll, textOf } from '../../../support/property.ts';

const PHRASES = ['Hello Linxbox', 'Hey computer', '你好小灵', '小爱同学'];

test('the wake phrase goes, however often it is said, and the request stays whole', () => {
  const phrase = fc.constantFrom(...PHRASES).chain((own) => fc.tuple(fc.constant(own), anyCase(own)));
  const request = fc.constantFrom(
    '',
    'stop',
    'Play jazz.',
    'a timer for 5 minutes',
    '5 minutes',
    'I am up',
    '下一首',
    '播放夜上海',
    '小声一点',
    '𠮷',
  );
  return forAll(
    fc.tuple(phrase, fc.nat(3), fc.constantFrom(' ', ', ', '。', '! '), request),
    ([[own, heard], times, pause, rest]) =>
      expect(afterWakePhrase((heard + pause).repeat(times) + rest, own)).toBe(rest),
    200,
  );
});

test('what is left of any text is its end, in whole characters, with no wake phrase to take off', () =>
  forAll(
    fc.tuple(fc.oneof(fc.constantFrom(...PHRASES), awkwardText), fc.boolean(), awkwardText),
    ([phrase, isSaid, more]) => {
      const text = (isSaid ? phrase : '') + more;
      const rest = afterWakePhrase(text, phrase);
      expect([text.endsWith(rest), rest.isWellFormed()]).toEqual([true, true]);
    },
  ));

test('a number is said so that it reads back as itself', () =>
  forAll(
    fc.tuple(fc.nat(99_999_999), fc.constantFrom('', '.5', '.05', '.125'), fc.boolean(), fc.boolean()),
    ([whole, fraction, isNegative, isGrouped]) => {
      const sign = isNegative ? '-' : '';
      const said = spellNumbers(`是${sign}${isGrouped ? whole.toLocaleString('en') : whole}${fraction}元`);
      expect(Number(nzh.cn.decodeS(said.slice(1, -1)))).toBe(Number(`${sign}${whole}${fraction}`));
    },
    300,
  ));

test('a time is said as its hour and minute', () =>
  forAll(
    fc.tuple(fc.nat(23), fc.nat(59), fc.constantFrom(1, 2)),
    ([hour, minute, width]) => {
      const said = spellNumbers(`${String(hour).padStart(width, '0')}:${String(minute).padStart(2, '0')}`);
      const [hours, minutes] = [hour, minute].map((number) => nzh.cn.encodeS(number, { tenMin: true }));
      expect(said).toBe(
        `${hour === 2 ? '两' : hours}点${minute === 0 ? '' : `${minute < 10 ? '零' : ''}${minutes}分`}`,
      );
    },
    200,
  ));

test('no digit is left, and no word is lost', () =>
  forAll(
    textOf([...'0129.,:-~% °年个', '夜', 'x', '12345678'], { maxLength: 14 }),
    (text) => {
      const said = spellNumbers(text);
      expect(said).not.toMatch(/\d/);
      expect(said.replace(/[^夜x年个]/g, '')).toBe(text.replace(/[^夜x年个]/g, ''));
    },
    500,
  ));

test('a rare character does not move the sounds of those after it', () =>
  forAll(
    fc.tuple(textOf('𠮷𪚥々〇夜海', { maxLength: 4 }), fc.constantFrom('学习', '音乐', '今天')),
    ([before, word]) =>
      expect(mandarinPhonemes(before + word).replaceAll(' ', '')).toBe(
        (mandarinPhonemes(before) + mandarinPhonemes(word)).replaceAll(' ', ''),
      ),
  ));

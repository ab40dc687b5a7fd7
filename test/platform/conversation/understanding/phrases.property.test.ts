import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Reader } from '../../../../platform/conversation/understanding/reader.ts';
import { RULES } from '../../../../src/language/packs.ts';
import { awkwardText, forAll } from '../../../support/property.ts';

/** For each language: what joins its words, requests with a gap for a quantity, and the words of quantities. */
const LANGUAGES = {
  en: {
    joint: ' ',
    word: /[a-z']{2,}/g,
    requests:
      'set a timer for _|set an alarm for _|wake me _|remind me _ to eat|remind me in _ to eat|volume _|cancel the alarm for _|weather _|play _',
    quantities:
      'a and half quarter past to at on every next this oh one twelve twenty hundred am pm noon midnight tonight tomorrow morning monday fridays weekend may february 31st seconds minutes hours weeks',
  },
  zh: {
    joint: '',
    word: /\p{Script=Han}+/gu,
    requests: '倒计时_|定一个_的闹钟|_叫我起床|_提醒我吃饭|_后提醒我吃饭|音量调到_|取消_的闹钟|_天气怎么样|播放_',
    quantities:
      '零 一 两 三 十 十二 百 千 半 个 点 刻 分 秒 小时 天 月 号 每 周一 周日 到 和 下 明天 今晚 早上 中午 半夜',
  },
};
const numeral = fc.oneof(
  fc.nat(70).map(String),
  fc.constantFrom('00', '0.1', '7:30', '24:00', '999999', '9'.repeat(30)),
);
const WEEKDAY = '(next_(week_)?)?(mon|tue|wed|thu|fri|sat|sun)';
const DATE = '(next_month_)?\\d+|(\\d+-){1,2}\\d+';
const DAY = new RegExp(`^(day_after_)*(yesterday|today|tomorrow|(this|next)_(week|month)|${WEEKDAY}|${DATE})$`);

function expectWellFormed(readings) {
  for (const { args } of readings) {
    const { time = '00:00', day = 'today', repeat = ['mon'], level = 0, delta = 0, seconds = 0 } = args;
    expect(time).toMatch(/^([01]\d|2[0-3]):[0-5]\d$/);
    expect(day).toMatch(DAY);
    expect(repeat).not.toEqual([]);
    expect([level, delta, seconds].filter((number) => !Number.isFinite(number))).toEqual([]);
  }
}

for (const grammar of Object.values(RULES)) {
  const reader = new Reader(grammar);
  const { joint, word, requests, quantities } = LANGUAGES[grammar.language];
  const { parts, rules, opening, closing, aside, answers } = grammar;
  const templates = JSON.stringify([parts, rules, opening, closing, aside, answers]);
  const ownWord = fc.constantFrom(...new Set(templates.match(word)));
  const quantity = fc.oneof({ weight: 3, arbitrary: fc.constantFrom(...quantities.split(' ')) }, numeral);
  const request = fc.constantFrom(...requests.split('|'));
  const runOf = (part, maxLength) => fc.array(part, { minLength: 1, maxLength }).map((parts) => parts.join(joint));

  test(`in ${grammar.language}, any jumble of quantities gives well-formed times, days and numbers, or no reading`, () =>
    forAll(
      fc.tuple(request, runOf(quantity, 6)),
      ([request, jumble]) => expectWellFormed(reader.read(request.replace('_', jumble))),
      1000,
    ));

  // A few words over and over are what makes a pattern try every way to match.
  test(`in ${grammar.language}, words that repeat up to the longest command are read to an end`, () =>
    forAll(
      fc.tuple(
        fc.oneof(request, fc.constant('_')),
        runOf(fc.oneof(ownWord, quantity, fc.constantFrom(',', ' ', '.', '-')), 3),
        fc.noBias(fc.nat(480)),
        fc.oneof(ownWord, awkwardText),
      ),
      ([request, words, length, end]) => {
        const phrase = request.replace('_', ''.padEnd(length, words + joint)) + end;
        expectWellFormed(reader.readHeard(phrase));
        expect(reader.is('yes', phrase) && reader.is('no', phrase)).toBe(false);
      },
      200,
    ));
}

test.for(['五月三四号天气怎么样', '五月三四号早上七点叫我起床', '零月零0号天气怎么样'])(
  '%s names no one day',
  (phrase) => {
    const reader = new Reader(RULES.zh);
    expect(reader.read(phrase).filter(({ args }) => args.day)).toEqual([]);
  },
);

import fc from 'fast-check';
import nzh from 'nzh';
import { expect, test } from 'vitest';
import { Reader } from '../../../../platform/conversation/understanding/reader.ts';
import { englishNumber } from '../../../../src/language/en/rules/numbers.ts';
import { RULES } from '../../../../src/language/packs.ts';
import { WEEKDAYS } from '../../../../src/language/weekdays.ts';
import { chineseNumber } from '../../../../src/language/zh/rules/numbers.ts';
import { anyCase, forAll, textOf } from '../../../support/property.ts';

const [zh, en] = [new Reader(RULES.zh), new Reader(RULES.en)];

function expectReading(reader, phrase, tool, args) {
  const [first] = reader.read(phrase);
  expect({ phrase, tool: first?.tool, args: first?.args }).toEqual({ phrase, tool, args });
}

const SMALL =
  'zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen'.split(
    ' ',
  );
const TENS = '- - twenty thirty forty fifty sixty seventy eighty ninety'.split(' ');
function inEnglish(number, dash = ' ', and = ' ') {
  if (number < 20) return SMALL[number];
  if (number < 100) return TENS[Math.floor(number / 10)] + (number % 10 ? dash + SMALL[number % 10] : '');
  return `${SMALL[Math.floor(number / 100)]} hundred${number % 100 ? and + inEnglish(number % 100, dash) : ''}`;
}
const inChinese = (number) => nzh.cn.encodeS(number, { tenMin: true });
const counted = (number) => (number === 2 ? '两' : inChinese(number));
const two = (number) => String(number).padStart(2, '0');
const between = (min, max) => fc.integer({ min, max });
const english = fc.constantFrom(String, inEnglish, (number) => inEnglish(number, '-'));
const chinese = fc.constantFrom(String, counted);

test('a number in words is read as that number', () =>
  forAll(
    fc.tuple(fc.nat(9999), fc.constantFrom(' ', '-'), fc.constantFrom(' ', ' and ')),
    ([number, dash, and]) => {
      expect(englishNumber(inEnglish(number % 1000, dash, and))).toBe(number % 1000);
      const written = inChinese(number);
      const spellings = [written, written.replace(/二(?=[百千])/g, '两'), written.replaceAll('零', '〇')];
      expect(spellings.map(chineseNumber)).toEqual([number, number, number]);
    },
    300,
  ));

test('a Chinese number may leave out its last place: 一百二 is 120, and 一千二 is 1200', () =>
  forAll(
    fc.tuple(
      between(11, 99).filter((number) => number % 10),
      fc.constantFrom(10, 100),
    ),
    ([digits, scale]) => expect(chineseNumber(inChinese(digits * scale).slice(0, -1))).toBe(digits * scale),
  ));

test('words whose places do not fall are no number', () =>
  forAll(fc.tuple(between(1, 9), between(1, 9), between(0, 2), between(0, 2)), ([first, second, ...places]) => {
    const [low, high] = places.sort().map((place) => '十百千'[place]);
    expect(chineseNumber(`${inChinese(first)}${low}${inChinese(second)}${high}`)).toBeUndefined();
    expect(englishNumber(`${inEnglish(first * 100)} ${inEnglish(second * 100)}`)).toBeUndefined();
  }));

test('politeness, letter case and a last stop change nothing', () =>
  forAll(
    fc.tuple(
      fc.nat(100),
      english,
      fc.constantFrom('', 'please ', 'could you ', 'can you please ').chain(anyCase),
      fc.constantFrom('', '请', '帮我', '请帮我'),
      textOf('.!。！ ', { maxLength: 2 }),
    ),
    ([level, say, please, 请, stop]) => {
      expectReading(en, `${please}set the volume to ${say(level)}${stop}`, 'set_volume', { level });
      expectReading(zh, `${请}把音量调到${inChinese(level)}${stop}`, 'set_volume', { level });
    },
  ));

test('a timer is as long as its parts together', () =>
  forAll(
    fc.tuple(
      fc.subarray([0, 1, 2], { minLength: 1 }),
      fc.tuple(between(1, 23), between(1, 99), between(1, 59)),
      english,
      chinese,
      fc.constantFrom(' ', ' and ', ', '),
    ),
    ([units, counts, say, 说, joint]) => {
      const seconds = units.reduce((sum, unit) => sum + counts[unit] * 60 ** (2 - unit), 0);
      const words = units.map(
        (unit) => `${say(counts[unit])} ${['hour', 'minute', 'second'][unit]}${counts[unit] > 1 ? 's' : ''}`,
      );
      expectReading(en, `set a timer for ${words.join(joint)}`, 'set_timer', { seconds });
      const 字 = units.map((unit) => 说(counts[unit]) + ['个小时', '分钟', '秒'][unit]);
      expectReading(zh, `倒计时${字.join('')}`, 'set_timer', { seconds });
    },
  ));

test('a half is half of the unit beside it', () =>
  forAll(
    fc.tuple(between(2, 20), english, chinese),
    ([count, say, 说]) => {
      for (const [unit, 半, size] of [
        ['hours', '个半小时', 3600],
        ['minutes', '分半', 60],
      ]) {
        const args = { seconds: (count + 0.5) * size };
        expectReading(en, `set a timer for ${say(count)} and a half ${unit}`, 'set_timer', args);
        expectReading(en, `set a timer for ${say(count)} ${unit} and a half`, 'set_timer', args);
        expectReading(zh, `倒计时${说(count)}${半}`, 'set_timer', args);
      }
    },
    30,
  ));

const hours = fc.oneof(fc.nat(23), fc.constantFrom(0, 11, 12, 23));
const minutes = fc.oneof(fc.nat(59), fc.constantFrom(0, 15, 30, 45));
const onFace = (hour) => hour % 12 || 12;

test('an English time of day is read as that time', () =>
  forAll(fc.tuple(hours, minutes, english), ([hour, minute, say]) => {
    const offset = (count) => ({ 15: 'quarter', 30: 'half' })[count] ?? `${say(count)} minutes`;
    const [way, base] = minute > 30 ? [`${offset(60 - minute)} to`, (hour + 1) % 24] : [`${offset(minute)} past`, hour];
    const half = (of) => (of < 12 ? 'am' : 'pm');
    const part =
      hour < 12 ? 'in the morning' : hour < 18 ? 'in the afternoon' : hour < 21 ? 'in the evening' : 'at night';
    const spoken = `${inEnglish(onFace(hour))} ${minute === 0 ? "o'clock" : `${minute < 10 ? 'oh ' : ''}${inEnglish(minute)}`}`;
    const named = { 0: 'midnight', 12: 'noon' }[base];
    const ways = [
      `${onFace(hour)}:${two(minute)} ${half(hour)}`,
      `${onFace(hour)}:${two(minute)}${half(hour)}`,
      `${spoken} ${half(hour)}`,
      `${spoken} ${part}`,
      minute > 0 && `${way} ${say(onFace(base))} ${half(base)}`,
      minute > 0 && `${way} ${say(onFace(base))} ${part}`,
      named && (minute > 0 ? `${way} ${named}` : named),
      (hour < 10 || hour > 12) && `${two(hour)}:${two(minute)}`,
    ];
    for (const time of ways.filter(Boolean))
      expectReading(en, `set an alarm for ${time}`, 'set_alarm', { time: `${two(hour)}:${two(minute)}` });
  }));

test('a Chinese time of day is read as that time', () =>
  forAll(fc.tuple(hours, minutes, chinese), ([hour, minute, 说]) => {
    const part = hour < 5 ? '凌晨' : hour < 12 ? '上午' : hour < 13 ? '中午' : hour < 18 ? '下午' : '晚上';
    const ends = [
      minute === 0 ? '' : `${minute < 10 ? '零' : ''}${inChinese(minute)}分`,
      minute === 0 ? '整' : `${two(minute)}分`,
      { 0: '钟', 15: '一刻', 30: '半', 45: '三刻' }[minute] ?? `${minute < 10 ? '零' : ''}${inChinese(minute)}`,
    ];
    const ways = [...ends.map((end) => `${part}${说(onFace(hour))}点${end}`), `${part}${hour}:${two(minute)}`];
    for (const time of ways)
      expectReading(zh, `定一个${time}的闹钟`, 'set_alarm', { time: `${two(hour)}:${two(minute)}` });
  }));

const DAY_NAMES = 'monday tuesday wednesday thursday friday saturday sunday'.split(' ');

test('an alarm repeats on the days that are listed, and on those of each range', () =>
  forAll(
    fc.tuple(
      fc.array(fc.tuple(fc.nat(6), fc.oneof(fc.constant(0), between(1, 5))), { minLength: 1, maxLength: 3 }),
      between(5, 11),
      chinese,
    ),
    ([spans, hour, 说]) => {
      const days = spans.flatMap(([from, more]) => Array.from({ length: more + 1 }, (_, n) => (from + n) % 7));
      const args = { time: `${two(hour)}:00`, repeat: WEEKDAYS.filter((_, day) => days.includes(day)) };
      const said = (name, to, and) =>
        spans.map(([from, more]) => name(from) + (more ? to + name((from + more) % 7) : '')).join(and);
      expectReading(
        en,
        `wake me at ${hour} every ${said((day) => DAY_NAMES[day], ' to ', ' and ')}`,
        'set_alarm',
        args,
      );
      expectReading(
        zh,
        `每${said((day) => `周${'一二三四五六日'[day]}`, '到', '和')}早上${说(hour)}点叫我起床`,
        'set_alarm',
        args,
      );
    },
  ));

test('a date is read as that date, and leaves the hour alone', () =>
  forAll(
    fc.tuple(fc.nat(11), between(1, 28), between(5, 11), fc.constantFrom(String, inChinese)),
    ([month, day, hour, 说]) => {
      const args = { time: `${two(hour)}:00`, day: `${two(month + 1)}-${two(day)}` };
      const name = new Date(2030, month, day).toLocaleString('en', { month: 'long' });
      expectReading(en, `wake me on ${name} ${day} at ${hour} am`, 'set_alarm', args);
      expectReading(en, `wake me at ${hour} am on the ${day}th of ${name}`, 'set_alarm', args);
      expectReading(zh, `${说(month + 1)}月${说(day)}号早上${说(hour)}点叫我起床`, 'set_alarm', args);
    },
    50,
  ));

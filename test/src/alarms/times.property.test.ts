import fc from 'fast-check';
import { beforeEach, expect, test, vi } from 'vitest';
import { savedAlarm } from '../../../src/alarms/saved-alarm.ts';
import { alarmFrom, dueMs, nextAfter } from '../../../src/alarms/times.ts';
import { WEEKDAYS } from '../../../src/language/weekdays.ts';
import { alarmState } from '../../../src/linx/alarms.ts';
import { awkwardText, forAll } from '../../support/property.ts';

const [MINUTE, HOUR, DAY] = [60_000, 3_600_000, 86_400_000];
const NOW = Date.parse('2025-01-01T00:00Z');

beforeEach(() => {
  vi.useFakeTimers({ now: NOW, toFake: ['Date'] });
  return () => vi.useRealTimers();
});

/** A zone, the moment its clocks change, and its hours from UTC before and after. Nuuk's gap ends at midnight. */
const CHANGES = [
  ['America/New_York', '2025-03-09T07:00Z', -5, -4],
  ['America/New_York', '2025-11-02T06:00Z', -4, -5],
  ['America/Nuuk', '2025-03-30T01:00Z', -2, -1],
  ['America/Nuuk', '2025-10-26T01:00Z', -1, -2],
  ['America/Havana', '2025-03-09T05:00Z', -5, -4],
  ['Australia/Lord_Howe', '2025-10-04T15:30Z', 10.5, 11],
  ['Asia/Shanghai', '2025-06-01T00:00Z', 8, 8],
].map(([zone, at, before, after]) => ({ zone, at: Date.parse(at), before: before * HOUR, after: after * HOUR }));

/** When a clock face, written as if it were UTC, is reached. The old offset holds for a skipped or doubled time. */
function instantOf(face, { at, before, after }) {
  return face < at + Math.max(before, after) ? face - before : face - after;
}

const nearby = fc
  .oneof(fc.integer({ min: -6, max: 6 }), fc.integer({ min: -200, max: 200 }))
  .map((n) => n * 15 * MINUTE);
const faceText = (face) => new Date(face).toISOString().slice(0, 19);

test('a repeating alarm takes every turn on its days, once, as the clocks change', () =>
  forAll(
    fc.tuple(
      fc.constantFrom(...CHANGES),
      nearby,
      nearby,
      fc.oneof(fc.constant([...WEEKDAYS]), fc.subarray([...WEEKDAYS], { minLength: 1 })),
    ),
    ([change, faceShift, nowShift, repeat]) => {
      const [first, now] = [change.at + change.before + faceShift - DAY, change.at + nowShift];
      const turns = Array.from({ length: 30 }, (_, day) => first + day * DAY)
        .filter((face) => repeat.includes(new Date(face).toUTCString().slice(0, 3).toLowerCase()))
        .map((face) => instantOf(face, change))
        .filter((ms) => ms > now);
      vi.setSystemTime(now);
      let alarm = alarmFrom({ id: 'a', at: faceText(first), repeat }, change.zone);
      for (const turn of turns.slice(0, 3)) {
        expect(new Date(dueMs(alarm, change.zone))).toEqual(new Date(turn));
        alarm = nextAfter(alarm, turn, change.zone);
      }
    },
    200,
  ));

test('a duration or an instant is due when it says, in any zone', () =>
  forAll(
    fc.tuple(fc.constantFrom(...CHANGES), fc.nat(300), fc.nat(99), fc.nat(99), fc.integer({ min: -12, max: 14 })),
    ([{ zone }, days, minutes, seconds, hours]) => {
      const due = NOW + days * DAY + minutes * MINUTE + seconds * 1000;
      const offset = `${hours < 0 ? '-' : '+'}${String(Math.abs(hours)).padStart(2, '0')}:00`;
      const forms = [`P${days}DT${minutes}M${seconds}S`, `${faceText(due)}Z`, faceText(due + hours * HOUR) + offset];
      for (const at of [...forms, ...forms.map((form) => form.toLowerCase())])
        expect([at, dueMs(alarmFrom({ id: 'a', at }, zone), zone)]).toEqual([at, due]);
    },
  ));

const oddTime = fc
  .tuple(
    fc.constantFrom('0000-01-01', '2025-02-29', '2028-02-29', '2030-06-01', '9999-12-31', 'P', 'P1', '-P'),
    fc.constantFrom('T00:00', ' 7', 'T07', 'T23:59:60', 'T24:00', 'T23:30:00.5', 'T0.001S', 'W', 'D'),
    fc.oneof({ weight: 5, arbitrary: fc.constantFrom('', '', 'Z', '-23:59', '+0800', '[Asia/Shanghai]') }, awkwardText),
  )
  .map((parts) => parts.join(''));

test('any other time is refused with a reason, or can be saved and reported', () =>
  forAll(
    fc.tuple(oddTime, fc.constantFrom([], ['mon']), fc.constantFrom(...CHANGES)),
    ([at, repeat, { zone }]) => {
      let alarm: ReturnType<typeof alarmFrom>;
      try {
        alarm = alarmFrom({ id: 'a', at, repeat }, zone);
      } catch (error) {
        return expect(error.message).toMatch(/^at: /);
      }
      expect(savedAlarm.parse(alarm)).toEqual(alarm);
      alarmState.parse({ ...alarm, at: new Date(dueMs(alarm, zone)).toISOString() });
    },
    500,
  ));

import { Temporal } from 'temporal-polyfill';
import { expect, test } from 'vitest';
import { fallsOn } from '../../../src/linx/repeats.ts';

test.for([
  ['china_workdays', '2026-10-07', false],
  ['china_workdays', '2026-10-10', true],
  ['china_workdays', '2026-10-11', false],
  ['china_workdays', '2099-10-01', true],
  [{ day_of_month: 31 }, '2030-02-28', true],
  [{ day_of_month: 31 }, '2030-03-28', false],
  [{ day_of_month: 1 }, '2030-03-01', true],
])('%j falls on %s: %s', ([repeat, date, wanted]) => {
  expect(fallsOn(repeat, Temporal.PlainDate.from(date))).toBe(wanted);
});

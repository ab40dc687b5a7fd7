import fc from 'fast-check';
import { Temporal } from 'temporal-polyfill';
import { expect, test } from 'vitest';
import { datesOf } from '../../../../platform/services/common/days.ts';
import { WEEKDAYS } from '../../../../src/language/weekdays.ts';
import { forAll } from '../../../support/property.ts';

const date = fc.nat(3000).map((days) => Temporal.PlainDate.from('2027-01-01').add({ days }));

test('a weekday is the first such day from today, from tomorrow, or from next Monday', () =>
  forAll(
    fc.tuple(date, fc.nat(6)),
    ([today, weekday]) => {
      const coming = Array.from({ length: 15 }, (_, days) => today.add({ days }));
      const firstFrom = (at) => coming.slice(at).find(({ dayOfWeek }) => dayOfWeek === weekday + 1);
      const monday = coming.findIndex(({ dayOfWeek }, at) => at > 0 && dayOfWeek === 1);
      const read = ['', 'next_', 'next_week_', 'day_after_'].map(
        (start) => datesOf(start + WEEKDAYS[weekday], today)[0],
      );
      expect(read.map(String)).toEqual(
        [firstFrom(0), firstFrom(1), firstFrom(monday), firstFrom(0).add({ days: 1 })].map(String),
      );
    },
    50,
  ));

test('any day of the coming year can be named with its year or without', () =>
  forAll(fc.tuple(date, fc.nat(364)), ([today, days]) => {
    const meant = String(today.add({ days }));
    expect(datesOf(meant, today).map(String)).toEqual([meant]);
    expect(
      datesOf(meant.slice(5), today)
        .map(String)
        .find((day) => day >= String(today)),
    ).toBe(meant);
  }));

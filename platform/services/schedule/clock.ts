import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { AlarmKind, Moment } from '../../../src/language/services-types.ts';
import { NAMED_REPEATS, WEEKDAYS, type Weekday } from '../../../src/language/weekdays.ts';
import { type AlarmState, repeatDays, systemTimeZone } from '../../../src/linx/alarms.ts';
import type { Caller } from '../../base/caller.ts';
import { datesOf, dayName } from '../common/days.ts';

export const KINDS = ['timer', 'alarm', 'reminder'] as const;

export const timeInput = {
  time: z
    .string()
    .regex(/^(([01]?[0-9]|2[0-3]):[0-5][0-9](:00)?)?$/)
    .optional()
    .describe("HH:MM on the speaker's 24-hour clock"),
  am_or_pm: z.boolean().optional().describe('The user did not say which half of the day'),
  day: dayName,
};
export const repeatInput = repeatDays.optional().describe('Leave it out for once');

export interface Wanted {
  time: string;
  am_or_pm?: boolean;
  day?: string;
  repeat?: Weekday[];
}

export function nowFor({ state }: Caller): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(Date.now()).toZonedDateTimeISO(state?.time_zone ?? systemTimeZone());
}

/** The times that may be meant: two if the user did not say AM or PM. */
export function timesOf({ time, am_or_pm }: Wanted): Temporal.PlainTime[] {
  const [hour = 0, minute] = time.split(':').map(Number);
  return (am_or_pm ? [hour % 12, (hour % 12) + 12] : [hour]).map((each) =>
    Temporal.PlainTime.from({ hour: each, minute }),
  );
}

/**
 * When an alarm first rings, in local time. A bare "at seven" is the next seven. On another day it is the one at which
 * people are up: an alarm from four in the morning, a reminder from seven.
 */
export function firstRing(
  wanted: Wanted,
  kind: AlarmKind,
  now: Temporal.ZonedDateTime,
): Temporal.PlainDateTime | 'noDate' | 'passed' {
  const { day, repeat = [] } = wanted;
  const earliest = kind === 'alarm' ? 4 : 7;
  const isNext = repeat.length === 0 && (!day || day === 'today');
  const times = timesOf(wanted).filter(
    ({ hour }) => !wanted.am_or_pm || isNext || (hour >= earliest && hour < earliest + 12),
  );
  const named = day ? datesOf(day, now.toPlainDate()) : [now.toPlainDate()];
  const dates =
    day && repeat.length === 0
      ? named
      : named.flatMap((from) => Array.from({ length: 8 }, (_, days) => from.add({ days })));
  if (dates.length === 0) return 'noDate';
  const isRingDay = ({ dayOfWeek }: Temporal.PlainDate): boolean =>
    repeat.length === 0 || repeat.some((name) => name === WEEKDAYS[dayOfWeek - 1]);
  const faces = dates.filter(isRingDay).flatMap((date) => times.map((time) => date.toPlainDateTime(time)));
  return (
    faces.find((face) => face.toZonedDateTime(now.timeZoneId).epochMilliseconds > now.epochMilliseconds) ?? 'passed'
  );
}

export function momentOf(at: Temporal.ZonedDateTime, repeat: readonly Weekday[], now: Temporal.ZonedDateTime): Moment {
  const names = Object.keys(NAMED_REPEATS) as (keyof typeof NAMED_REPEATS)[];
  return {
    at,
    daysAhead: now.toPlainDate().until(at.toPlainDate()).days,
    repeat: repeat.map((day) => WEEKDAYS.indexOf(day)),
    repeatName: names.find((name) => NAMED_REPEATS[name].join() === repeat.join()),
  };
}

export function ringsAt({ at }: AlarmState, now: Temporal.ZonedDateTime): Temporal.ZonedDateTime {
  return Temporal.Instant.from(at).toZonedDateTimeISO(now.timeZoneId);
}

/** Our ids start with the kind. Another service's alarm is judged by its form. */
export function kindOf({ id, seconds }: Pick<AlarmState, 'id' | 'seconds'>): AlarmKind {
  return KINDS.find((kind) => id.startsWith(`${kind}-`)) ?? (seconds === undefined ? 'alarm' : 'timer');
}

export function inWords(alarm: AlarmState, caller: Caller): string {
  const [say, now, kind] = [SERVICE_TEXT[caller.language].schedule, nowFor(caller), kindOf(alarm)];
  const length = kind === 'timer' ? alarm.seconds : undefined;
  const when = length ? say.duration(length) : say.moment(momentOf(ringsAt(alarm, now), alarm.repeat, now));
  return say.thing(kind, when, alarm.label);
}

import { Temporal } from 'temporal-polyfill';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { AlarmKind, Moment } from '../../../src/language/services-types.ts';
import { NAMED_REPEATS, type Repeat, repeats, WEEKDAYS } from '../../../src/language/weekdays.ts';
import { type AlarmState, repeat, systemTimeZone } from '../../../src/linx/alarms.ts';
import { fallsOn, LONGEST_GAP } from '../../../src/linx/repeats.ts';
import type { Caller } from '../../base/caller.ts';
import { datesOf, timesOf } from '../common/days.ts';

export const KINDS = ['timer', 'alarm', 'reminder'] as const;

export const repeatInput = repeat.optional().describe('Leave it out for once');

export interface Wanted {
  time: string;
  am_or_pm?: boolean;
  day?: string;
  repeat?: Repeat;
}

export function nowFor({ state }: Caller): Temporal.ZonedDateTime {
  return Temporal.Instant.fromEpochMilliseconds(Date.now()).toZonedDateTimeISO(state?.time_zone ?? systemTimeZone());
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
  const isNext = !repeats(repeat) && (!day || day === 'today');
  const times = timesOf(wanted).filter(
    ({ hour }) => !wanted.am_or_pm || isNext || (hour >= earliest && hour < earliest + 12),
  );
  const named = day ? datesOf(day, now.toPlainDate()) : [now.toPlainDate()];
  const dates =
    day && !repeats(repeat)
      ? named
      : named.flatMap((from) => Array.from({ length: LONGEST_GAP + 1 }, (_, days) => from.add({ days })));
  if (dates.length === 0) return 'noDate';
  const isRingDay = (date: Temporal.PlainDate): boolean => !repeats(repeat) || fallsOn(repeat, date);
  const faces = dates.filter(isRingDay).flatMap((date) => times.map((time) => date.toPlainDateTime(time)));
  return (
    faces.find((face) => face.toZonedDateTime(now.timeZoneId).epochMilliseconds > now.epochMilliseconds) ?? 'passed'
  );
}

export function momentOf(at: Temporal.ZonedDateTime, repeat: Repeat, now: Temporal.ZonedDateTime): Moment {
  const names = Object.keys(NAMED_REPEATS) as (keyof typeof NAMED_REPEATS)[];
  return {
    at,
    daysAhead: now.toPlainDate().until(at.toPlainDate()).days,
    repeat: Array.isArray(repeat) ? repeat.map((day) => WEEKDAYS.indexOf(day)) : [],
    repeatName:
      repeat === 'china_workdays' ? repeat : names.find((name) => NAMED_REPEATS[name].join() === String(repeat)),
    dayOfMonth: typeof repeat === 'object' && 'day_of_month' in repeat ? repeat.day_of_month : undefined,
  };
}

export function ringsAt({ at }: AlarmState, now: Temporal.ZonedDateTime): Temporal.ZonedDateTime {
  return Temporal.Instant.from(at).toZonedDateTimeISO(now.timeZoneId);
}

/** Our ids start with the kind. Another service's alarm is judged by its form. */
export function kindOf({ id, seconds }: Pick<AlarmState, 'id' | 'seconds'>): AlarmKind {
  return KINDS.find((kind) => id.startsWith(`${kind}-`)) ?? (seconds === undefined ? 'alarm' : 'timer');
}

/** The length that a timer goes by. */
export function lengthOf({ length, seconds }: AlarmState): number | undefined {
  return length ?? seconds;
}

export function secondsLeft({ paused_at, at }: AlarmState): number {
  return Math.max(1, Math.round(paused_at ?? (Date.parse(at) - Date.now()) / 1000));
}

export function inWords(alarm: AlarmState, caller: Caller): string {
  const [say, now, kind] = [SERVICE_TEXT[caller.language].schedule, nowFor(caller), kindOf(alarm)];
  const length = kind === 'timer' ? lengthOf(alarm) : undefined;
  const when = length ? say.duration(length) : say.moment(momentOf(ringsAt(alarm, now), alarm.repeat, now));
  return say.thing(kind, when, alarm.label);
}

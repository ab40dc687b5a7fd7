import { z } from 'zod';
import { NAMED_REPEATS, WEEKDAYS, type Weekday } from '../language/weekdays.ts';

export const MAX_ALARMS = 100;
const MAX_ALARM_LABEL = 200;

/** The days on which an alarm repeats, sorted into week order. An empty list means once. */
export const repeatDays = z
  .union([z.enum(['daily', 'weekdays', 'weekends']), z.array(z.enum(WEEKDAYS)).max(7)])
  .transform((given): Weekday[] =>
    typeof given === 'string' ? NAMED_REPEATS[given] : WEEKDAYS.filter((day) => given.includes(day)),
  );

const otherRepeats = [z.object({ day_of_month: z.int().min(1).max(31) }), z.literal('china_workdays')] as const;
export const repeat = z.union([repeatDays, ...otherRepeats]);

export const alarmId = z.string().min(1).max(64);

export const alarmArguments = z.object({
  id: alarmId,
  /** ISO 8601: a duration, an instant, or with no offset, a time on the device's own clock face. */
  at: z.string().max(64),
  label: z.string().max(MAX_ALARM_LABEL).nullish(),
  repeat: repeat.nullish(),
  /** What to play in place of the chime, as the `query` of `play_music`. Empty for any music. */
  music: z.string().max(MAX_ALARM_LABEL).nullish(),
  /** The length in seconds that a timer goes by, where `at` is only what is left of it. */
  length: z.number().positive().nullish(),
});
export type AlarmArguments = z.output<typeof alarmArguments>;

/** An alarm as a device reports it. */
export const alarmState = z.object({
  id: alarmId,
  label: z.string().max(MAX_ALARM_LABEL),
  /** When it rings next. */
  at: z.iso.datetime(),
  repeat: z.union([z.array(z.enum(WEEKDAYS)).max(7), ...otherRepeats]),
  /** The duration for which a timer was last set. */
  seconds: z.number().optional(),
  /** The length that it was first given, if it has been changed or resumed since. */
  length: z.number().optional(),
  /** Set while a timer is paused: the seconds that it has left. Its `at` then means nothing. */
  paused_at: z.number().optional(),
  music: z.string().max(MAX_ALARM_LABEL).optional(),
});
export type AlarmState = z.output<typeof alarmState>;

export const rungAlarm = alarmState.pick({ id: true, label: true, music: true }).extend({ ringing: z.boolean() });
export type RungAlarm = z.output<typeof rungAlarm>;

/** A `TZ` that names no zone counts as UTC, as it does for the system. */
export function systemTimeZone(): string {
  const { timeZone = 'UTC' } = new Intl.DateTimeFormat().resolvedOptions();
  return isTimeZone(timeZone) ? timeZone : 'UTC';
}

export function isTimeZone(name: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone: name }));
  } catch {
    return false;
  }
}

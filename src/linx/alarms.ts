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

export const alarmId = z.string().min(1).max(64);

export const alarmArguments = z.object({
  id: alarmId,
  /** ISO 8601: a duration, an instant, or with no offset, a time on the device's own clock face. */
  at: z.string().max(64),
  label: z.string().max(MAX_ALARM_LABEL).nullish(),
  repeat: repeatDays.nullish(),
});
export type AlarmArguments = z.output<typeof alarmArguments>;

/** An alarm as a device reports it. */
export const alarmState = z.object({
  id: alarmId,
  label: z.string().max(MAX_ALARM_LABEL),
  /** When it rings next. */
  at: z.iso.datetime(),
  repeat: z.array(z.enum(WEEKDAYS)).max(7),
  /** A timer's whole length. */
  seconds: z.number().optional(),
});
export type AlarmState = z.output<typeof alarmState>;

export const rungAlarm = alarmState.pick({ id: true, label: true }).extend({ ringing: z.boolean() });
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

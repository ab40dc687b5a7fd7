import { z } from 'zod';
import { repeats } from '../language/weekdays.ts';
import { alarmState } from '../linx/alarms.ts';

export const alarmTime = z.iso.datetime({ local: true });

/** Its `at` is an instant, ending in Z, or else a time on the clock face, which follows the device's time zone. */
export const savedAlarm = alarmState
  .extend({
    at: alarmTime,
    /** For one that repeats: the first time that was asked for, and what the clock said when `at` was worked out. */
    reckoned: z.object({ from: alarmTime, clock: z.iso.datetime() }).optional(),
  })
  .refine(
    ({ at, repeat, seconds, reckoned }) =>
      !repeats(repeat) ? !reckoned : seconds === undefined && !at.endsWith('Z') && !reckoned?.from.endsWith('Z'),
    'only an alarm on the clock face can repeat',
  );

export type SavedAlarm = z.output<typeof savedAlarm>;

/** An alarm that came due by a clock that had jumped, or just after a start. That clock may yet prove wrong. */
export const doubtfulAlarm = z.object({
  alarm: savedAlarm,
  /** When it was due, and what the clock said. Both are in milliseconds since 1970. */
  due: z.number(),
  clock: z.number(),
  rang: z.boolean(),
});

export type DoubtfulAlarm = z.output<typeof doubtfulAlarm>;

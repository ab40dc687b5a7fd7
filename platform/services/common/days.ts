import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import { WEEKDAYS } from '../../../src/language/weekdays.ts';

const RELATIVE = ['yesterday', 'today', 'tomorrow'];
const DAY_AFTER = 'day_after_';

/** A day as people name it, so that a model need do no arithmetic. */
export const dayName = z
  .string()
  .trim()
  .toLowerCase()
  .max(40)
  .optional()
  .describe('today, tomorrow, day_after_tomorrow, mon … sun, next_week_mon … next_week_sun, DD, MM-DD or YYYY-MM-DD');

export const timeInput = {
  time: z
    .string()
    .regex(/^(([01]?[0-9]|2[0-3]):[0-5][0-9](:00)?)?$/)
    .optional()
    .describe('HH:MM on the 24-hour clock'),
  am_or_pm: z.boolean().optional().describe('The user did not say which half of the day'),
  day: dayName,
};

/** The times that may be meant: two if the user did not say AM or PM. */
export function timesOf({ time, am_or_pm }: { time: string; am_or_pm?: boolean }): Temporal.PlainTime[] {
  const [hour = 0, minute] = time.split(':').map(Number);
  return (am_or_pm ? [hour % 12, (hour % 12) + 12] : [hour]).map((each) =>
    Temporal.PlainTime.from({ hour: each, minute }),
  );
}

/** Of the times that may be meant, the one nearest on the dial to `before`: "make it seven" keeps its half of the day. */
export function nearestTime(wanted: { time: string; am_or_pm?: boolean }, before: Temporal.PlainTime): string {
  const distance = (time: Temporal.PlainTime): number => {
    const minutes = Math.abs(time.since(before).total('minutes'));
    return Math.min(minutes, 24 * 60 - minutes);
  };
  return String(timesOf(wanted).sort((a, b) => distance(a) - distance(b))[0]).slice(0, 5);
}

/** Whether the name is that of a whole week or month, such as `next_week`. */
export function isPeriod(name: string): boolean {
  return /^(this|next)_(week|month)$/.test(name);
}

/** The dates that a name may mean, or that a period still has, soonest first. None if it is no date. */
export function datesOf(name: string, today: Temporal.PlainDate): Temporal.PlainDate[] {
  if (RELATIVE.includes(name)) return [today.add({ days: RELATIVE.indexOf(name) - 1 })];
  if (isPeriod(name)) return datesIn(name, today);
  if (name.startsWith(DAY_AFTER))
    return datesOf(name.slice(DAY_AFTER.length), today).map((date) => date.add({ days: 1 }));
  const [, later, rest = ''] = /^(next[_ ]week[_ ]|next[_ ])?(.*)$/s.exec(name) ?? [];
  const weekday = WEEKDAYS.findIndex((day) => rest.startsWith(day)) + 1;
  // "Next Friday" is never today, and 下周五 is in the week that starts next Monday.
  if (weekday > 0 && later?.includes('week')) return [today.add({ days: 7 - today.dayOfWeek + weekday })];
  if (weekday > 0 && later) return [today.add({ days: (weekday - today.dayOfWeek + 7) % 7 || 7 })];
  if (weekday > 0) return [0, 7].map((weeks) => today.add({ days: ((weekday - today.dayOfWeek + 7) % 7) + weeks }));
  return isoDatesOf(name, today)
    .filter((text) => z.iso.date().safeParse(text).success)
    .map((text) => Temporal.PlainDate.from(text));
}

/** The first of the name's dates that is not past, or else the last. */
export function nextDateOf(name: string, today: Temporal.PlainDate): Temporal.PlainDate | undefined {
  const dates = datesOf(name, today);
  return dates.find((date) => Temporal.PlainDate.compare(date, today) >= 0) ?? dates.at(-1);
}

function isoDatesOf(name: string, today: Temporal.PlainDate): string[] {
  if (/^\d\d-\d\d$/.test(name)) return [0, 1].map((years) => `${today.year + years}-${name}`);
  const [, later, day] = /^(next_month_)?(\d\d)$/.exec(name) ?? [];
  return day ? (later ? [1] : [0, 1, 2]).map((months) => `${today.toPlainYearMonth().add({ months })}-${day}`) : [name];
}

function datesIn(period: string, today: Temporal.PlainDate): Temporal.PlainDate[] {
  const isWeek = period.endsWith('week');
  const left = 1 + (isWeek ? 7 - today.dayOfWeek : today.daysInMonth - today.day);
  const first = period.startsWith('this') ? today : today.add({ days: left });
  const length = first === today ? left : isWeek ? 7 : first.daysInMonth;
  return Array.from({ length }, (_, days) => first.add({ days }));
}

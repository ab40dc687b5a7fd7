import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import { WEEKDAYS } from '../../../src/language/weekdays.ts';

const RELATIVE = ['today', 'tomorrow'];
const DAY_AFTER = 'day_after_';

/** A day as people name it, so that a model need do no arithmetic. */
export const dayName = z
  .string()
  .trim()
  .toLowerCase()
  .max(30)
  .optional()
  .describe('today, tomorrow, day_after_tomorrow, mon … sun, next_week_mon … next_week_sun, MM-DD or YYYY-MM-DD');

/** The dates that a name may mean, soonest first. None if it is no date. */
export function datesOf(name: string, today: Temporal.PlainDate): Temporal.PlainDate[] {
  if (RELATIVE.includes(name)) return [today.add({ days: RELATIVE.indexOf(name) })];
  if (name.startsWith(DAY_AFTER))
    return datesOf(name.slice(DAY_AFTER.length), today).map((date) => date.add({ days: 1 }));
  const [, later, rest = ''] = /^(next[_ ]week[_ ]|next[_ ])?(.*)$/s.exec(name) ?? [];
  const weekday = WEEKDAYS.findIndex((day) => rest.startsWith(day)) + 1;
  // "Next Friday" is never today, and 下周五 is in the week that starts next Monday.
  if (weekday > 0 && later?.includes('week')) return [today.add({ days: 7 - today.dayOfWeek + weekday })];
  if (weekday > 0 && later) return [today.add({ days: (weekday - today.dayOfWeek + 7) % 7 || 7 })];
  if (weekday > 0) return [0, 7].map((weeks) => today.add({ days: ((weekday - today.dayOfWeek + 7) % 7) + weeks }));
  const texts = /^\d\d-\d\d$/.test(name) ? [0, 1].map((years) => `${today.year + years}-${name}`) : [name];
  return texts.filter((text) => z.iso.date().safeParse(text).success).map((text) => Temporal.PlainDate.from(text));
}

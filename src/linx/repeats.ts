import days from 'chinese-days/dist/chinese-days.json' with { type: 'json' };
import { type Repeat, WEEKDAYS } from '../language/weekdays.ts';

/** The fields of a `Temporal.PlainDate` that a repeat depends on. */
interface Day {
  day: number;
  dayOfWeek: number;
  daysInMonth: number;
  /** YYYY-MM-DD. */
  toString(): string;
}

/** No repeat leaves a longer gap than this many days. */
export const LONGEST_GAP = 31;

/** The 31st falls on the last day of a shorter month. In a year with no known holidays, Monday to Friday are worked. */
export function fallsOn(repeat: Repeat, date: Day): boolean {
  if (Array.isArray(repeat)) return repeat.some((name) => name === WEEKDAYS[date.dayOfWeek - 1]);
  if (repeat !== 'china_workdays') return date.day === Math.min(repeat.day_of_month, date.daysInMonth);
  const iso = date.toString();
  return iso in days.workdays || (date.dayOfWeek <= 5 && !(iso in days.holidays));
}

/** China announces each year's holidays in the autumn before. */
export function areHolidaysKnown(year: number): boolean {
  return `${year}-10-01` in days.holidays;
}

import { type Repeat, WEEKDAYS, type Weekday } from './weekdays.ts';

export type DayPart = 'small hours' | 'morning' | 'noon' | 'afternoon' | 'evening' | 'night';

/** A time as it was said, in any language. */
export interface SaidTime {
  hour?: number;
  minute?: number;
  /** Written as on a 24-hour clock. */
  isExact?: boolean;
  part?: DayPart;
  /** As the schedule's tools take it. */
  day?: string;
  repeat?: Repeat;
}

/** What a language must be able to read. */
export interface Quantities {
  number(text: string): number | undefined;
  seconds(text: string): number | undefined;
  time(text: string): SaidTime | undefined;
}

/** A number written in digits, such as "35" or "1.5". */
export function digits(text: string): number | undefined {
  return /^\d{1,6}(\.\d+)?$/.test(text) ? Number(text) : undefined;
}

export function twoDigits(number: number): string {
  return String(number).padStart(2, '0');
}

/** The days of a list such as "Monday to Wednesday and Friday". Each entry is one day, or the ends of a range. */
export function weekdaysIn(entries: Weekday[][]): Weekday[] {
  const ranges = entries.map((days) => days.map((day) => WEEKDAYS.indexOf(day)));
  return WEEKDAYS.filter((_, index) =>
    ranges.some(([from = 0, to = from]) => (index - from + 7) % 7 <= (to - from + 7) % 7),
  );
}

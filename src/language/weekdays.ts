export const WEEKDAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'] as const;

export type Weekday = (typeof WEEKDAYS)[number];

export const NAMED_REPEATS = {
  daily: [...WEEKDAYS],
  weekdays: WEEKDAYS.slice(0, 5),
  weekends: WEEKDAYS.slice(5),
} satisfies Record<string, Weekday[]>;

/** When something comes again: on these weekdays, monthly, or on China's official working days. An empty list is once. */
export type Repeat = Weekday[] | { day_of_month: number } | 'china_workdays';

export function repeats(repeat: Repeat | undefined): boolean {
  return Array.isArray(repeat) ? repeat.length > 0 : repeat !== undefined;
}

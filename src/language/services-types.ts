/** The fields of a `Temporal.PlainDate` that sentences read. */
export interface CalendarDate {
  year: number;
  month: number;
  day: number;
  /** 1 is Monday. */
  dayOfWeek: number;
  toLocaleString(locale: string, options: Intl.DateTimeFormatOptions): string;
}

export interface DateAndTime extends CalendarDate {
  hour: number;
  minute: number;
}

export type AlarmKind = 'timer' | 'alarm' | 'reminder';

/** When something rings, as a listener would think of it. */
export interface Moment {
  at: DateAndTime;
  /** 0 is today. */
  daysAhead: number;
  /** The days on which it repeats, where 0 is Monday. It is empty for something that does not go by weekdays. */
  repeat: number[];
  /** Set when those days have a name. */
  repeatName: 'daily' | 'weekdays' | 'weekends' | 'china_workdays' | undefined;
  /** Set for something that repeats monthly. */
  dayOfMonth: number | undefined;
}

export interface LunarDate {
  month: number;
  isLeapMonth: boolean;
  day: number;
  inChinese: string;
}

/** With `weekday`, where 1 is Monday, it is the first such day from that date on. `lunar` is a month and a day. */
export type HolidayRule =
  | { month: number; day: number; weekday?: number }
  | { fromEaster: number }
  | { lunar: [number, number] }
  | { solarTerm: string };

export interface ShippedRoutine {
  id: string;
  name: string;
  phrases: string[];
  reply: string;
  requests: string[];
}

/** The kinds of things in a smart home that people name without a name of their own, as in "the lights". */
export type ThingKind = 'light' | 'fan' | 'climate' | 'blinds' | 'switch' | 'vacuum' | 'tv';

export interface RolePreset {
  /** What users may call the role. Replies use the first name. */
  names: [string, ...string[]];
  prompt: string;
}

/** Splits a duration into its parts that are not 0. `unit` is 0 for days, 1 for hours, 2 for minutes and 3 for seconds. */
export function durationParts(seconds: number): [count: number, unit: number][] {
  const whole = Math.max(1, Math.round(seconds));
  const counts = [whole / 86_400, (whole / 3600) % 24, (whole / 60) % 60, whole % 60];
  return counts.map((count, unit): [number, number] => [Math.floor(count), unit]).filter(([count]) => count > 0);
}

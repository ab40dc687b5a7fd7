/** The fields of a `Temporal.PlainDate` that sentences read. */
export interface CalendarDate {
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
  /** The days on which it repeats, where 0 is Monday. It is empty for something that rings once. */
  repeat: number[];
  /** Set when those days have a name. */
  repeatName: 'daily' | 'weekdays' | 'weekends' | undefined;
}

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

import type { JsonObject } from '../../../src/base/json.ts';
import type { DayPart, Quantities, SaidTime } from '../../../src/language/rules-quantities.ts';
import { WEEKDAYS, type Weekday } from '../../../src/language/weekdays.ts';

/** Reads the text that a slot captured, as arguments. Undefined means that the template does not fit after all. */
export type Slot = (text: string) => JsonObject | undefined;

const USUAL_HOUR: Record<DayPart, number> = {
  'small hours': 5,
  morning: 8,
  noon: 12,
  afternoon: 15,
  evening: 19,
  night: 20,
};

/** The slots whose text is interpreted. Any other slot becomes the argument of its name, as text. */
export function slotsOf({ number, seconds, time }: Quantities): Record<string, Slot> {
  const reading =
    <Value>(read: (text: string) => Value | undefined, toArguments: (value: Value) => JsonObject | undefined): Slot =>
    (text) => {
      const value = read(text.toLowerCase());
      return value === undefined ? undefined : toArguments(value);
    };
  return {
    level: reading(number, (level) => ({ level })),
    up: reading(number, (delta) => ({ delta })),
    down: reading(number, (delta) => ({ delta: -delta })),
    duration: reading(seconds, (total) => ({ seconds: Math.round(total) })),
    day: reading(time, ({ day }) => (day && day !== 'today' ? { day } : {})),
    when: reading(time, (said) => (said.hour === undefined ? undefined : timeArguments(said))),
    waking: reading(time, (said) =>
      said.hour === undefined
        ? undefined
        : timeArguments({ ...said, part: said.part ?? (isMorning(said) ? 'morning' : undefined) }),
    ),
    // "Tomorrow's alarm" names one by its day alone.
    which: reading(time, (said) => (said.hour === undefined ? { day: said.day } : timeArguments(said))),
    // A reminder for "tomorrow evening" needs no hour. In "set the oven at 350" that is no time.
    around: reading(
      (text) => (/\b\d{3,}\b(?! ?[ap]m)/.test(text) ? undefined : time(text)),
      (said) =>
        timeArguments(
          said.hour === undefined ? { ...said, hour: said.part ? USUAL_HOUR[said.part] : 9, isExact: true } : said,
        ),
    ),
  };
}

/** "Wake me at three" alone may be for a nap. */
function isMorning({ hour = 0, day = 'today', repeat }: SaidTime): boolean {
  return hour < 12 && (hour > 3 || day !== 'today' || repeat !== undefined);
}

function timeArguments({ hour = 0, minute = 0, isExact, part, day, repeat }: SaidTime): JsonObject | undefined {
  if (!Number.isInteger(hour) || !Number.isInteger(minute) || hour > 24 || minute > 59) return undefined;
  const exact = hour === 0 || hour > 12 ? hour : inPart(hour, part);
  // "Tonight at one" is tomorrow, and "every Friday at midnight" is every Saturday.
  const isAfterMidnight = exact === 24 || (part === 'night' && exact < 5);
  const on = isAfterMidnight && day ? dayAfter(day) : day;
  const days = isAfterMidnight && repeat ? WEEKDAYS.filter((each) => repeat.map(dayAfter).includes(each)) : repeat;
  const time = new Date(Date.UTC(2000, 0, 1, exact, minute)).toISOString().slice(11, 16);
  const isEitherHalf = !part && !isExact && hour >= 1 && hour <= 12;
  return { time, ...(on && { day: on }), ...(days && { repeat: days }), ...(isEitherHalf && { am_or_pm: true }) };
}

function dayAfter(day: string): string {
  const weekday = WEEKDAYS.indexOf(day as Weekday);
  if (weekday >= 0) return WEEKDAYS[(weekday + 1) % 7] as Weekday;
  // What follows "next Friday" or a date depends on the device's calendar, so the tool works it out.
  return day === 'today' ? 'tomorrow' : `day_after_${day}`;
}

function inPart(hour: number, part: DayPart | undefined): number {
  if (part === undefined) return hour;
  if (part === 'small hours' || (part === 'night' && (hour < 5 || hour === 12))) return hour % 12;
  if (part === 'morning' || (part === 'noon' && hour > 9)) return hour;
  return (hour % 12) + 12;
}

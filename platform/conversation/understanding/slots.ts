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

const HALVES: Record<DayPart, 'am' | 'pm'> = {
  'small hours': 'am',
  morning: 'am',
  noon: 'pm',
  afternoon: 'pm',
  evening: 'pm',
  night: 'pm',
};

export type Quantity = 'duration' | 'time' | 'number';

/** The slots that hold a quantity. Where a tool has several of a kind, a quantity goes to the first by default. */
export const QUANTITY_SLOTS: Record<Quantity, string[]> = {
  duration: ['duration', 'less', 'forward', 'back', 'position', 'length'],
  time: ['when', 'waking', 'around', 'which', 'moment', 'day', 'from'],
  number: ['level', 'up', 'down', 'episode', 'speed'],
};

export function quantityIn(slot: string): Quantity | undefined {
  return (Object.keys(QUANTITY_SLOTS) as Quantity[]).find((kind) => QUANTITY_SLOTS[kind].includes(slot));
}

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
    episode: reading(number, (episode) => (Number.isInteger(episode) ? { episode } : undefined)),
    speed: reading(number, (speed) => ({ speed })),
    duration: reading(seconds, (total) => ({ seconds: Math.round(total) })),
    less: reading(seconds, (total) => ({ seconds: -Math.round(total) })),
    forward: reading(seconds, (total) => ({ seconds: total })),
    back: reading(seconds, (total) => ({ seconds: -total })),
    position: reading(seconds, (position) => ({ position })),
    length: reading(seconds, (total) => ({ length: Math.round(total) })),
    // The words of this slot say only that it is so, as "every" does in "cancel every alarm".
    all: () => ({ all: true }),
    day: reading(time, ({ day }) => (day ? { day } : {})),
    // "Tomorrow evening" is that evening's usual hour, and "tomorrow" is all of it.
    moment: reading(time, ({ repeat, ...said }) => {
      if (said.hour !== undefined || said.part) return timeArguments(withHour(said));
      return String(repeat) === 'sat,sun' ? { day: 'sat' } : said.day ? { day: said.day } : {};
    }),
    from: reading(time, (said) => {
      const { time: from_time, am_or_pm } = (said.hour !== undefined && timeArguments(said)) || {};
      return from_time ? { from_time, ...(am_or_pm === true && { from_am_or_pm: true }) } : {};
    }),
    when: reading(time, (said) => (said.hour === undefined ? undefined : timeArguments(said))),
    waking: reading(time, (said) =>
      said.hour === undefined
        ? undefined
        : timeArguments({ ...said, part: said.part ?? (isMorning(said) ? 'morning' : undefined) }),
    ),
    // "Tomorrow's alarm" names one by its day alone.
    which: reading(time, ({ day, part, repeat, ...said }) =>
      said.hour === undefined
        ? { ...(day && { day }), ...(repeat && { repeat }), ...(part && { half: HALVES[part] }) }
        : timeArguments({ ...said, day, part, repeat }),
    ),
    // A reminder for "tomorrow evening" needs no hour. One for "today" does, as any usual hour may have passed.
    around: reading(time, (said) =>
      said.day === 'today' && said.hour === undefined && !said.part ? { day: said.day } : timeArguments(withHour(said)),
    ),
  };
}

function withHour(said: SaidTime): SaidTime {
  return said.hour === undefined ? { ...said, hour: said.part ? USUAL_HOUR[said.part] : 9, isExact: true } : said;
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
  const days =
    isAfterMidnight && Array.isArray(repeat) ? WEEKDAYS.filter((each) => repeat.map(dayAfter).includes(each)) : repeat;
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

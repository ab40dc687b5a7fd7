import { Temporal } from 'temporal-polyfill';
import { repeats } from '../language/weekdays.ts';
import { type AlarmArguments, systemTimeZone } from '../linx/alarms.ts';
import { fallsOn } from '../linx/repeats.ts';
import { alarmTime, type SavedAlarm } from './saved-alarm.ts';

const MAX_TIMER_SECONDS = 366 * 86_400;
/** A time that passed while the func was on its way still rings. */
const JUST_PASSED_MS = 60_000;
/** A Pi has no battery for its clock, and may boot this far behind. That must not ring an alarm twice. */
export const SETBACK_MS = 60 * 60_000;

/** The alarm after a change of zone. It keeps its time on the clock face, unless that would put it in the past. */
export function movedToZone(alarm: SavedAlarm, from: string, to: string): SavedAlarm {
  const [due, now] = [dueMs(alarm, from), Date.now()];
  if (repeats(alarm.repeat)) return due > now ? nextAfter(alarm, now, to) : alarm;
  return dueMs(alarm, to) > now ? alarm : { ...alarm, at: new Date(due).toISOString() };
}

/** Throws a sentence for a time that cannot be kept. */
export function alarmFrom({ id, at, label, repeat, music, length }: AlarmArguments, zone: string): SavedAlarm {
  const alarm: SavedAlarm = { id, label: label ?? '', repeat: repeat ?? [], ...readTime(at) };
  if (typeof music === 'string') alarm.music = music;
  if (length && alarm.seconds !== undefined) alarm.length = length;
  if (!repeats(alarm.repeat)) {
    if (dueMs(alarm, zone) < Date.now() - JUST_PASSED_MS) throw new Error('at: that time has passed');
    return alarm;
  }
  if (alarm.seconds !== undefined) throw new Error('at: a duration cannot repeat');
  const face = alarm.at.endsWith('Z')
    ? Temporal.Instant.from(alarm.at).toZonedDateTimeISO(zone).toPlainDateTime()
    : alarm.at;
  return nextAfter({ ...alarm, at: face.toString() }, Date.now(), zone);
}

/** A time that the clocks skip rings an hour later, and one that comes twice rings the first time. */
export function dueMs({ at }: SavedAlarm, zone: string): number {
  return at.endsWith('Z') ? Date.parse(at) : Temporal.PlainDateTime.from(at).toZonedDateTime(zone).epochMilliseconds;
}

/** A repeating alarm at its first turn after `ms`. */
export function nextAfter(alarm: SavedAlarm, ms: number, zone: string): SavedAlarm {
  const reckoned = { from: alarm.reckoned?.from ?? alarm.at, clock: new Date(ms).toISOString() };
  const first = Temporal.PlainDateTime.from(reckoned.from);
  // Where the clocks skip the last hour of a day, that day's turn falls in the next.
  const eve = Temporal.Instant.fromEpochMilliseconds(ms).toZonedDateTimeISO(zone).toPlainDate().subtract({ days: 1 });
  const start = Temporal.PlainDate.compare(eve, first) > 0 ? eve.toPlainDateTime(first.toPlainTime()) : first;
  for (let day = start; ; day = day.add({ days: 1 })) {
    const next = { ...alarm, at: day.toString(), reckoned };
    if (fallsOn(alarm.repeat, day.toPlainDate()) && dueMs(next, zone) > ms) return next;
  }
}

/** Whether its turn was worked out by a clock that was ahead, and so may lie beyond turns that are still to come. */
export function isFromFuture({ reckoned }: SavedAlarm): boolean {
  return reckoned !== undefined && Date.parse(reckoned.clock) - Date.now() > SETBACK_MS;
}

function readTime(at: string): Pick<SavedAlarm, 'at' | 'seconds'> {
  // A zone or a repeat could take these past four digits.
  if (/^(0000|9999)-/.test(at)) throw new Error('at: that year is out of range');
  try {
    if (/^P/i.test(at)) {
      const seconds = Temporal.Duration.from(at).total('seconds');
      if (seconds <= MAX_TIMER_SECONDS) return { at: new Date(Date.now() + seconds * 1000).toISOString(), seconds };
    } else if (/^\d{4}-\d\d-\d\d[T ]\d/i.test(at)) {
      const hasOffset = /(Z|[+-]\d\d(:?\d\d)?)(\[.*\])?$/i.test(at.slice(10));
      const given = hasOffset ? Temporal.Instant.from(at) : Temporal.PlainDateTime.from(at);
      return { at: alarmTime.parse(given.toString({ smallestUnit: 'second' })) };
    }
  } catch {
    // The sentence below says more than the parser's.
  }
  throw new Error('at: use ISO 8601, such as 2030-01-02T07:30 or PT10M');
}

/** `Intl` also takes abbreviations such as CST, which name several zones. Times cannot be worked out in those. */
export function isUsableZone(zone: string): boolean {
  try {
    return Boolean(new Temporal.ZonedDateTime(0n, zone));
  } catch {
    return false;
  }
}

/** The machine's own zone, or UTC if times cannot be worked out in it. */
export function usableSystemZone(): string {
  return [systemTimeZone()].find(isUsableZone) ?? 'UTC';
}

/** Throws the reason if a zone was chosen in which alarms cannot be kept. */
export function checkZone(zone: string | null | undefined): void {
  if (zone && !isUsableZone(zone))
    throw new Error(`time_zone: "${zone}" is not the name of one zone. Use a name such as Asia/Shanghai`);
}

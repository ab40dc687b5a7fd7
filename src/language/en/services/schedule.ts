import { type AlarmKind, type DateAndTime, durationParts, type Moment } from '../../services-types.ts';

const REPEATS = { daily: 'every day', weekdays: 'on weekdays', weekends: 'at weekends' };
const list = (items: string[]): string => new Intl.ListFormat('en').format(items);
const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
export const clock = ({ hour, minute }: DateAndTime): string =>
  `${hour % 12 || 12}${minute ? `:${String(minute).padStart(2, '0')}` : ''} ${hour < 12 ? 'AM' : 'PM'}`;
export const date = (at: DateAndTime): string =>
  at.toLocaleString('en', { weekday: 'long', month: 'long', day: 'numeric' });

export const schedule = {
  help: 'keep time ("set a timer for ten minutes", "wake me at seven")',
  duration: (seconds: number): string =>
    list(
      durationParts(seconds).map(
        ([count, unit]) => `${count} ${['day', 'hour', 'minute', 'second'][unit]}${count > 1 ? 's' : ''}`,
      ),
    ),
  moment({ at, daysAhead, repeat, repeatName }: Moment): string {
    if (repeat.length === 0) return `${clock(at)} ${['today', 'tomorrow'][daysAhead] ?? `on ${date(at)}`}`;
    const days = list(repeat.map((day) => DAYS[day] ?? ''));
    return `${clock(at)} ${repeatName ? REPEATS[repeatName] : `every ${days}`}`;
  },
  /** Names one timer, alarm or reminder. `when` is a timer's duration, or the others' moment. */
  thing: (kind: AlarmKind, when: string, label: string): string => `${kind} for ${when}${label ? `, ${label}` : ''}`,
  left: (duration: string): string => `, with ${duration} left`,
  set: (thing: string): string => `I have set your ${thing}.`,
  asked: (thing: string): string => `I am asking the speaker to set your ${thing}.`,
  listed: (things: string[]): string =>
    `You have ${things.length === 1 ? 'one' : things.length}: ${things.join('; ')}.`,
  none: (kind?: AlarmKind): string => (kind ? `You have no ${kind}s.` : 'You have no timers, alarms or reminders.'),
  noMatch: 'None of them is like that.',
  which: (things: string[]): string => `There are several: ${things.join('; ')}. Say which one to cancel, or all.`,
  cancelled: (things: string[]): string =>
    things.length === 1 ? `I have cancelled your ${things[0]}.` : `I have cancelled all ${things.length}.`,
  snoozed: (duration: string): string => `I will ring again in ${duration}.`,
  extended: (duration: string): string => `The timer now has ${duration} left.`,
  whichTimer: 'There are several timers. Say which, by its name.',
  nothingRang: 'Nothing has rung.',
  needsLength: 'Tell me for how long, as in "set a timer for ten minutes".',
  needsTime: 'Tell me the time too, as in "set an alarm for 7 AM".',
  passed: 'That time has passed.',
  noDate: 'There is no such date.',
  noDevice: 'Timers and alarms are kept on a speaker, and I cannot see one from here.',
};

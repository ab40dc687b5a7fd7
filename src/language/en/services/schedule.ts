import {
  type AlarmKind,
  type CalendarDate,
  type DateAndTime,
  durationParts,
  type Moment,
} from '../../services-types.ts';

const REPEATS = {
  daily: 'every day',
  weekdays: 'on weekdays',
  weekends: 'at weekends',
  china_workdays: "on China's working days",
};
const list = (items: string[]): string => new Intl.ListFormat('en').format(items);
const DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
export const clock = ({ hour, minute }: DateAndTime): string =>
  `${hour % 12 || 12}${minute ? `:${String(minute).padStart(2, '0')}` : ''} ${hour < 12 ? 'AM' : 'PM'}`;
export const date = (at: CalendarDate): string =>
  at.toLocaleString('en', { weekday: 'long', month: 'long', day: 'numeric' });

export const schedule = {
  help: 'keep time ("set a timer for ten minutes", "wake me at seven")',
  clock,
  duration: (seconds: number): string =>
    list(
      durationParts(seconds).map(
        ([count, unit]) => `${count} ${['day', 'hour', 'minute', 'second'][unit]}${count > 1 ? 's' : ''}`,
      ),
    ),
  moment({ at, daysAhead, repeat, repeatName, dayOfMonth }: Moment): string {
    if (dayOfMonth) return `${clock(at)} on day ${dayOfMonth} of every month`;
    if (repeat.length === 0 && !repeatName)
      return `${clock(at)} ${['today', 'tomorrow'][daysAhead] ?? `on ${date(at)}`}`;
    const days = list(repeat.map((day) => DAYS[day] ?? ''));
    return `${clock(at)} ${repeatName ? REPEATS[repeatName] : `every ${days}`}`;
  },
  /** Names one timer, alarm or reminder. `when` is a timer's duration, or the others' moment. */
  thing: (kind: AlarmKind, when: string, label: string): string => `${kind} for ${when}${label ? `, ${label}` : ''}`,
  withMusic: (music: string): string => `, with ${music || 'music'}`,
  isPaused: ', paused',
  left: (duration: string): string => `, with ${duration} left`,
  set: (thing: string): string => `Okay, I have set your ${thing}.`,
  asked: (thing: string): string => `I am asking the speaker to set your ${thing}.`,
  listed: (things: string[]): string =>
    `You have ${things.length === 1 ? 'one' : things.length}: ${things.join('; ')}.`,
  none: (kind?: AlarmKind): string => (kind ? `You have no ${kind}s.` : 'You have no timers, alarms or reminders.'),
  noneThen: (kind?: AlarmKind): string => `You have no ${kind ? `${kind}s` : 'alarms or reminders'} then.`,
  noMatch: 'None of them is like that.',
  which: (things: string[], orAll: boolean): string =>
    `There are several: ${things.join('; ')}. Which one${orAll ? ', or all' : ''}?`,
  changed: (thing: string): string => `It is now your ${thing}.`,
  cancelled: (things: string[]): string =>
    things.length === 1 ? `I have cancelled your ${things[0]}.` : `I have cancelled all ${things.length}.`,
  snoozed: (duration: string): string => `I will ring again in ${duration}.`,
  extended: (duration: string): string => `The timer now has ${duration} left.`,
  onlyLeft: (duration: string): string => `The timer has only ${duration} left.`,
  paused: (count: number, left: string): string => `${count === 1 ? 'The timer is' : 'The timers are'} paused${left}.`,
  resumed: (count: number, left: string): string => `${count === 1 ? 'The timer goes' : 'The timers go'} on${left}.`,
  alreadyPaused: 'It is already paused.',
  notPaused: 'It is not paused.',
  holidaysUnknown: (year: number): string =>
    ` I do not know the holidays of ${year}, so in that year it rings from Monday to Friday.`,
  nothingRang: 'Nothing has rung.',
  needsLength: 'For how long?',
  needsTime: 'For what time?',
  passed: 'That time has passed.',
  noDate: 'There is no such date.',
  noDevice: 'Timers and alarms are kept on a speaker, and I cannot see one from here.',
};

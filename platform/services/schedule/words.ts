import type { Temporal } from 'temporal-polyfill';
import type { Language } from '../../../src/language/languages.ts';
import { NAMED_REPEATS, WEEKDAYS, type Weekday } from '../../../src/linx/alarms.ts';

export const KINDS = ['timer', 'alarm', 'reminder'] as const;
export type Kind = (typeof KINDS)[number];

/** When something rings, as a listener would think of it. */
export interface Moment {
  at: Temporal.ZonedDateTime;
  /** 0 is today. */
  daysAhead: number;
  repeat: readonly Weekday[];
}

/** The days, hours, minutes and seconds that are not 0, each with its place in that order. */
function partsOf(seconds: number): [count: number, unit: number][] {
  const whole = Math.max(1, Math.round(seconds));
  const counts = [whole / 86_400, (whole / 3600) % 24, (whole / 60) % 60, whole % 60];
  return counts.map((count, unit): [number, number] => [Math.floor(count), unit]).filter(([count]) => count > 0);
}

/** The word for these days, of those for daily, weekdays and weekends. */
function repeatWord(repeat: readonly Weekday[], words: string[]): string | undefined {
  return words[Object.values(NAMED_REPEATS).findIndex((days) => days.join() === repeat.join())];
}

const list = (items: string[]): string => new Intl.ListFormat('en').format(items);
const EN_DAYS = ['Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday', 'Sunday'];
const enClock = ({ hour, minute }: Temporal.ZonedDateTime): string =>
  `${hour % 12 || 12}${minute ? `:${String(minute).padStart(2, '0')}` : ''} ${hour < 12 ? 'AM' : 'PM'}`;
const enDate = (at: Temporal.ZonedDateTime): string =>
  at.toLocaleString('en', { weekday: 'long', month: 'long', day: 'numeric' });

const en = {
  duration: (seconds: number): string =>
    list(
      partsOf(seconds).map(
        ([count, unit]) => `${count} ${['day', 'hour', 'minute', 'second'][unit]}${count > 1 ? 's' : ''}`,
      ),
    ),
  moment({ at, daysAhead, repeat }: Moment): string {
    if (repeat.length === 0) return `${enClock(at)} ${['today', 'tomorrow'][daysAhead] ?? `on ${enDate(at)}`}`;
    const days = list(repeat.map((day) => EN_DAYS[WEEKDAYS.indexOf(day)] ?? day));
    return `${enClock(at)} ${repeatWord(repeat, ['every day', 'on weekdays', 'at weekends']) ?? `every ${days}`}`;
  },
  /** `when` is a duration for a timer, and else a moment. */
  thing: (kind: Kind, when: string, label: string): string => `${kind} for ${when}${label ? `, ${label}` : ''}`,
  left: (duration: string): string => `, with ${duration} left`,
  set: (thing: string): string => `I have set your ${thing}.`,
  asked: (thing: string): string => `I am asking the speaker to set your ${thing}.`,
  listed: (things: string[]): string =>
    `You have ${things.length === 1 ? 'one' : things.length}: ${things.join('; ')}.`,
  none: (kind?: Kind): string => (kind ? `You have no ${kind}s.` : 'You have no timers, alarms or reminders.'),
  noMatch: 'None of them is like that.',
  which: (things: string[]): string => `There are several: ${things.join('; ')}. Say which one to cancel, or all.`,
  cancelled: (things: string[]): string =>
    things.length === 1 ? `I have cancelled your ${things[0]}.` : `I have cancelled all ${things.length}.`,
  snoozed: (duration: string): string => `I will ring again in ${duration}.`,
  extended: (duration: string): string => `The timer now has ${duration} left.`,
  whichTimer: 'There are several timers. Say which, by its name.',
  wontRing: ' I did not catch a time, so it will not ring.',
  nothingRang: 'Nothing has rung.',
  needsLength: 'Tell me for how long, as in "set a timer for ten minutes".',
  needsTime: 'Tell me the time too, as in "set an alarm for 7 AM".',
  passed: 'That time has passed.',
  noDate: 'There is no such date.',
  noDevice: 'Timers and alarms are kept on a speaker, and I cannot see one from here.',
  now: (at: Temporal.ZonedDateTime): string => `It is ${enClock(at)} on ${enDate(at)}.`,
  todoAdded: (text: string): string => `I put "${text}" on your list.`,
  todoDone: (text: string): string => `I took "${text}" off your list.`,
  noTodo: (text: string): string => `"${text}" is not on your list.`,
  todos: (texts: string[]): string => (texts.length > 0 ? `On your list: ${texts.join('; ')}.` : 'Your list is empty.'),
  todosFull: 'Your list is full. Take something off first.',
};

const ZH_DAYS = '一二三四五六日';
const ZH_KINDS = { timer: '计时', alarm: '闹钟', reminder: '提醒' };
const ZH_PARTS: [before: number, word: string][] = [
  [5, '凌晨'],
  [9, '早上'],
  [12, '上午'],
  [13, '中午'],
  [18, '下午'],
  [24, '晚上'],
];
const zhClock = ({ hour, minute }: Temporal.ZonedDateTime): string =>
  `${ZH_PARTS.find(([before]) => hour < before)?.[1]}${hour > 12 ? hour - 12 : hour}点${minute ? `${minute}分` : ''}`;
const zhDate = ({ month, day, dayOfWeek }: Temporal.ZonedDateTime): string =>
  `${month}月${day}日星期${ZH_DAYS[dayOfWeek - 1]}`;

export const SCHEDULE_WORDS: Record<Language, typeof en> = {
  en,
  zh: {
    duration: (seconds) =>
      partsOf(seconds)
        .map(([count, unit]) => `${count}${['天', '小时', '分钟', '秒'][unit]}`)
        .join(''),
    moment({ at, daysAhead, repeat }: Moment): string {
      if (repeat.length === 0) return `${['今天', '明天', '后天'][daysAhead] ?? zhDate(at)}${zhClock(at)}`;
      const days = repeat.map((day) => `周${ZH_DAYS[WEEKDAYS.indexOf(day)]}`).join('、');
      return `${repeatWord(repeat, ['每天', '工作日', '周末']) ?? `每${days}`}${zhClock(at)}`;
    },
    thing: (kind, when, label) => `${when}的${ZH_KINDS[kind]}${label ? `“${label}”` : ''}`,
    left: (duration) => `，还剩${duration}`,
    set: (thing) => `已设好${thing}。`,
    asked: (thing) => `正在请音箱设置${thing}。`,
    listed: (things) => `你有${things.length}个：${things.join('；')}。`,
    none: (kind) => `你没有${kind ? ZH_KINDS[kind] : '计时、闹钟或提醒'}。`,
    noMatch: '没有找到这一个。',
    which: (things) => `有好几个：${things.join('；')}。请说取消哪一个，或者全部。`,
    cancelled: (things) => (things.length === 1 ? `已取消${things[0]}。` : `已取消全部${things.length}个。`),
    snoozed: (duration) => `${duration}后再叫你。`,
    extended: (duration) => `计时还剩${duration}。`,
    whichTimer: '有好几个计时，请说它的名字。',
    wontRing: '我没听清时间，所以不会响铃。',
    nothingRang: '刚才没有闹钟响过。',
    needsLength: '请告诉我多长时间，比如“倒计时十分钟”。',
    needsTime: '请告诉我几点，比如“定早上七点的闹钟”。',
    passed: '这个时间已经过了。',
    noDate: '没有这个日期。',
    noDevice: '计时和闹钟保存在音箱上，从这里看不到。',
    now: (at) => `现在是${zhDate(at)}${zhClock(at)}。`,
    todoAdded: (text) => `已把“${text}”加入待办。`,
    todoDone: (text) => `已把“${text}”从待办里划掉。`,
    noTodo: (text) => `待办里没有“${text}”。`,
    todos: (texts) => (texts.length > 0 ? `你的待办有：${texts.join('；')}。` : '待办清单是空的。'),
    todosFull: '待办清单满了，请先划掉一些。',
  },
};

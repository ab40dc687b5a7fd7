import type { ServiceText } from '../../en/services/index.ts';
import { type CalendarDate, type DateAndTime, durationParts, type Moment } from '../../services-types.ts';

const REPEATS = { daily: '每天', weekdays: '工作日', weekends: '周末', china_workdays: '法定工作日' };
const DAYS = '一二三四五六日';
const KINDS = { timer: '计时', alarm: '闹钟', reminder: '提醒' };
const PARTS_OF_DAY: [before: number, word: string][] = [
  [5, '凌晨'],
  [9, '早上'],
  [12, '上午'],
  [13, '中午'],
  [18, '下午'],
  [24, '晚上'],
];
export const clock = ({ hour, minute }: DateAndTime): string =>
  `${PARTS_OF_DAY.find(([before]) => hour < before)?.[1]}${hour > 12 ? hour - 12 : hour}点${minute ? `${minute}分` : ''}`;
export const date = ({ month, day, dayOfWeek }: CalendarDate): string => `${month}月${day}日星期${DAYS[dayOfWeek - 1]}`;

export const schedule: ServiceText['schedule'] = {
  help: '定时（“倒计时十分钟”“明早七点叫我”）',
  clock,
  duration: (seconds) =>
    durationParts(seconds)
      .map(([count, unit]) => `${count}${['天', '小时', '分钟', '秒'][unit]}`)
      .join(''),
  moment({ at, daysAhead, repeat, repeatName, dayOfMonth }: Moment): string {
    if (dayOfMonth) return `每月${dayOfMonth}号${clock(at)}`;
    if (repeat.length === 0 && !repeatName) return `${['今天', '明天', '后天'][daysAhead] ?? date(at)}${clock(at)}`;
    const days = repeat.map((day) => `周${DAYS[day]}`).join('、');
    return `${repeatName ? REPEATS[repeatName] : `每${days}`}${clock(at)}`;
  },
  thing: (kind, when, label) => `${when}的${KINDS[kind]}${label ? `“${label}”` : ''}`,
  withMusic: (music) => `，到时播放${music || '音乐'}`,
  isPaused: '，已暂停',
  left: (duration) => `，还剩${duration}`,
  set: (thing) => `已设好${thing}。`,
  asked: (thing) => `正在请音箱设置${thing}。`,
  listed: (things) => `你有${things.length}个：${things.join('；')}。`,
  none: (kind) => `你没有${kind ? KINDS[kind] : '计时、闹钟或提醒'}。`,
  noneThen: (kind) => `那时候你没有${kind ? KINDS[kind] : '闹钟或提醒'}。`,
  noMatch: '没有找到这一个。',
  which: (things, orAll) => `有好几个：${things.join('；')}。哪一个${orAll ? '，还是全部' : ''}？`,
  changed: (thing) => `已改成${thing}。`,
  cancelled: (things) => (things.length === 1 ? `已取消${things[0]}。` : `已取消全部${things.length}个。`),
  snoozed: (duration) => `${duration}后再叫你。`,
  extended: (duration) => `计时还剩${duration}。`,
  onlyLeft: (duration) => `计时只剩${duration}了。`,
  paused: (_count, left) => `计时已暂停${left}。`,
  resumed: (_count, left) => `计时继续${left}。`,
  alreadyPaused: '计时已经暂停了。',
  notPaused: '计时没有暂停。',
  holidaysUnknown: (year) => `我还不知道${year}年的节假日安排，那一年会按周一到周五响。`,
  nothingRang: '刚才没有闹钟响过。',
  needsLength: '多长时间？',
  needsTime: '定在几点？',
  passed: '这个时间已经过了。',
  noDate: '没有这个日期。',
  noDevice: '计时和闹钟保存在音箱上，从这里看不到。',
};

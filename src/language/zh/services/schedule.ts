import type { ServiceText } from '../../en/services/index.ts';
import { type DateAndTime, durationParts, type Moment } from '../../services-types.ts';

const REPEATS = { daily: '每天', weekdays: '工作日', weekends: '周末' };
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
export const date = ({ month, day, dayOfWeek }: DateAndTime): string => `${month}月${day}日星期${DAYS[dayOfWeek - 1]}`;

export const schedule: ServiceText['schedule'] = {
  help: '定时（“倒计时十分钟”“明早七点叫我”）',
  duration: (seconds) =>
    durationParts(seconds)
      .map(([count, unit]) => `${count}${['天', '小时', '分钟', '秒'][unit]}`)
      .join(''),
  moment({ at, daysAhead, repeat, repeatName }: Moment): string {
    if (repeat.length === 0) return `${['今天', '明天', '后天'][daysAhead] ?? date(at)}${clock(at)}`;
    const days = repeat.map((day) => `周${DAYS[day]}`).join('、');
    return `${repeatName ? REPEATS[repeatName] : `每${days}`}${clock(at)}`;
  },
  thing: (kind, when, label) => `${when}的${KINDS[kind]}${label ? `“${label}”` : ''}`,
  left: (duration) => `，还剩${duration}`,
  set: (thing) => `已设好${thing}。`,
  asked: (thing) => `正在请音箱设置${thing}。`,
  listed: (things) => `你有${things.length}个：${things.join('；')}。`,
  none: (kind) => `你没有${kind ? KINDS[kind] : '计时、闹钟或提醒'}。`,
  noMatch: '没有找到这一个。',
  which: (things) => `有好几个：${things.join('；')}。请说取消哪一个，或者全部。`,
  cancelled: (things) => (things.length === 1 ? `已取消${things[0]}。` : `已取消全部${things.length}个。`),
  snoozed: (duration) => `${duration}后再叫你。`,
  extended: (duration) => `计时还剩${duration}。`,
  whichTimer: '有好几个计时，请说它的名字。',
  nothingRang: '刚才没有闹钟响过。',
  needsLength: '请告诉我多长时间，比如“倒计时十分钟”。',
  needsTime: '请告诉我几点，比如“定早上七点的闹钟”。',
  passed: '这个时间已经过了。',
  noDate: '没有这个日期。',
  noDevice: '计时和闹钟保存在音箱上，从这里看不到。',
};

import type { ServiceText } from '../../en/services/index.ts';
import { clock, date } from './schedule.ts';

const NEAR_DAYS = ['昨天', '今天', '明天', '后天'];

export const calendar: ServiceText['calendar'] = {
  now: (at) => `现在是${date(at)}${clock(at)}。`,
  nowIn: (at, place) => `${place ?? '这里'}现在是${date(at)}${clock(at)}。`,
  gap: (duration, isAhead, origin) => `比${origin || '这里'}${isAhead ? '快' : '慢'}${duration}。`,
  converted: (time, origin, there, place, isOtherDay) =>
    `${origin || '这里'}的${time}是${place || '这里'}的${isOtherDay ? date(there) : ''}${clock(there)}。`,
  date: (day, ahead, holiday) =>
    `${holiday ?? NEAR_DAYS[ahead + 1] ?? '那天'}是${day.year}年${date(day)}${ahead > 2 ? `，还有${ahead}天` : ''}。`,
  lunar: (day, { inChinese }) => `${date(day)}是农历${inChinese}。`,
  noHoliday: (name) => `我不知道${name}是哪天。`,
  holidayWords: /^(今年|明年|下一?个)的?|(?<=..)节$/g,
  holidays: {
    '元旦|新年': { month: 1, day: 1 },
    '春节|过年|大年初一|农历新年': { lunar: [1, 1] },
    '除夕|大年三十|年三十': { lunar: [1, 0] },
    '元宵节|正月十五': { lunar: [1, 15] },
    情人节: { month: 2, day: 14 },
    '妇女节|三八节': { month: 3, day: 8 },
    植树节: { month: 3, day: 12 },
    愚人节: { month: 4, day: 1 },
    '劳动节|五一': { month: 5, day: 1 },
    青年节: { month: 5, day: 4 },
    母亲节: { month: 5, day: 8, weekday: 7 },
    '儿童节|六一': { month: 6, day: 1 },
    父亲节: { month: 6, day: 15, weekday: 7 },
    端午节: { lunar: [5, 5] },
    建军节: { month: 8, day: 1 },
    七夕: { lunar: [7, 7] },
    中元节: { lunar: [7, 15] },
    中秋节: { lunar: [8, 15] },
    教师节: { month: 9, day: 10 },
    '国庆节|十一': { month: 10, day: 1 },
    重阳节: { lunar: [9, 9] },
    万圣夜: { month: 10, day: 31 },
    感恩节: { month: 11, day: 22, weekday: 4 },
    平安夜: { month: 12, day: 24 },
    圣诞节: { month: 12, day: 25 },
    腊八节: { lunar: [12, 8] },
    '北方小年|小年': { lunar: [12, 23] },
    ...Object.fromEntries(
      '小寒 大寒 立春 雨水 惊蛰 春分 清明 谷雨 立夏 小满 芒种 夏至 小暑 大暑 立秋 处暑 白露 秋分 寒露 霜降 立冬 小雪 大雪 冬至'
        .split(' ')
        .map((solarTerm) => [solarTerm, { solarTerm }]),
    ),
  },
  zoneWords: /(那边|当地)?(时间|时区)?$/,
  zones: {
    'Asia/Shanghai': ['北京', '上海', '广州', '深圳', '国内'],
    'Asia/Hong_Kong': ['香港', '澳门'],
    'Asia/Taipei': ['台北'],
    'Asia/Tokyo': ['东京', '大阪'],
    'Asia/Seoul': ['首尔'],
    'Asia/Bangkok': ['曼谷'],
    'Asia/Dubai': ['迪拜'],
    'Asia/Kolkata': ['新德里', '孟买'],
    'Europe/Moscow': ['莫斯科'],
    'Europe/London': ['伦敦'],
    'Europe/Paris': ['巴黎', '柏林', '罗马', '马德里', '阿姆斯特丹'],
    'Africa/Cairo': ['开罗'],
    'America/New_York': ['纽约', '华盛顿', '波士顿', '多伦多', '美东', '美国东部'],
    'America/Chicago': ['芝加哥', '休斯顿'],
    'America/Los_Angeles': ['洛杉矶', '旧金山', '西雅图', '加州', '美西', '美国西部'],
    'America/Vancouver': ['温哥华'],
    'Pacific/Honolulu': ['夏威夷'],
    'Australia/Sydney': ['悉尼', '墨尔本', '澳洲'],
    'Pacific/Auckland': ['奥克兰'],
    UTC: ['格林尼治', '格林威治', '世界'],
  },
};

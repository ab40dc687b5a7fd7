import { type DayPart, type SaidTime, twoDigits, weekdaysIn } from '../../rules-quantities.ts';
import { type Parts, TemplateCompiler } from '../../rules-template.ts';
import { NAMED_REPEATS, WEEKDAYS, type Weekday } from '../../weekdays.ts';
import { chineseNumber } from './numbers.ts';

const UNITS: [string, number][] = [
  ['星期|周|礼拜', 604_800],
  ['天', 86_400],
  ['小时|钟头', 3600],
  ['刻', 900],
  ['分', 60],
  ['秒', 1],
];
const DAY_NAMES = '一二三四五六日天';
const DAY_PARTS: Record<DayPart, string> = {
  'small hours': '凌晨',
  // 早一点 and 晚一点 are "earlier" and "later".
  morning: '早上|早晨|清晨|上午|一早|早!(一点)',
  noon: '中午',
  afternoon: '下午',
  evening: '傍晚',
  night: '晚上|夜里|半夜|夜晚|晚!(一点)|<after_near_day>晚',
};

const NAMED_DAYS: [RegExp, string][] = [
  [/今/, 'today'],
  [/明/, 'tomorrow'],
  [/大后/, 'day_after_day_after_tomorrow'],
  [/后/, 'day_after_tomorrow'],
  [/昨/, 'yesterday'],
  [/下个?(周|星期|礼拜)/, 'next_week'],
  [/周|星期|礼拜/, 'this_week'],
  [/下个?月/, 'next_month'],
  [/月/, 'this_month'],
];

export const TIME_PARTS: Parts = {
  digit: /\d/,
  number: /[\d.零〇一二两三四五六七八九十百千]{1,8}/,
  one_to_nine: /[一二三四五六七八九]/,
  unit: UNITS.map(([names]) => names),
  /** 十分钟, 一个半小时, 三分半. */
  duration: '((<number>[个][半]|半[个])<unit>[半][钟]){1,3}[<number><end>]',
  week: '周|星期|礼拜',
  day_name: [...DAY_NAMES],
  day_digit: /[1-7]/,
  weekday: '<week>(<day_name>|<day_digit>)',
  // A weekday's numeral is never the start of the hour: 周一三点 is Monday at three.
  weekdays: '<weekday>([到|至|和|、|,][<week>]<day_name>!(点|:|(十|一|二)点)){0,6}',
  after_near_day: /(?<=[今明])/,
  day_part: Object.values(DAY_PARTS),
  date: ['[<number>年]<number>月<number>(日|号)', '[(这|本|下)[个]月[的]]<number>号'],
  /** 明天下午, 这周五. */
  day: '((今|明)[天|日|儿]|昨天|[大]后天|[这[个]|本|下[个]]<weekday>|<date>|(这|本|下)[个](<week>!(末)|月))[<day_part>]',
  repeat: [
    '每[个]月[的]<number>(号|日)|[每[个]]法定[的]工作日',
    '每[天|日]|天天|[每[个]](工作日|周末)|(这|本)[个]周末|每[个]<weekdays>|<weekdays>',
  ],
  minutes: [
    '半|整|钟|(一|三|1|3)刻|<number>分',
    '(零|0)(<one_to_nine>|<digit>)',
    '[二|三|四|五]十[<one_to_nine>]',
    '<digit><digit>',
  ],
  digital_clock: /\d{1,2}:\d\d/,
  clock: '<digital_clock>|<number>(点|时)[<minutes>]',
  /** A repeat or a day, a part of the day and a time, each if it is there. */
  when: ['(<repeat>|<day>){1,2}[的][<day_part>][的][<clock>]', '<day_part>[的][<clock>]', '<clock>'],
};

const compiler = new TemplateCompiler(TIME_PARTS);
const NUMBER = compiler.source('<number>');
const UNIT = compiler.source('<unit>');
const WEEK = compiler.source('<week>');
const DAYS = compiler.source('<weekdays>');
const DAY_PART_PATTERNS = Object.entries(DAY_PARTS).map(([part, template]) => ({
  part: part as DayPart,
  pattern: new RegExp(compiler.source(template)),
}));

export function chineseSeconds(text: string): number | undefined {
  let [total, unit] = [0, 0];
  for (const [, amount, halfBefore, name, halfAfter] of text.matchAll(
    new RegExp(`(${NUMBER})?个?(半)?个?(${UNIT}|$)(半(?!个?${UNIT}))?`, 'g'),
  )) {
    const count = amount ? chineseNumber(amount) : 0;
    if (count === undefined) return undefined;
    // With no unit, 一小时二十 ends in the next smaller.
    unit = UNITS.find(([names]) => names.split('|').includes(name ?? ''))?.[1] ?? unit / 60;
    total += (count + (halfBefore || halfAfter ? 0.5 : 0)) * unit;
  }
  return total > 0 ? total : undefined;
}

export function chineseTime(spaced: string): SaidTime | undefined {
  const text = spaced.replaceAll(' ', '');
  const said: SaidTime = {};
  said.part = DAY_PART_PATTERNS.find(({ pattern }) => pattern.test(text))?.part;
  const days = new RegExp(DAYS).exec(text)?.[0] ?? '';
  const listed = daysNamed(days);
  const [date, month = '', dayOfMonth = ''] = new RegExp(`(${NUMBER})月(${NUMBER})[日号]`).exec(text) ?? [];
  const dateParts = [month, dayOfMonth].map(chineseNumber);
  // 五月三四号 is "the third or fourth of May".
  if (date && dateParts.includes(undefined)) return undefined;
  const [ofMonth, numeral = ''] = (date ? null : new RegExp(`(${NUMBER})[日号]`).exec(text.replace(days, ''))) ?? [];
  const [nth, year] = [chineseNumber(numeral), /\d{4}(?=年)/.exec(text)?.[0]];
  if (ofMonth && !(Number.isInteger(nth) && nth)) return undefined;
  if (nth && /每个?月/.test(text)) said.repeat = { day_of_month: nth };
  else if (text.includes('法定')) said.repeat = 'china_workdays';
  else if (/[这本]个?周末/.test(text)) said.day = 'sat';
  else if (/每|天天|工作日|周末/.test(text) || listed.length > 1) said.repeat = repeatOf(text, days);
  else if (date) said.day = [year ?? [], (dateParts as number[]).map(twoDigits)].flat().join('-');
  else if (nth) said.day = `${/下个?月/.test(text) ? 'next_month_' : ''}${twoDigits(nth)}`;
  else if (listed[0]) said.day = `${/下个?(周|星期|礼拜)/.test(text) ? 'next_week_' : ''}${listed[0]}`;
  else said.day = NAMED_DAYS.find(([pattern]) => pattern.test(text))?.[1];

  const rest = text
    .replace(days, '')
    .replace(date ?? ofMonth ?? '', '')
    .replace('一早', '');
  const [clock, hours = '', after = ''] = new RegExp(`(${NUMBER})[点时:](.*)`).exec(rest) ?? [];
  if (!clock) return said;
  const [, minutes = '0', unit] = new RegExp(`^(${NUMBER})?(刻|半)?`).exec(after) ?? [];
  const [hour, count] = [chineseNumber(hours), chineseNumber(minutes)];
  if (hour === undefined || count === undefined) return undefined;
  return {
    ...said,
    hour,
    minute: unit === '半' ? 30 : unit === '刻' ? count * 15 : count,
    isExact: hours.startsWith('0'),
  };
}

function daysNamed(text: string): Weekday[] {
  return [...text.replace(/\d/g, (digit) => DAY_NAMES[Number(digit) - 1] ?? '')]
    .map((name) => WEEKDAYS[Math.min(DAY_NAMES.indexOf(name), 6)])
    .filter((day) => day !== undefined);
}

function repeatOf(text: string, days: string): Weekday[] {
  const entries = days.match(new RegExp(`[${DAY_NAMES}1-7](?:[到至]${WEEK}?[${DAY_NAMES}])?`, 'g'));
  if (entries) return weekdaysIn(entries.map(daysNamed));
  return NAMED_REPEATS[text.includes('工作日') ? 'weekdays' : text.includes('周末') ? 'weekends' : 'daily'];
}

import { gregorianEaster } from 'date-easter';
import { Temporal } from 'temporal-polyfill';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { HolidayRule, LunarDate } from '../../../src/language/services-types.ts';
import { compact } from '../common/regions.ts';

/** The next date of a holiday that any language knows, with its name as that language writes it. */
export async function nextHoliday(
  wanted: string,
  today: Temporal.PlainDate,
): Promise<{ name: string; date: Temporal.PlainDate } | undefined> {
  const packs = Object.values(SERVICE_TEXT).map(({ calendar }) => calendar);
  const keyOf = (name: string): string =>
    compact(packs.reduce((bare, { holidayWords }) => bare.replace(holidayWords, ''), name));
  const found = packs
    .flatMap(({ holidays }) => Object.entries(holidays))
    .flatMap(([names, rule]) => names.split('|').map((name) => ({ name, first: names.split('|')[0] ?? name, rule })))
    .find(({ name }) => keyOf(name) === keyOf(wanted));
  if (!found) return undefined;
  // The end of one lunar year lies in the next solar one.
  const dates = await Promise.all([-1, 0, 1].map((years) => dateIn(today.year + years, found.rule)));
  const date = dates.find((each) => Temporal.PlainDate.compare(each, today) >= 0);
  return date && { name: found.first, date };
}

export async function lunarDateOf({ year, month, day }: Temporal.PlainDate): Promise<LunarDate> {
  const lunar = (await import('lunar-typescript')).Solar.fromYmd(year, month, day).getLunar();
  return {
    month: Math.abs(lunar.getMonth()),
    isLeapMonth: lunar.getMonth() < 0,
    day: lunar.getDay(),
    inChinese: `${lunar.getYearInGanZhi()}${lunar.getYearShengXiao()}年${lunar.getMonthInChinese()}月${lunar.getDayInChinese()}`,
  };
}

async function dateIn(year: number, rule: HolidayRule): Promise<Temporal.PlainDate> {
  if ('fromEaster' in rule) {
    const { month, day } = gregorianEaster(year);
    return Temporal.PlainDate.from({ year, month, day }).add({ days: rule.fromEaster });
  }
  if ('month' in rule) {
    const first = Temporal.PlainDate.from({ year, month: rule.month, day: rule.day });
    return first.add({ days: ((rule.weekday ?? first.dayOfWeek) - first.dayOfWeek + 7) % 7 });
  }
  const { Lunar, Solar } = await import('lunar-typescript');
  if ('lunar' in rule) {
    const [month, day] = rule.lunar;
    // Day 0 is the eve of that month.
    return Temporal.PlainDate.from(Lunar.fromYmd(year, month, 1).getSolar().toYmd()).add({ days: day - 1 });
  }
  // The table of a year begins with the winter before, whose solstice has the Chinese name.
  const terms = Solar.fromYmd(year, 6, 1).getLunar().getJieQiTable();
  return Temporal.PlainDate.from(String(terms[rule.solarTerm === '冬至' ? 'DONG_ZHI' : rule.solarTerm]?.toYmd()));
}

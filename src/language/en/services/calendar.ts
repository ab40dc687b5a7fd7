import type { CalendarDate, DateAndTime, HolidayRule, LunarDate } from '../../services-types.ts';
import { clock, date } from './schedule.ts';

const NEAR_DAYS = ['Yesterday was', 'Today is', 'Tomorrow is'];

export const calendar = {
  now: (at: DateAndTime): string => `It is ${clock(at)} on ${date(at)}.`,
  nowIn: (at: DateAndTime, place: string | undefined): string =>
    `${place ? `In ${place}` : 'Here'} it is ${clock(at)} on ${date(at)}.`,
  gap: (duration: string, isAhead: boolean, origin: string | undefined): string =>
    ` That is ${duration} ${isAhead ? 'ahead of' : 'behind'} ${origin || 'here'}.`,
  converted: (
    time: string,
    origin: string | undefined,
    there: DateAndTime,
    place: string | undefined,
    isOtherDay: boolean,
  ): string =>
    `${time} ${origin ? `in ${origin}` : 'here'} is ${clock(there)}${isOtherDay ? ` on ${date(there)}` : ''} ${place ? `in ${place}` : 'here'}.`,
  date(day: CalendarDate, ahead: number, holiday: string | undefined): string {
    const opening = holiday ? `${holiday} is on` : (NEAR_DAYS[ahead + 1] ?? 'That is');
    return `${opening} ${date(day)}, ${day.year}${ahead > 1 ? `, in ${ahead} days` : ''}.`;
  },
  lunar: (day: CalendarDate, { month, isLeapMonth, day: nth }: LunarDate): string =>
    `${date(day)} is day ${nth} of ${isLeapMonth ? 'leap ' : ''}month ${month} in the Chinese calendar.`,
  noHoliday: (name: string): string => `I do not know when ${name} is.`,
  /** Matches the words around a holiday's name that make no difference. */
  holidayWords: /^(the|next) | (this|next) year$| day\b/gi,
  /** By their names, with "|" between. A holiday whose date differs between countries says whose it is. */
  holidays: {
    "New Year's Day|new year": { month: 1, day: 1 },
    "Valentine's Day|valentine": { month: 2, day: 14 },
    "St Patrick's Day|saint patrick's day": { month: 3, day: 17 },
    "April Fools' Day": { month: 4, day: 1 },
    'Good Friday': { fromEaster: -2 },
    'Easter|easter sunday': { fromEaster: 0 },
    'Easter Monday': { fromEaster: 1 },
    'Mothering Sunday': { fromEaster: -21 },
    "Mother's Day in the US|mother's day": { month: 5, day: 8, weekday: 7 },
    'Memorial Day': { month: 5, day: 25, weekday: 1 },
    "Father's Day in the US and the UK|father's day": { month: 6, day: 15, weekday: 7 },
    'Independence Day in the US|independence day': { month: 7, day: 4 },
    'Labor Day in the US|labor day': { month: 9, day: 1, weekday: 1 },
    Halloween: { month: 10, day: 31 },
    'Thanksgiving in the US|thanksgiving': { month: 11, day: 22, weekday: 4 },
    'Christmas Eve': { month: 12, day: 24 },
    'Christmas|xmas': { month: 12, day: 25 },
    'Boxing Day': { month: 12, day: 26 },
    "New Year's Eve": { month: 12, day: 31 },
    'Chinese New Year|lunar new year|spring festival': { lunar: [1, 1] },
    'The Mid-Autumn Festival': { lunar: [8, 15] },
  } as Record<string, HolidayRule>,
  /** Matches the words around a zone's name that make no difference. */
  zoneWords: /( standard| daylight)? time( ?zone)?$/i,
  /** Everyday names of time zones, and of places that the list of cities lacks. */
  zones: {
    UTC: ['UTC', 'GMT', 'greenwich', 'greenwich mean'],
    'America/New_York': ['eastern', 'EST', 'EDT', 'east coast', 'NYC', 'new york city', 'washington dc'],
    'America/Chicago': ['central', 'CST', 'CDT'],
    'America/Denver': ['mountain', 'MST', 'MDT'],
    'America/Los_Angeles': ['pacific', 'PST', 'PDT', 'west coast', 'LA'],
    'Europe/London': ['england', 'scotland', 'wales', 'BST'],
    'Europe/Paris': ['central european', 'CET'],
    'Asia/Kolkata': ['IST', 'indian'],
  } as Record<string, string[]>,
};

import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { nextDateOf, timeInput, timesOf } from '../common/days.ts';
import type { OpenMeteo } from '../common/open-meteo.ts';
import { optionalWords, type Tool, tool } from '../common/service.ts';
import { nowFor } from './clock.ts';
import { lunarDateOf, nextHoliday } from './holidays.ts';
import { secondsAhead, zoneOf } from './zones.ts';

const input = {
  place: optionalWords('A town, a country or a time zone'),
  ...timeInput,
  origin: optionalWords('Where `time` is, to convert it. By default, here'),
  holiday: optionalWords('Tell when this is'),
  lunar: z.boolean().optional().describe('In the Chinese calendar'),
};
type Wanted = z.output<z.ZodObject<typeof input>>;

export const CALENDAR_TOOLS: Tool<{ meteo: OpenMeteo }>[] = [
  tool('get_time', {
    description: "Tell the time and the date, here or in another place, or a day's or a holiday's date.",
    input,
    effect: 'none',
    isPlainCommand: true,
    isWholeWith: () => true,
    changeable: ['day', 'place'],
    run(args, caller, { meteo }): CallToolResult | Promise<CallToolResult> {
      if (args.place || args.origin) return tellTimeElsewhere(args, caller, meteo);
      if (args.holiday || args.lunar || (args.day && args.day !== 'today')) return tellDate(args, caller);
      return textResult(SERVICE_TEXT[caller.language].calendar.now(nowFor(caller)));
    },
  }),
];

async function tellDate({ day, holiday, lunar }: Wanted, caller: Caller): Promise<CallToolResult> {
  const [{ calendar: say, schedule }, today] = [SERVICE_TEXT[caller.language], nowFor(caller).toPlainDate()];
  const found = holiday ? await nextHoliday(holiday, today) : undefined;
  if (holiday && !found) return notFound(say.noHoliday(holiday));
  const date = found?.date ?? nextDateOf(day || 'today', today);
  if (!date) return errorResult(schedule.noDate);
  if (lunar && !found) return textResult(say.lunar(date, await lunarDateOf(date)));
  return textResult(say.date(date, today.until(date).days, found?.name));
}

async function tellTimeElsewhere(
  { place, origin, time, am_or_pm }: Wanted,
  caller: Caller,
  meteo: OpenMeteo,
): Promise<CallToolResult> {
  const [{ calendar: say, schedule, weather }, now] = [SERVICE_TEXT[caller.language], nowFor(caller)];
  const [to, from] = await Promise.all([place, origin].map((name) => (name ? zoneOf(name, meteo) : now.timeZoneId)));
  if (!to || !from) return notFound(weather.noPlace((to ? origin : place) ?? ''));
  const start = now.withTimeZone(from);
  const asked = time ? start.withPlainTime(timesOf({ time, am_or_pm })[0]) : start;
  const there = asked.withTimeZone(to);
  if (time)
    return textResult(say.converted(schedule.clock(asked), origin, there, place, there.dayOfWeek !== asked.dayOfWeek));
  const ahead = secondsAhead(to, start);
  const gap = ahead === 0 ? '' : say.gap(schedule.duration(Math.abs(ahead)), ahead > 0, origin);
  return textResult(say.nowIn(there, place) + gap);
}

import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import { messageOf } from '../../../src/base/errors.ts';
import type { JsonObject } from '../../../src/base/json.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { Language } from '../../../src/language/languages.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { twoDigits } from '../../../src/language/rules-quantities.ts';
import { errorResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import type { Db } from '../../db/schema.ts';
import { datesOf, dayName, isPeriod, nextDateOf, timeInput, timesOf } from '../common/days.ts';
import { asking } from '../common/dialogue.ts';
import { type Forecast, type ForecastOptions, OpenMeteo, type Place } from '../common/open-meteo.ts';
import { optionalWords, type Service, tool } from '../common/service.ts';
import { bandOf } from './conditions.ts';
import { Report } from './report.ts';

/** The data's licences ask for this credit. */
const CREDIT = 'Weather data by Open-Meteo.com (CC BY 4.0), with air quality from CAMS and places from GeoNames';
const [WEEK, MAX_DAYS] = [7, 16];

const place = optionalWords('A town, or "town, region". Leave it out for home');
const unit = z.enum(['celsius', 'fahrenheit']).optional().describe("By default, the place's own");
const weatherInput = {
  place,
  ...timeInput,
  about: z.enum(['rain', 'snow', 'wind', 'humidity']).optional().describe('What the user asks about'),
  unit,
};

/** `sun` asks for sunrise and sunset. `day` may also be `weekend`, or `week` for the next seven days. */
type Wanted = z.output<z.ZodObject<typeof weatherInput>> & { sun?: boolean };

interface Weather {
  db: Db;
  meteo: OpenMeteo;
  log: Logger;
}

export const weatherService: Service<Weather> = {
  id: 'weather',
  name: 'linx-weather',
  description: `The weather by the hour and by the day, sunrise and sunset, and the air. ${CREDIT}`,
  help: (text) => text.weather.help,
  setUp: ({ db, outbound, settings, log }) => ({ db, meteo: new OpenMeteo(outbound, settings), log }),
  tools: [
    tool('get_weather', {
      description: 'Tell the weather now, or on a day or at an hour of the next two weeks.',
      input: weatherInput,
      effect: 'none',
      isAlwaysShown: true,
      changeable: ['moment', 'place'],
      run: tellWeather,
    }),
    tool('get_forecast', {
      description: 'Tell the weather for the next seven days, the weekend or next week.',
      input: { place, period: z.enum(['weekend', 'next_week']).optional(), day: dayName, unit },
      effect: 'none',
      changeable: ['day', 'place'],
      run: ({ period, day, ...args }, caller, weather) =>
        tellWeather({ ...args, day: day ?? period ?? 'week' }, caller, weather),
    }),
    tool('get_sun_times', {
      description: 'Tell when the sun rises and sets.',
      input: { place, day: dayName },
      effect: 'none',
      changeable: ['day', 'place'],
      run: (args, caller, weather) => tellWeather({ ...args, sun: true }, caller, weather),
    }),
    tool('get_air_quality', {
      description: 'Tell how clean the air is now.',
      input: { place },
      effect: 'none',
      changeable: ['place'],
      run: (args, caller, weather) =>
        atPlace(weather, args.place, caller, async (found) => {
          const { us_aqi, pm2_5 } = await weather.meteo.air(found);
          const text =
            us_aqi === null
              ? ''
              : SERVICE_TEXT[caller.language].weather.air(
                  found.name,
                  bandOf(us_aqi, caller.language),
                  Math.round(us_aqi),
                );
          return answer([text], { place: found.name, us_aqi, pm2_5 }, caller.language);
        }),
    }),
  ],
};

/** Finds the wanted place, or else the agent's home, and answers with what `tell` says of it. */
async function atPlace(
  { db, meteo, log }: Weather,
  wanted: string | undefined,
  { agentId, language }: Caller,
  tell: (found: Place) => Promise<CallToolResult>,
): Promise<CallToolResult> {
  const say = SERVICE_TEXT[language].weather;
  const name =
    wanted || (await db.selectFrom('agents').select('home').where('id', '=', agentId).executeTakeFirst())?.home;
  if (!name) return asking(errorResult(say.noHome), { slots: ['place'] });
  try {
    const found = await meteo.find(name);
    return found ? await tell(found) : notFound(say.noPlace(name));
  } catch (error) {
    log.warn(`The weather could not be fetched: ${messageOf(error)}`);
    return errorResult(say.failed);
  }
}

function tellWeather(wanted: Wanted, caller: Caller, weather: Weather): Promise<CallToolResult> {
  const { day, time, about, sun } = wanted;
  return atPlace(weather, wanted.place, caller, async (found) => {
    const options: ForecastOptions = {
      unit: wanted.unit ?? (found.country_code === 'US' ? 'fahrenheit' : 'celsius'),
      days: /\d|next|month/.test(day ?? '') ? MAX_DAYS : WEEK,
      extras: sun ? ['sun'] : about === 'wind' || about === 'humidity' ? [about] : [],
      byHour: Boolean(time),
    };
    const forecast = await weather.meteo.forecast(found, options);
    const report = new Report(forecast, found.name, options.unit, caller.language);
    const days = daysOf(day || 'today', forecast);
    const hour = time ? hourOf({ ...wanted, time }, days[0], forecast) : undefined;
    if (days.length === 0 || hour === -1) return errorResult(SERVICE_TEXT[caller.language].weather.tooFar);
    const isToday = days.join() === '0' && hour === undefined && !sun;
    const sentences = [
      isToday ? report.now() : '',
      ...(hour === undefined
        ? days.map((ahead) => (sun ? report.sun(ahead) : report.day(ahead)))
        : [report.hour(hour)]),
    ];
    const hasVerdict = (about === 'rain' || about === 'snow') && sentences.some(Boolean);
    const data = { place: found.name, ...(isToday && { current: forecast.current }), daily: forecast.daily };
    return answer([hasVerdict ? report.verdict(about, days, hour) : '', ...sentences], data, caller.language);
  });
}

/** The indexes of the wanted days. They are counted in the place's own time zone. */
function daysOf(day: string, { daily }: Forecast): number[] {
  const today = Temporal.PlainDate.from(daily.time[0] ?? '');
  const week = daily.time.slice(0, WEEK);
  const isWeekend = (date: string, ahead: number): boolean =>
    Temporal.PlainDate.from(date).dayOfWeek > 5 && today.dayOfWeek + ahead <= WEEK;
  const dates =
    day === 'week' || day === 'weekend'
      ? week.filter((date, ahead) => day === 'week' || isWeekend(date, ahead))
      : (isPeriod(day) ? datesOf(day, today) : [nextDateOf(day, today)]).map(String);
  return dates
    .map((date) => daily.time.indexOf(date))
    .filter((ahead) => ahead >= 0)
    .slice(0, WEEK);
}

/** The index of the wanted hour, or -1. With no day it is the next such hour, and "at five" on a day is in the daytime. */
function hourOf(
  wanted: Wanted & { time: string },
  ahead: number | undefined,
  { daily, hourly, current }: Forecast,
): number {
  const isLater = (ahead ?? 0) > 0;
  const hours = timesOf(wanted)
    .map(({ hour }) => hour)
    .filter((hour) => !wanted.am_or_pm || !isLater || (hour >= 7 && hour < 19));
  const dates = wanted.day ? [daily.time[ahead ?? -1]] : daily.time.slice(0, 2);
  const candidates = dates.flatMap((date) => hours.map((hour) => `${date}T${twoDigits(hour)}`));
  const chosen = candidates.find((each) => each >= (current.time ?? '').slice(0, each.length)) ?? candidates.at(-1);
  return hourly?.time.findIndex((each) => each.startsWith(String(chosen))) ?? -1;
}

function answer(sentences: string[], data: JsonObject, language: Language): CallToolResult {
  const text = SERVICE_TEXT[language].weather.join(sentences.filter(Boolean));
  if (!text) throw new Error('it has no values for that place');
  return textResult(text, { ...data, credit: CREDIT });
}

import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { Temporal } from 'temporal-polyfill';
import { z } from 'zod';
import { messageOf } from '../../../src/base/errors.ts';
import type { JsonObject } from '../../../src/base/json.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { Language } from '../../../src/language/languages.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import type { Db } from '../../db/schema.ts';
import { datesOf, dayName } from '../common/days.ts';
import { optionalWords, type Service, tool } from '../common/service.ts';
import { bandOf, skyOf } from './conditions.ts';
import { type Forecast, OpenMeteo, type Place } from './open-meteo.ts';

/** The data's licences ask for this credit. */
const CREDIT = 'Weather data by Open-Meteo.com (CC BY 4.0), with air quality from CAMS and places from GeoNames';

const place = optionalWords('A town, or "town, region". Leave it out for home');
const unit = z.enum(['celsius', 'fahrenheit']).optional().describe("By default, the place's own");

interface Weather {
  db: Db;
  meteo: OpenMeteo;
  log: Logger;
}

export const weatherService: Service<Weather> = {
  id: 'weather',
  name: 'linx-weather',
  description: `The weather now and for seven days, and the air. ${CREDIT}`,
  help: (text) => text.weather.help,
  setUp: ({ db, outbound, settings, log }) => ({ db, meteo: new OpenMeteo(outbound, settings), log }),
  tools: [
    tool('get_weather', {
      description: 'Tell the weather now, or on one of the next seven days.',
      input: { place, day: dayName, unit },
      effect: 'none',
      run: (args, caller, weather) =>
        atPlace(weather, args.place, caller, async (found) =>
          oneDay(await forecastFor(weather.meteo, found, args.unit), found, args.day, caller.language),
        ),
    }),
    tool('get_forecast', {
      description: 'Tell the weather for the next seven days.',
      input: { place, unit },
      effect: 'none',
      run: (args, caller, weather) =>
        atPlace(weather, args.place, caller, async (found) => {
          const forecast = await forecastFor(weather.meteo, found, args.unit);
          const days = forecast.daily.time.map((_, ahead) =>
            dayText(forecast, ahead, caller.language, ahead === 0 ? found : undefined),
          );
          return report(days, { place: found.name, daily: forecast.daily }, caller.language);
        }),
    }),
    tool('get_air_quality', {
      description: 'Tell how clean the air is now.',
      input: { place },
      effect: 'none',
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
          return report([text], { place: found.name, us_aqi, pm2_5 }, caller.language);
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
  if (!name) return errorResult(say.noHome);
  try {
    const found = await meteo.find(name);
    return found ? await tell(found) : notFound(say.noPlace(name));
  } catch (error) {
    log.warn(`The weather could not be fetched: ${messageOf(error)}`);
    return errorResult(say.failed);
  }
}

function forecastFor(meteo: OpenMeteo, found: Place, asked: z.output<typeof unit>): Promise<Forecast> {
  return meteo.forecast(found, asked ?? (found.country_code === 'US' ? 'fahrenheit' : 'celsius'));
}

/** Days are counted in the place's own time zone. */
function oneDay(forecast: Forecast, found: Place, day: string | undefined, language: Language): CallToolResult {
  const say = SERVICE_TEXT[language].weather;
  const { current, daily } = forecast;
  const dates = datesOf(day || 'today', Temporal.PlainDate.from(daily.time[0] ?? '')).map(String);
  const ahead = daily.time.findIndex((date) => dates.includes(date));
  if (ahead < 0) return errorResult(say.tooFar);
  if (ahead > 0) return report([dayText(forecast, ahead, language, found)], { place: found.name, daily }, language);
  const degrees = current.temperature_2m === null ? undefined : say.degrees(Math.round(current.temperature_2m));
  const now = sentence(say.in(say.now, found.name), [skyOf(current.weather_code, language), degrees], language);
  return report([now, dayText(forecast, 0, language)], { place: found.name, current, daily }, language);
}

function dayText({ daily }: Forecast, ahead: number, language: Language, named?: Place): string {
  const say = SERVICE_TEXT[language].weather;
  const day = say.day(ahead, Temporal.PlainDate.from(daily.time[ahead] ?? ''));
  const [low, high, wet] = [
    daily.temperature_2m_min,
    daily.temperature_2m_max,
    daily.precipitation_probability_max,
  ].map((values) => values[ahead] ?? undefined);
  const range = low === undefined || high === undefined ? undefined : say.range(Math.round(low), Math.round(high));
  return sentence(
    named ? say.in(day, named.name) : day,
    [skyOf(daily.weather_code[ahead], language), range, wet ? say.precipitation(wet) : undefined],
    language,
  );
}

function sentence(about: string, facts: (string | undefined)[], language: Language): string {
  const known = facts.filter((fact) => fact !== undefined);
  return known.length > 0 ? SERVICE_TEXT[language].weather.report(about, known) : '';
}

function report(sentences: string[], data: JsonObject, language: Language): CallToolResult {
  const text = SERVICE_TEXT[language].weather.join(sentences.filter(Boolean));
  if (!text) throw new Error('it has no values for that place');
  return textResult(text, { ...data, credit: CREDIT });
}

import { z } from 'zod';
import { describeIssues } from '../../../src/base/errors.ts';
import { isObject, parseJson } from '../../../src/base/json.ts';
import { shorten } from '../../../src/base/text.ts';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { PlatformSettings } from '../../base/settings.ts';
import type { Outbound } from '../../http/outbound.ts';
import { readingsOf, within } from './regions.ts';

const REQUEST_MS = 10_000;

/** Open-Meteo gives null for any value that its models lack. */
const value = z.number().nullable().catch(null);
/** Open-Meteo leaves out fields that are empty or 0. */
const place = z.object({
  name: z.string(),
  latitude: z.number().default(0),
  longitude: z.number().default(0),
  population: z.number().default(0),
  country_code: z.string().default(''),
  country: z.string().default(''),
  admin1: z.string().default(''),
  admin2: z.string().default(''),
  timezone: z.string().default(''),
});
const places = z.object({ results: z.array(place).default([]) });
const localTime = z.iso.datetime({ local: true });
const hourly = z.object({
  time: z.array(localTime),
  temperature_2m: z.array(value),
  weather_code: z.array(value),
  precipitation_probability: z.array(value),
});
/** Times and dates are the place's own. */
const forecast = z.object({
  current: z.object({
    time: localTime.optional(),
    temperature_2m: value,
    weather_code: value,
    wind_speed_10m: value.optional(),
    relative_humidity_2m: value.optional(),
  }),
  hourly: hourly.optional(),
  daily: z.object({
    time: z.array(z.iso.date()).min(1),
    weather_code: z.array(value),
    temperature_2m_max: z.array(value),
    temperature_2m_min: z.array(value),
    precipitation_probability_max: z.array(value),
    wind_speed_10m_max: z.array(value).optional(),
    relative_humidity_2m_mean: z.array(value).optional(),
    sunrise: z.array(localTime.nullable().catch(null)).optional(),
    sunset: z.array(localTime.nullable().catch(null)).optional(),
  }),
});
const DAILY = ['weather_code', 'temperature_2m_max', 'temperature_2m_min', 'precipitation_probability_max'];
/** The variables that are fetched only when they are asked about. */
const EXTRAS = {
  wind: { current: ['wind_speed_10m'], daily: ['wind_speed_10m_max'] },
  humidity: { current: ['relative_humidity_2m'], daily: ['relative_humidity_2m_mean'] },
  sun: { current: [], daily: ['sunrise', 'sunset'] },
};
const air = z.object({ current: z.object({ us_aqi: value, pm2_5: value }) });

export type Place = z.output<typeof place>;
export type Forecast = z.output<typeof forecast>;
export type Air = z.output<typeof air>['current'];

export interface ForecastOptions {
  unit: 'celsius' | 'fahrenheit';
  /** Up to 16. */
  days: number;
  extras: (keyof typeof EXTRAS)[];
  byHour: boolean;
}

/** Open-Meteo's geocoding, forecast and air quality APIs. */
export class OpenMeteo {
  readonly #outbound: Outbound;
  readonly #urls: Record<'search' | 'forecast' | 'air', string>;

  constructor(outbound: Outbound, { weatherUrl, geocodingUrl }: PlatformSettings) {
    this.#outbound = outbound;
    this.#urls = {
      search: `${geocodingUrl ?? weatherUrl ?? 'https://geocoding-api.open-meteo.com'}/v1/search`,
      forecast: `${weatherUrl ?? 'https://api.open-meteo.com'}/v1/forecast`,
      air: `${weatherUrl ?? 'https://air-quality-api.open-meteo.com'}/v1/air-quality`,
    };
  }

  /** Finds a place by a name such as "Paris", "Paris, Texas", "Austin TX" or 浙江杭州. */
  async find(wanted: string): Promise<Place | undefined> {
    for (const { name, region } of readingsOf(wanted)) {
      const [found] = await within(region, await this.#search(name));
      if (found) return found;
    }
    return undefined;
  }

  forecast(at: Place, { unit, days, extras, byHour }: ForecastOptions): Promise<Forecast> {
    return this.#get('forecast', forecast, {
      ...coordinatesOf(at),
      current: ['temperature_2m', 'weather_code', ...extras.flatMap((extra) => EXTRAS[extra].current)].join(),
      daily: [...DAILY, ...extras.flatMap((extra) => EXTRAS[extra].daily)].join(),
      ...(byHour && { hourly: hourly.omit({ time: true }).keyof().options.join() }),
      forecast_days: String(days),
      temperature_unit: unit,
      ...(unit === 'fahrenheit' && { wind_speed_unit: 'mph' }),
    });
  }

  async air(at: Place): Promise<Air> {
    return (await this.#get('air', air, { ...coordinatesOf(at), current: air.shape.current.keyof().options.join() }))
      .current;
  }

  /** The towns of this name, likeliest first. Open-Meteo searches the names of one language at a time. */
  async #search(name: string): Promise<Place[]> {
    const spellingsIn = (language: Language): string[] => SERVICE_TEXT[language].weather.placeSpellings(name);
    const own = LANGUAGES.find((each) => spellingsIn(each).length > 0);
    const [language, names] = own ? [own, spellingsIn(own)] : ['en', [name]];
    const answers = await Promise.all(
      names.map((each) => this.#get('search', places, { name: each, language, count: '20' })),
    );
    const found = answers.flatMap(({ results }) => results);
    return names.length > 1 ? found.sort((a, b) => b.population - a.population) : found;
  }

  async #get<Data>(
    api: 'search' | 'forecast' | 'air',
    schema: z.ZodType<Data>,
    query: Record<string, string>,
  ): Promise<Data> {
    const url = `${this.#urls[api]}?${new URLSearchParams(query)}`;
    const response = await this.#outbound.fetch(url, { signal: AbortSignal.timeout(REQUEST_MS) }, true);
    const body = parseJson(await response.text());
    if (!response.ok)
      throw new Error(`HTTP ${response.status} ${isObject(body) ? shorten(String(body.reason), 200) : ''}`);
    const parsed = schema.safeParse(body);
    if (parsed.error) throw new Error(`its answer is not Open-Meteo's: ${describeIssues(parsed.error)}`);
    return parsed.data;
  }
}

function coordinatesOf({ latitude, longitude }: Place): Record<string, string> {
  return { latitude: String(latitude), longitude: String(longitude), timezone: 'auto' };
}

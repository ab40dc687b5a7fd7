import { z } from 'zod';
import { describeIssues } from '../../../src/base/errors.ts';
import { isObject, parseJson } from '../../../src/base/json.ts';
import { shorten } from '../../../src/base/text.ts';
import { mentions } from '../../../src/language/fold.ts';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { PlatformSettings } from '../../base/settings.ts';
import type { Outbound } from '../../http/outbound.ts';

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
});
const places = z.object({ results: z.array(place).default([]) });
const forecast = z.object({
  current: z.object({ temperature_2m: value, weather_code: value }),
  daily: z.object({
    time: z.array(z.iso.date()).min(1),
    weather_code: z.array(value),
    temperature_2m_max: z.array(value),
    temperature_2m_min: z.array(value),
    precipitation_probability_max: z.array(value),
  }),
});
const air = z.object({ current: z.object({ us_aqi: value, pm2_5: value }) });

export type Place = z.output<typeof place>;
export type Forecast = z.output<typeof forecast>;
export type Air = z.output<typeof air>['current'];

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

  /** Finds a place by a name such as "Paris", "Paris, Texas" or 北京. */
  async find(wanted: string): Promise<Place | undefined> {
    const [name = '', region = ''] = wanted.split(/\s*[,，]\s*/);
    // Open-Meteo searches the names of one language at a time.
    const spellingsIn = (language: Language): string[] => SERVICE_TEXT[language].weather.placeSpellings(name);
    const own = LANGUAGES.find((each) => spellingsIn(each).length > 0);
    const [language, names] = own ? [own, spellingsIn(own)] : ['en', [name]];
    const answers = await Promise.all(
      names.map((each) => this.#get('search', places, { name: each, language, count: '20' })),
    );
    const found = answers
      .flatMap(({ results }) => results)
      .filter(
        (each) => !region || [each.admin1, each.country, each.country_code].some((area) => mentions(area, region)),
      );
    return names.length > 1 ? found.sort((a, b) => b.population - a.population)[0] : found[0];
  }

  forecast(at: Place, unit: 'celsius' | 'fahrenheit'): Promise<Forecast> {
    return this.#get('forecast', forecast, {
      ...coordinatesOf(at),
      current: forecast.shape.current.keyof().options.join(),
      daily: forecast.shape.daily.omit({ time: true }).keyof().options.join(),
      forecast_days: '7',
      temperature_unit: unit,
    });
  }

  async air(at: Place): Promise<Air> {
    return (await this.#get('air', air, { ...coordinatesOf(at), current: air.shape.current.keyof().options.join() }))
      .current;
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

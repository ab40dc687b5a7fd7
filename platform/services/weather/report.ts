import { Temporal } from 'temporal-polyfill';
import type { ServiceText } from '../../../src/language/en/services/index.ts';
import type { Language } from '../../../src/language/languages.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import type { Forecast, ForecastOptions } from '../common/open-meteo.ts';
import { isFalling, skyOf } from './conditions.ts';

/** From this chance on, in percent, rain counts as likely whatever the sky is called. */
const LIKELY = 50;

/** Puts one forecast into sentences. A day or an hour is given by its index. The first sentence names the place. */
export class Report {
  readonly #forecast: Forecast;
  readonly #language: Language;
  readonly #say: ServiceText['weather'];
  readonly #unit: ForecastOptions['unit'];
  #place: string | undefined;

  constructor(forecast: Forecast, place: string, unit: ForecastOptions['unit'], language: Language) {
    this.#forecast = forecast;
    this.#place = place;
    this.#unit = unit;
    this.#language = language;
    this.#say = SERVICE_TEXT[language].weather;
  }

  now(): string {
    const { weather_code, temperature_2m, wind_speed_10m, relative_humidity_2m } = this.#forecast.current;
    return this.#sentence(this.#say.now, [
      skyOf(weather_code, this.#language),
      told(temperature_2m, this.#say.degrees),
      ...this.#extras(wind_speed_10m, relative_humidity_2m),
    ]);
  }

  day(ahead: number): string {
    const { daily } = this.#forecast;
    const low = daily.temperature_2m_min[ahead];
    return this.#sentence(this.#dayName(ahead), [
      skyOf(daily.weather_code[ahead], this.#language),
      told(daily.temperature_2m_max[ahead], (high) => told(low, (from) => this.#say.range(from, high))),
      told(daily.precipitation_probability_max[ahead] || null, this.#say.precipitation),
      ...this.#extras(daily.wind_speed_10m_max?.[ahead], daily.relative_humidity_2m_mean?.[ahead]),
    ]);
  }

  hour(index: number): string {
    const { hourly, daily } = this.#forecast;
    const at = Temporal.PlainDateTime.from(hourly?.time[index] ?? '');
    const day = this.#dayName(daily.time.indexOf(at.toPlainDate().toString()));
    return this.#sentence(this.#say.at(day, SERVICE_TEXT[this.#language].schedule.clock(at)), [
      skyOf(hourly?.weather_code[index], this.#language),
      told(hourly?.temperature_2m[index], this.#say.degrees),
      told(hourly?.precipitation_probability[index] || null, this.#say.precipitation),
    ]);
  }

  sun(ahead: number): string {
    const { sunrise, sunset } = this.#forecast.daily;
    const { clock } = SERVICE_TEXT[this.#language].schedule;
    const [rise, set] = [sunrise?.[ahead], sunset?.[ahead]].map(
      (time) => time && clock(Temporal.PlainDateTime.from(time)),
    );
    return this.#sentence(
      this.#dayName(ahead),
      rise && set && rise !== set ? [this.#say.sun(rise, set)] : [this.#say.noSunset],
    );
  }

  /** Whether rain or snow is expected on one of these days, or else in that hour. */
  verdict(what: 'rain' | 'snow', days: number[], hour?: number): string {
    const { daily, hourly } = this.#forecast;
    const periods =
      hour === undefined
        ? days.map((ahead) => [daily.weather_code[ahead], daily.precipitation_probability_max[ahead]])
        : [[hourly?.weather_code[hour], hourly?.precipitation_probability[hour]]];
    const isExpected = periods.some(
      ([code, chance]) =>
        isFalling(what, code) || (what === 'rain' && !isFalling('snow', code) && (chance ?? 0) >= LIKELY),
    );
    return this.#say.expected[what][Number(isExpected)] ?? '';
  }

  #extras(wind: number | null | undefined, humidity: number | null | undefined): (string | undefined)[] {
    return [
      told(wind, (speed) => this.#say.wind(speed, this.#unit === 'fahrenheit')),
      told(humidity, this.#say.humidity),
    ];
  }

  #dayName(ahead: number): string {
    return this.#say.day(ahead, Temporal.PlainDate.from(this.#forecast.daily.time[ahead] ?? ''));
  }

  #sentence(when: string, facts: (string | undefined)[]): string {
    const known = facts.filter((fact) => fact !== undefined);
    if (known.length === 0) return '';
    const about = this.#place === undefined ? when : this.#say.in(when, this.#place);
    this.#place = undefined;
    return this.#say.report(about, known);
  }
}

function told(value: number | null | undefined, words: (rounded: number) => string | undefined): string | undefined {
  return value === null || value === undefined ? undefined : words(Math.round(value));
}

import { Temporal } from 'temporal-polyfill';
import { LANGUAGES } from '../../../src/language/languages.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { isTimeZone } from '../../../src/linx/alarms.ts';
import type { OpenMeteo } from '../common/open-meteo.ts';
import { type Areas, compact, readingsOf, within } from '../common/regions.ts';

interface City extends Areas {
  name: string;
  zone: string;
}

/** For each name of a city, a state or a country: its cities, the largest first. It is built on first use. */
let index: Promise<Map<string, City[]>> | undefined;

/** The time zone of a place, or of a zone's everyday name. Only a place that is not on the built-in list is looked up. */
export async function zoneOf(place: string, meteo: OpenMeteo): Promise<string | undefined> {
  const packs = Object.values(SERVICE_TEXT).map(({ calendar }) => calendar);
  const key = compact(packs.reduce((name, { zoneWords }) => name.replace(zoneWords, ''), place));
  const named = packs
    .flatMap(({ zones }) => Object.entries(zones))
    .find(([, names]) => names.some((name) => compact(name) === key));
  if (named) return named[0];
  index ??= buildIndex();
  for (const { name, region } of [{ name: key, region: '' }, ...readingsOf(place)]) {
    const [city] = await within(region, (await index).get(compact(name)) ?? []);
    if (city) return city.zone;
  }
  const zone = (await meteo.find(place).catch(() => undefined))?.timezone;
  return zone && isTimeZone(zone) ? zone : undefined;
}

/** By how many seconds the clocks of `zone` are ahead of `at`'s. */
export function secondsAhead(zone: string, at: Temporal.ZonedDateTime): number {
  return Temporal.Duration.from({ nanoseconds: at.withTimeZone(zone).offsetNanoseconds - at.offsetNanoseconds }).total(
    'seconds',
  );
}

async function buildIndex(): Promise<Map<string, City[]>> {
  const { cityMapping } = (await import('city-timezones')).default;
  const countryNames = LANGUAGES.map((language) => new Intl.DisplayNames(language, { type: 'region' }));
  const built = new Map<string, City[]>();
  const seenAreas = new Set<string>();
  const add = (name: string, city: City): void =>
    void built.set(compact(name), [...(built.get(compact(name)) ?? []), city]);
  for (const { city_ascii, province, country, iso2, timezone } of cityMapping.toSorted((a, b) => b.pop - a.pop)) {
    if (!timezone || !/^[A-Z]{2}$/.test(iso2)) continue;
    const city = { name: city_ascii, zone: timezone, admin1: province ?? '', country, country_code: iso2 };
    add(city_ascii.replace(/,.*/, ''), city);
    // A state or a country goes by its largest city.
    const isFirstOfCountry = !seenAreas.has(iso2);
    if (!seenAreas.has(`${iso2} ${province}`) && province) add(province, city);
    for (const area of [iso2, `${iso2} ${province}`]) seenAreas.add(area);
    if (!isFirstOfCountry) continue;
    const short = Object.values(SERVICE_TEXT).flatMap(({ weather }) => weather.countryNames[iso2] ?? []);
    for (const name of [country, ...short, ...countryNames.map((names) => names.of(iso2) ?? country)]) add(name, city);
  }
  return built;
}

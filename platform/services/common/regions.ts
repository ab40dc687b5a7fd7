import { tokensOf } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';

/** What is known of the areas around a town. */
export interface Areas {
  country_code: string;
  country: string;
  /** The state or province, and the county or city within it. */
  admin1: string;
  admin2?: string;
}

/** One way to read a place's name: as a town, and what was said of the areas around it. */
export interface PlaceReading {
  name: string;
  region: string;
}

const PACKS = Object.values(SERVICE_TEXT).map(({ weather }) => weather);
const MAX_REGION_WORDS = 3;
const MAX_READINGS = 7;

/** The whole name first. Speech has no commas, so then come the ways to cut a region off it. */
export function readingsOf(place: string): PlaceReading[] {
  const [name = '', ...regions] = place.split(/\s*[,，]\s*/);
  if (regions.length > 0) return [{ name, region: regions.join(' ') }];
  const [words, characters] = [name.split(/\s+/), [...name.replace(/\s/g, '')]];
  // Chinese puts the region first, and every name has at least two characters.
  const cuts = /^\p{Script=Han}{4}/u.test(characters.join(''))
    ? characters
        .slice(3)
        .map((_, at) => ({ name: characters.slice(at + 2).join(''), region: characters.slice(0, at + 2).join('') }))
    : words
        .slice(1, 1 + MAX_REGION_WORDS)
        .map((_, at) => ({ name: words.slice(0, -at - 1).join(' '), region: words.slice(-at - 1).join(' ') }));
  return [{ name, region: '' }, ...cuts].slice(0, MAX_READINGS);
}

/** The towns whose areas make up all of `region`, by their names or their abbreviations, in any order. */
export async function within<Town extends Areas>(region: string, towns: Town[]): Promise<Town[]> {
  if (!region || towns.length === 0) return towns;
  const { allCountries } = await import('country-region-data');
  return towns.filter(({ country_code, country, admin1, admin2 = '' }) => {
    const states = allCountries.find(([, code]) => code === country_code)?.[2] ?? [];
    const names = [country_code, country, admin1, admin2, states.find(([state]) => state === admin1)?.[1] ?? '']
      .concat(PACKS.flatMap(({ countryNames }) => countryNames[country_code] ?? []))
      .flatMap((name) => [name, ...PACKS.map(({ areaSuffix }) => name.replace(areaSuffix, ''))])
      .map(compact)
      .filter(Boolean);
    return isMadeOf(compact(region), [...new Set(names)]);
  });
}

export function compact(name: string): string {
  return tokensOf(name).join('');
}

function isMadeOf(text: string, names: string[]): boolean {
  if (PACKS.some(({ areaSuffix }) => text.replace(areaSuffix, '') === '')) return true;
  return names.some((name) => {
    const others = names.filter((other) => other !== name);
    const rest = text.startsWith(name) ? text.slice(name.length) : undefined;
    // 浙江省 is said of an area that is known as 浙江.
    return rest !== undefined && (isMadeOf(rest, others) || (/^[省市]/.test(rest) && isMadeOf(rest.slice(1), others)));
  });
}

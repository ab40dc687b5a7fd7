import type { CalendarDate } from '../../services-types.ts';

export const weather = {
  help: 'tell the weather ("will it rain tomorrow")',
  report: (about: string, facts: string[]): string => `${about}: ${facts.join(', ')}.`,
  join: (sentences: string[]): string => sentences.join(' '),
  in: (when: string, place: string): string => `${when} in ${place}`,
  now: 'Now',
  day: (ahead: number, date: CalendarDate): string =>
    ['Today', 'Tomorrow'][ahead] ??
    date.toLocaleString('en', { weekday: 'long', ...(ahead > 6 && { month: 'long', day: 'numeric' }) }),
  at: (day: string, clock: string): string => `${day} at ${clock}`,
  degrees: (degrees: number): string => `${degrees} degrees`,
  range: (low: number, high: number): string => `${low} to ${high} degrees`,
  precipitation: (percent: number): string => `${percent}% chance of precipitation`,
  wind: (speed: number, inMiles: boolean): string => `wind ${speed} ${inMiles ? 'miles' : 'kilometres'} an hour`,
  humidity: (percent: number): string => `${percent}% humidity`,
  sun: (rise: string, set: string): string => `sunrise at ${rise}, sunset at ${set}`,
  noSunset: 'the sun neither rises nor sets',
  /** The answer when it is not expected, and when it is. */
  expected: { rain: ['No rain is expected.', 'Rain is likely.'], snow: ['No snow is expected.', 'Snow is likely.'] },
  air: (place: string, band: string, aqi: number): string =>
    `The air in ${place} is ${band}, at ${aqi} on the US index.`,
  noHome: 'This agent has no home town, which its page in the console can set. For which place?',
  noPlace: (name: string): string => `I could not find a place called ${name}.`,
  tooFar: 'I can see only from today to two weeks ahead.',
  failed: 'Sorry, I cannot get the weather right now.',
  skies: {
    clear: 'clear',
    mostlyClear: 'mostly clear',
    partlyCloudy: 'partly cloudy',
    overcast: 'overcast',
    fog: 'fog',
    drizzle: 'drizzle',
    freezingRain: 'freezing rain',
    lightRain: 'light rain',
    rain: 'rain',
    heavyRain: 'heavy rain',
    lightSnow: 'light snow',
    snow: 'snow',
    heavySnow: 'heavy snow',
    showers: 'showers',
    heavyShowers: 'heavy showers',
    snowShowers: 'snow showers',
    thunderstorms: 'thunderstorms',
    thunderstormsWithHail: 'thunderstorms with hail',
  },
  airBands: {
    good: 'good',
    moderate: 'moderate',
    unhealthyForSensitivePeople: 'unhealthy for sensitive people',
    unhealthy: 'unhealthy',
    veryUnhealthy: 'very unhealthy',
    hazardous: 'hazardous',
  },
  /** Other names of countries, by their codes. */
  countryNames: {
    GB: ['UK', 'Britain', 'Great Britain'],
    US: ['US', 'USA', 'America', 'United States', 'United States of America'],
    AE: ['UAE'],
    NL: ['Holland'],
    KR: ['Korea'],
  } as Record<string, string[]>,
  /** Matches the end of an area's name that may be left unsaid. */
  areaSuffix: / ?\b(state|province|county)$/i,
  /**
   * The spellings under which to search for a place among this language's names, or none if `name` is in another
   * script. English needs none, as it is searched when no language gives any.
   */
  placeSpellings: (_name: string): string[] => [],
};

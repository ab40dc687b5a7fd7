import type { CalendarDate } from '../../services-types.ts';

export const weather = {
  help: 'tell the weather ("will it rain tomorrow")',
  report: (about: string, facts: string[]): string => `${about}: ${facts.join(', ')}.`,
  join: (sentences: string[]): string => sentences.join(' '),
  in: (when: string, place: string): string => `${when} in ${place}`,
  now: 'Now',
  day: (ahead: number, date: CalendarDate): string =>
    ['Today', 'Tomorrow'][ahead] ?? date.toLocaleString('en', { weekday: 'long' }),
  degrees: (degrees: number): string => `${degrees} degrees`,
  range: (low: number, high: number): string => `${low} to ${high} degrees`,
  precipitation: (percent: number): string => `${percent}% chance of precipitation`,
  air: (place: string, band: string, aqi: number): string =>
    `The air in ${place} is ${band}, at ${aqi} on the US index.`,
  noHome: 'Tell me which place, or give this agent a home.',
  noPlace: (name: string): string => `I could not find a place called ${name}.`,
  tooFar: 'I can see only seven days ahead.',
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
  /**
   * The spellings under which to search for a place among this language's names, or none if `name` is in another
   * script. English needs none, as it is searched when no language gives any.
   */
  placeSpellings: (_name: string): string[] => [],
};

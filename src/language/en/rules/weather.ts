import type { Rule } from '../../rules-types.ts';
import { DAY } from './time.ts';
import { ASK } from './words.ts';

const WEEK =
  '(?:(?:for |over |in )?(?:this|the|next|the next|the coming|the rest of the) (?:week(?:end)?(?: ahead)?|(?:few|couple of|\\w+) days))';
const HERE = '(?: outside| out| here| out there| right now| now| at the moment)?';

const PLACE =
  '(?:in|for|at|over in) (?<place>(?!the (?:morning|afternoon|evening)|this |next |the next |the coming |the week|to(?:day|morrow|night)|\\w+day\\b|the day after)[^ ]+(?: [^ ]+){0,3}?)';

/** A question with a place and a time after it, in either order. */
function whereAndWhen(question: string, time: string): string[] {
  return [`${question}${HERE}(?: ${time})?(?: ${PLACE}(?: ${time})?)?${HERE}`];
}

const WEATHER = [
  `(?:${ASK} )?(?:the |(?<day>today|tomorrow|\\w+day)'s )?(?:current )?(?:weather(?: forecast| report)?|temperature)(?: going to be| gonna be| be| looking| doing)?(?: like)?`,
  '(?:will it|is it going to|is it gonna|does it look like|is it supposed to) (?:rain|snow|be (?:hot|cold|warm|sunny|cloudy|windy|nice|rainy))',
  'is it (?:raining|snowing|hot|cold|warm|sunny|cloudy)|how (?:hot|cold|warm) (?:is it(?: going to be)?|will it (?:be|get))',
  "(?:do|will|should) i (?:need|take|bring|wear) (?:an? |my )?(?:umbrella|coat|jacket)|what's it like(?= out)|(?:any|what's the) chance of rain",
].join('|');
const FORECAST = `(?:${ASK} )?(?:the |a )?(?:(?:weekly|week's|extended|\\w+[ -]day|this week's) (?:weather )?(?:forecast|weather|outlook)|forecast)`;
const AIR = `(?:${ASK} |how (?:bad|good) is )?(?:the |today's )?(?:air quality(?: index)?|aqi|(?:air )?pollution(?: level)?|pm ?2\\.5(?: level)?)(?: like)?|(?:how's|how is) the air|is the air(?: quality)? (?:good|bad|ok|okay|clean|polluted|safe)`;

export const weather: Rule[] = [
  { tool: 'get_air_quality', says: whereAndWhen(`(?:${AIR})`, 'today') },
  { tool: 'get_forecast', says: whereAndWhen(`(?=.*\\b(?:week(?:end)?|days)\\b)(?:${WEATHER}|${FORECAST})`, WEEK) },
  { tool: 'get_forecast', says: whereAndWhen(`(?!.* (?:${DAY}))${FORECAST}`, WEEK) },
  { tool: 'get_weather', says: whereAndWhen(`(?:${WEATHER}|${FORECAST})`, `(?<day>${DAY})`) },
  { tool: 'get_weather', says: [`(?<place>[^ ]+(?: [^ ]+)?) weather(?: (?<day>${DAY}))?`], guess: true },
];

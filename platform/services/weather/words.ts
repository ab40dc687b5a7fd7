import type { Temporal } from 'temporal-polyfill';
import type { Language } from '../../../src/language/languages.ts';

/** WMO weather codes. */
const SKIES: [codes: number[], words: Record<Language, string>][] = [
  [[0], { en: 'clear', zh: '晴' }],
  [[1], { en: 'mostly clear', zh: '晴间多云' }],
  [[2], { en: 'partly cloudy', zh: '多云' }],
  [[3], { en: 'overcast', zh: '阴' }],
  [[45, 48], { en: 'fog', zh: '有雾' }],
  [[51, 53, 55], { en: 'drizzle', zh: '毛毛雨' }],
  [[56, 57, 66, 67], { en: 'freezing rain', zh: '冻雨' }],
  [[61], { en: 'light rain', zh: '小雨' }],
  [[63], { en: 'rain', zh: '中雨' }],
  [[65], { en: 'heavy rain', zh: '大雨' }],
  [[71, 77], { en: 'light snow', zh: '小雪' }],
  [[73], { en: 'snow', zh: '中雪' }],
  [[75], { en: 'heavy snow', zh: '大雪' }],
  [[80, 81], { en: 'showers', zh: '阵雨' }],
  [[82], { en: 'heavy showers', zh: '强阵雨' }],
  [[85, 86], { en: 'snow showers', zh: '阵雪' }],
  [[95], { en: 'thunderstorms', zh: '雷雨' }],
  [[96, 99], { en: 'thunderstorms with hail', zh: '雷雨伴有冰雹' }],
];

/** The upper ends of the US index's bands. */
const BANDS: [max: number, words: Record<Language, string>][] = [
  [50, { en: 'good', zh: '优' }],
  [100, { en: 'moderate', zh: '中等' }],
  [150, { en: 'unhealthy for sensitive people', zh: '对敏感人群不健康' }],
  [200, { en: 'unhealthy', zh: '不健康' }],
  [300, { en: 'very unhealthy', zh: '非常不健康' }],
  [Number.POSITIVE_INFINITY, { en: 'hazardous', zh: '有害' }],
];

export function skyOf(code: number | null | undefined, language: Language): string | undefined {
  return SKIES.find(([codes]) => codes.includes(code ?? -1))?.[1][language];
}

export function bandOf(aqi: number, language: Language): string {
  return BANDS.find(([max]) => aqi <= max)?.[1][language] ?? '';
}

const en = {
  report: (about: string, facts: string[]): string => `${about}: ${facts.join(', ')}.`,
  join: (sentences: string[]): string => sentences.join(' '),
  in: (when: string, place: string): string => `${when} in ${place}`,
  now: 'Now',
  day: (ahead: number, date: Temporal.PlainDate): string =>
    ['Today', 'Tomorrow'][ahead] ?? date.toLocaleString('en', { weekday: 'long' }),
  degrees: (degrees: number): string => `${degrees} degrees`,
  range: (low: number, high: number): string => `${low} to ${high} degrees`,
  wet: (percent: number): string => `${percent}% chance of precipitation`,
  air: (place: string, band: string, aqi: number): string =>
    `The air in ${place} is ${band}, at ${aqi} on the US index.`,
  noHome: 'Tell me which place, or give this agent a home.',
  noPlace: (name: string): string => `I could not find a place called ${name}.`,
  tooFar: 'I can see only seven days ahead.',
  failed: 'Sorry, I cannot get the weather right now.',
};

export const WEATHER_WORDS: Record<Language, typeof en> = {
  en,
  zh: {
    report: (about, facts) => `${about}${facts.join('，')}。`,
    join: (sentences) => sentences.join(''),
    in: (when, place) => `${place}${when}`,
    now: '现在',
    day: (ahead, date) => ['今天', '明天', '后天'][ahead] ?? date.toLocaleString('zh', { weekday: 'short' }),
    degrees: (degrees) => `${degrees}度`.replace('-', '零下'),
    range: (low, high) => `${low}到${high}度`.replaceAll('-', '零下'),
    wet: (percent) => `降水概率${percent}%`,
    air: (place, band, aqi) => `${place}的空气质量为${band}，美国标准指数${aqi}。`,
    noHome: '请告诉我哪个地方，或者给这个智能体设置所在城市。',
    noPlace: (name) => `没有找到“${name}”这个地方。`,
    tooFar: '我只能看到七天内的天气。',
    failed: '抱歉，现在查不到天气。',
  },
};

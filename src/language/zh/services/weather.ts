import type { ServiceText } from '../../en/services/index.ts';

export const weather: ServiceText['weather'] = {
  help: '查天气（“明天会下雨吗”）',
  report: (about, facts) => `${about}${facts.join('，')}。`,
  join: (sentences) => sentences.join(''),
  in: (when, place) => `${place}${when}`,
  now: '现在',
  day: (ahead, date) =>
    ['今天', '明天', '后天'][ahead] ??
    date.toLocaleString('zh', { weekday: 'short', ...(ahead > 6 && { month: 'long', day: 'numeric' }) }),
  at: (day, clock) => `${day}${clock}`,
  degrees: (degrees) => `${degrees}度`.replace('-', '零下'),
  range: (low, high) => `${low}到${high}度`.replaceAll('-', '零下'),
  precipitation: (percent) => `降水概率${percent}%`,
  wind: (speed, inMiles) => `风速每小时${speed}${inMiles ? '英里' : '公里'}`,
  humidity: (percent) => `湿度${percent}%`,
  sun: (rise, set) => `${rise}日出，${set}日落`,
  noSunset: '没有日出日落',
  expected: { rain: ['预计不会下雨。', '可能会下雨。'], snow: ['预计不会下雪。', '可能会下雪。'] },
  air: (place, band, aqi) => `${place}的空气质量为${band}，美国标准指数${aqi}。`,
  noHome: '这个智能体还没有所在城市，可以在控制台里设置。你想问哪里？',
  noPlace: (name) => `没有找到“${name}”这个地方。`,
  tooFar: '我只能看到今天起两周内的天气。',
  failed: '抱歉，现在查不到天气。',
  skies: {
    clear: '晴',
    mostlyClear: '晴间多云',
    partlyCloudy: '多云',
    overcast: '阴',
    fog: '有雾',
    drizzle: '毛毛雨',
    freezingRain: '冻雨',
    lightRain: '小雨',
    rain: '中雨',
    heavyRain: '大雨',
    lightSnow: '小雪',
    snow: '中雪',
    heavySnow: '大雪',
    showers: '阵雨',
    heavyShowers: '强阵雨',
    snowShowers: '阵雪',
    thunderstorms: '雷雨',
    thunderstormsWithHail: '雷雨伴有冰雹',
  },
  airBands: {
    good: '优',
    moderate: '中等',
    unhealthyForSensitivePeople: '对敏感人群不健康',
    unhealthy: '不健康',
    veryUnhealthy: '非常不健康',
    hazardous: '有害',
  },
  countryNames: { CN: ['中国'] },
  areaSuffix: /(省|市|(壮族|回族|维吾尔)?自治区|特别行政区)$/,
  placeSpellings(name: string): string[] {
    if (!/\p{Script=Han}/u.test(name)) return [];
    // Open-Meteo matches a name of two characters only whole, and a city's name may end in 市.
    return /..[市县区]$/.test(name) ? [name, name.slice(0, -1)] : [name, `${name}市`];
  },
};

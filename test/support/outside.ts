import { serve } from './http.ts';

const PLACES = [
  { name: 'Paris', latitude: 48.85, longitude: 2.35, country_code: 'FR', country: 'France', population: 2_100_000 },
  { name: 'Paris', latitude: 33.66, longitude: -95.55, country_code: 'US', admin1: 'Texas', population: 25_000 },
  { name: '北京', latitude: 30.7, longitude: 108.6, country_code: 'CN', admin1: '重庆' },
  { name: '北京市', latitude: 39.9, longitude: 116.4, country_code: 'CN', population: 18_900_000 },
  { name: 'Austin', latitude: 43.67, longitude: -92.97, country_code: 'US', admin1: 'Minnesota' },
  { name: 'Austin', latitude: 30.27, longitude: -97.74, country_code: 'US', admin1: 'Texas' },
  { name: 'London', latitude: 42.98, longitude: -81.23, country_code: 'CA', country: 'Canada', admin1: 'Ontario' },
  {
    name: 'London',
    latitude: 51.51,
    longitude: -0.13,
    country_code: 'GB',
    country: 'United Kingdom',
    admin1: 'England',
  },
  { name: '杭州', latitude: 31.1, longitude: 100.1, country_code: 'CN', admin1: '四川' },
  { name: '杭州', latitude: 30.29, longitude: 120.16, country_code: 'CN', admin1: '浙江', population: 9_200_000 },
  { name: '上海', latitude: 31.22, longitude: 121.46, country_code: 'CN', admin1: '上海' },
  { name: '武汉', latitude: 30.58, longitude: 114.27, country_code: 'CN', timezone: 'Asia/Shanghai' },
];
const DATES = Array.from({ length: 7 }, (_, ahead) => `2030-01-0${2 + ahead}`);
const VALUES = {
  temperature_2m: -0.4,
  us_aqi: 151,
  pm2_5: 55.5,
  weather_code: [3, 61, null, 0, 0, 95, 75],
  temperature_2m_max: [4.6, 7, null, 9, 9, 9, 1],
  temperature_2m_min: [-2.2, 1, null, 0, 0, 0, -8],
  precipitation_probability_max: [0, 80, null, 0, 0, 0, 100],
  wind_speed_10m: 12.4,
  wind_speed_10m_max: [20, 31, null, 5, 5, 5, 5],
  relative_humidity_2m: 81,
  relative_humidity_2m_mean: [75, 90, null, 60, 60, 60, 60],
  sunrise: DATES.map((date) => `${date}T08:44`),
  sunset: DATES.map((date) => `${date}T17:05`),
};
const HOURS = DATES.flatMap((date) =>
  Array.from({ length: 24 }, (_, hour) => `${date}T${String(hour).padStart(2, '0')}:00`),
);
/** An hour's temperature tells which it is: 117 is five in the afternoon of the second day. */
const HOURLY = {
  time: HOURS,
  temperature_2m: HOURS.map((_, at) => 100 * Math.floor(at / 24) + (at % 24)),
  weather_code: HOURS.map(() => 2),
  precipitation_probability: HOURS.map(() => 10),
};

/** Stands in for Open-Meteo, with the shapes and the refusal that it publishes. It is Wednesday at ten there. */
export async function openMeteo(places = PLACES) {
  const script = { fault: undefined };
  const http = await serve((request, response) => {
    if (script.fault) return script.fault(response);
    const { pathname, searchParams: query } = new URL(request.url, 'http://127.0.0.1');
    const send = (body, status = 200) =>
      response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body));
    if (pathname === '/v1/search') {
      const isInLanguage = ({ name }) => /\p{Script=Han}/u.test(name) === (query.get('language') === 'zh');
      const results = places.filter(
        (place) => place.name.toLowerCase() === query.get('name').toLowerCase() && isInLanguage(place),
      );
      return send({ ...(results.length > 0 && { results }), generationtime_ms: 1 });
    }
    const [current, daily] = ['current', 'daily'].map((part) => query.get(part)?.split(',') ?? []);
    if ([...current, ...daily].some((name) => !(name in VALUES)))
      return send({ error: true, reason: 'invalid variable' }, 400);
    send({
      current: {
        time: '2030-01-02T10:00',
        ...Object.fromEntries(current.map((name) => [name, [VALUES[name]].flat()[0]])),
      },
      ...(query.has('hourly') && { hourly: HOURLY }),
      ...(daily.length > 0 && {
        daily: { time: DATES, ...Object.fromEntries(daily.map((name) => [name, VALUES[name]])) },
      }),
    });
  });
  return Object.assign(script, http);
}

export function rss(items, declaration = '<?xml version="1.0" encoding="UTF-8"?>') {
  return `${declaration}\n<rss version="2.0">\n<channel>\n<title>Feed</title>\n${items.map((item) => `<item>${item}</item>`).join('\n')}\n</channel>\n</rss>\n`;
}

/** Serves these bodies by path. */
export function fileServer(files) {
  return serve(({ url }, response) => (url in files ? response.end(files[url]) : response.writeHead(404).end()));
}

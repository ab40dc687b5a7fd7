import type { Rule } from '../../rules-types.ts';
import { DAY } from './time.ts';

const ASK = '(?:(?:查询|查查|查|看看|看|播报|报|说说|说|告诉我|问|知道)(?:一下|下)?)?';
const PLACE =
  '(?<place>(?![我你他她这那]|.{1,2}[我你他她]|.?[这那](?![几周个边一两三]))(?!未来|最近|接下来|现在|外[面边]|[今明后]天|一周|下周|本周|周末)[\\u3400-\\u9fffa-z ]{2,12}?)';
const NOW = '(?:现在|外[面边]|这[里边儿]|当前)';
const WEEK =
  '(?:(?:未来|最近|接下来|这|后面?)的?(?:几天|[一二两三四五六七\\d]天|一周|一个?(?:星期|礼拜))|(?:这个?|本|下个?|一)(?:周末?|星期|礼拜)|周末)';
const HOW = '(?:怎么样|怎样|咋样|如何|好不好|好吗|好|是?什么样的?|是?多少度?|情况)?';
const WEATHER = `(?:(?:天气(?:预报|情况)?|气温|温度|最[高低][气]?温度?)${HOW}|(?:会不会|会|有没有|有|要|在)?下?[雨雪]了?[吗么不]|(?:会不会|有没有)下?[雨雪]|下不下[雨雪]|(?:气温|温度)?有?(?:多少|几)度|冷不冷|热不热|[冷热]吗|(?:出门)?(?:要不要|用不用|需不需要)带伞|(?:出门)?(?:需?要|用)带伞吗|什么天气)`;

/** A place and a time before a question, in either order. */
function about(time: string, question: string): string[] {
  return [`${ASK}${NOW}?(?:${time})?的?${NOW}?(?:${PLACE})??(?:[那这]边)?的?${NOW}?(?:${time})?的?${question}`];
}

export const weather: Rule[] = [
  {
    tool: 'get_air_quality',
    says: about(
      '今天',
      `(?:空气(?:质量|污染)?(?:指数)?${HOW}|aqi${HOW}|pm ?2\\.5${HOW}|有没有雾霾|有雾霾吗|雾霾严重吗)`,
    ),
  },
  {
    tool: 'get_forecast',
    says: about(`${WEEK}(?![一二三四五六日]|天(?!气))`, WEATHER).map(
      (says) => `(?=.*${WEEK}(?![一二三四五六日]|天(?!气)))${says}`,
    ),
  },
  { tool: 'get_weather', says: about(`(?<day>${DAY})`, WEATHER) },
];

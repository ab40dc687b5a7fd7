import type { RuleSet } from '../../rules-types.ts';

export const weather: RuleSet = {
  service: 'weather',
  parts: {
    ask: '(查询|查查|查|看看|看|播报|报|说说|说|告诉我|问|知道)[一下|下]',
    not_a_place: [
      '(<character>){0,2}(我|你|他|她)',
      '这|那|<character>(这|那)!(几|周|个|边|一|两|三)',
      '未来|最近|接下来|现在|外面|外边|(今|明|后)天|一周|下周|本周|周末|<when>',
    ],
    place_name: /[\u3400-\u9fffa-z ]{2,12}?/,
    place: '!(<not_a_place>)<place_name>',
    here: '现在|外面|外边|这(里|边|儿)|当前',
    day_count: /[一二两三四五六七\d]/,
    several_days: [
      '(未来|最近|接下来|这|后[面])[的](几天|<day_count>天|一周|一[个](星期|礼拜))',
      '(这[个]|本|下[个]|一)(周[末]|星期|礼拜)',
      '周末',
    ],
    /** 这周, but not the start of 这周五. */
    period: '<several_days>!(一|二|三|四|五|六|日|天!(气))',
    how: '怎么样|怎样|咋样|如何|好不好|好吗|好|[是]什么样[的]|[是]多少[度]|情况',
    weather: [
      '(天气[预报|情况]|气温|温度|最(高|低)[气]温[度])[<how>]',
      '[气温|温度][有](多少|几)度',
      '冷不冷|热不热|(冷|热)吗',
      '什么天气',
    ],
    falls: ['[会不会|会|有没有|有|要|在][下]<fall>[了](吗|么|不)', '(会不会|有没有)[下]<fall>', '下不下<fall>'],
    fall: '雨|雪',
    umbrella: ['[出门](要不要|用不用|需不需要)带伞', '[出门]([需]要|用)带伞吗'],
    sun: ['(几点|什么时候)(日出|日落|天亮|天黑)', '(日出|日落|日出日落)[时间][是][几点|什么时候]'],
    air: ['(空气[质量|污染][指数]|aqi|pm[ ]2.5)[<how>]', '有没有雾霾|有雾霾吗|雾霾严重吗'],
    /** A place and a time before a question, in either order. Each rule says what `<time>` is. */
    where_and_when: '[<ask>][<here>][<time>][的][<here>][{place}]~[那边|这边][的][<here>][<time>][的]',
  },
  rules: [
    { tool: 'get_air_quality', says: ['<where_and_when><air>'], parts: { time: '今天' } },
    { tool: 'get_sun_times', says: ['<where_and_when><sun>'], parts: { time: '{day}' } },
    ...Object.entries({
      weekend: '[这[个]|本]周末',
      next_week: '下[个](周|星期|礼拜)!(一|二|三|四|五|六|日|末|天!(气))',
    }).map(([period, time]) => ({
      tool: 'get_forecast',
      args: { period },
      says: [`&(<anything>${time})<where_and_when>(<weather>|<falls>)`],
      parts: { time },
    })),
    {
      tool: 'get_forecast',
      says: ['&(<anything><period>)<where_and_when>(<weather>|<falls>)'],
      parts: { time: '<period>' },
    },
    { tool: 'get_weather', says: ['<where_and_when><weather>'], parts: { time: '{moment:<when>}' } },
    {
      tool: 'get_weather',
      args: { about: 'rain' },
      says: ['<where_and_when>(<falls>|<umbrella>)'],
      parts: { time: '{moment:<when>}', fall: '雨' },
    },
    {
      tool: 'get_weather',
      args: { about: 'snow' },
      says: ['<where_and_when><falls>'],
      parts: { time: '{moment:<when>}', fall: '雪' },
    },
  ],
};

import type { RuleSet } from '../../rules-types.ts';

export const calendar: RuleSet = {
  service: 'schedule',
  parts: {
    what_day: '[是][几月](几号|几日|多少号|星期几|周几|礼拜几|哪[一]天)',
    place: /(?!现在|今天|明天|你|我|这)[^,]{2,8}?/,
  },
  rules: [
    {
      tool: 'get_time',
      says: [
        '[告诉我][现在][是](几点[钟]|什么时间)[了|啦]',
        '(当前|现在[的])时间',
        '报[一][下]时[间]',
        '[告诉我]今天[是][几月](几号|几日|多少号|星期几|周几|礼拜几|什么日期|[的]日期)[星期几][了]',
      ],
    },
    {
      tool: 'get_time',
      args: { lunar: true },
      says: ['[{day}][是|的](农历|阴历)(<what_day>|[是](多少|初几|什么日子)|日期)', '(农历|阴历){day}<what_day>'],
    },
    { tool: 'get_time', says: ['{day}<what_day>'] },
    { tool: 'get_time', says: ['[现在]{place}[那边][时间][现在][是]几点[钟][了]', '{place}现在的时间'], guess: true },
    {
      tool: 'get_time',
      says: ['[距离|离]{holiday~}(<what_day>|[是]什么时候|还有(几|多少)天)', '(哪天|什么时候)[是]{holiday}'],
      guess: true,
    },
  ],
};

import type { RuleSet } from '../../rules-types.ts';

export const calendar: RuleSet = {
  service: 'schedule',
  parts: {},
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
  ],
};

import type { RuleSet } from '../../rules-types.ts';

export const calendar: RuleSet = {
  service: 'schedule',
  parts: {
    what_time: 'what time is it [now|right now]|<what_is> [the] [current|local] time [now]|[the|current] time',
    what_day: ['what (day|date) [of the week] (is|was|will) [it] [be]', '<what_is> the (date|day) [of]'],
    day: '<when>',
    before_weekday: '&(<anything>(<month>|<ordinal_word>|<digits>))<when>',
  },
  rules: [
    {
      tool: 'get_time',
      says: [
        'what time is it',
        '(<what_is>|tell me|do you have|have you got|do you know) the [current] time',
        '(tell me|do you know) what time it is',
        '[the|current] time',
        "(<what_is>|tell me) (the|today's) date [today]",
        'what (day|date) [of the week] is (it [today]|today)',
        "what's today|today's date",
      ],
    },
    { tool: 'get_time', says: ['<what_time> in {place~} [now|right now]'], unless: ' (when|if) ', chatty: true },
    {
      tool: 'get_time',
      says: ['is {day:<before_weekday>} (a|on a) <weekday>', 'convert {origin~} time (to|into) {place~} [time]'],
    },
    { tool: 'get_time', says: ['<what_day> {day}', "<what_is> {day:tomorrow}['s] date"] },
    {
      tool: 'get_time',
      args: { lunar: true },
      says: ["[<what_is>] [the|today's] (lunar|chinese) date [{day}]"],
    },
    {
      tool: 'get_time',
      says: ["(when is|when's|<what_day>|how (many days|long) [is it] (until|till|to)) {holiday}"],
      guess: true,
    },
  ],
};

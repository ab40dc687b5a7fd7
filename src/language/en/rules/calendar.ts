import type { RuleSet } from '../../rules-types.ts';

export const calendar: RuleSet = {
  service: 'schedule',
  parts: {},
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
  ],
};

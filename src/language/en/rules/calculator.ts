import type { RuleSet } from '../../rules-types.ts';

export const calculator: RuleSet = {
  service: 'calculator',
  parts: {
    number: '<edge>(<number_word>|half)<edge>|<digits>',
    sign: /[-+*/×÷^%]|\dx\d| x /,
    operation: ['<sign>', '<edge>(plus|minus|times|divided|multipl(y|ied)|squared|cubed|root|per[ ]cent)<edge>'],
    holds_number: '&(<anything><number>)',
  },
  rules: [
    {
      tool: 'get_calculation',
      says: [
        '(<what_is>|how much is|calculate|work out) {question:<holds_number><anything><operation><anything>}',
        '{question:<number><anything><operation><anything><number>}',
      ],
      guess: true,
    },
    {
      tool: 'get_conversion',
      says: [
        '{question:how many <one_or_two_words> [are|is] [there] (in|to|is|are|make[s]) <text>}',
        '{question:(convert|<what_is>|how much is) <text> (to|in|into) <one_or_two_words>}',
        '{question:<number><text> (to|in) <one_or_two_words>}',
      ],
      guess: true,
    },
  ],
};

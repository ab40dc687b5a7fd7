import type { Rule } from '../../rules-types.ts';
import { A_BIT, HAVE, LIST } from './words.ts';

const ROLE = '(?:role|persona|character|personalit(?:y|ie))';

export const roles: Rule[] = [
  {
    tool: 'reset_role',
    says: [
      'be (?:yourself|normal)(?: again)?',
      `(?:reset|clear|drop|exit|leave|end|stop) (?:your |the )?(?:\\w+ )?(?:${ROLE}|act|role[ -]?play)|stop (?:being|talking like|acting like|pretending to be) (?:an?|my) .+`,
      '(?:go |switch |change )?(?:back )?to (?:being )?(?:normal|default|yourself|(?:your|the) (?:own|normal|default|usual) (?:role|self|voice|persona|personality|mode))',
      '(?:switch|change) back|default role|stop (?:pretending|acting|role[ -]?playing)',
    ],
  },
  {
    tool: 'list_roles',
    says: [
      `${LIST} (?:your |the )?(?:available )?${ROLE}s`,
      `(?:what|which) ${ROLE}s ${HAVE}`,
      'who (?:else )?can you (?:be|pretend to be)',
    ],
  },
  {
    tool: 'switch_role',
    says: [
      '(?:switch|change|set) (?:your |the )?role to (?<role>.+)',
      '(?:switch|change) to (?:the )?(?<role>.+) (?:role|mode|persona|character)',
      "(?:pretend (?:to be|(?:that )?you are|(?:that )?you're)|act (?:as|like)|(?:talk|speak)(?: to me)? (?:like|as)|role[ -]?play as|play the (?:role|part) of|you are now|from now on,? you are) (?<role>.+)",
      `(?:be|become) (?!${A_BIT} (?:\\w+er|more|less)\\b)(?<role>(?:an?|my) .+)`,
    ],
  },
  {
    tool: 'switch_role',
    args: { preset_only: true },
    says: ['(?:switch to|change to|be|become|you are) (?<role>.+)'],
    guess: true,
  },
];

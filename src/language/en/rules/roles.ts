import type { RuleSet } from '../../rules-types.ts';

export const roles: RuleSet = {
  service: 'roles',
  parts: {
    persona: 'role|persona|character|personalit(y|ie)',
    role_play: 'role[ |-]play',
    own_role: '(your|the) (own|normal|default|usual) (role|self|voice|persona|personality|mode)',
    act_as: [
      "pretend (to be|[that] you are|[that] you're)",
      'act (as|like)',
      '(talk|speak) [to me] (like|as)',
      '<role_play> as',
      'play the (role|part) of',
      'you are now',
      'from now on[,] you are',
    ],
  },
  rules: [
    {
      tool: 'reset_role',
      says: [
        'be (yourself|normal) [again]',
        '(reset|clear|drop|exit|leave|end|stop) [your|the] [<letters>] (<persona>|act|<role_play>)',
        'stop (being|talking like|acting like|pretending to be) (a[n]|my) <text>',
        '[go|switch|change] [back] to [being] (normal|default|yourself|<own_role>)',
        '(switch|change) back',
        'default role',
        'stop (pretending|acting|<role_play>ing)',
      ],
    },
    {
      tool: 'list_roles',
      says: [
        '<list> [your|the] [available] <persona>s',
        '(what|which) <persona>s <do_i_have>',
        'who [else] can you (be|pretend to be)',
      ],
    },
    {
      tool: 'switch_role',
      says: [
        '(switch|change|set) [your|the] role to {role}',
        '(switch|change) to [the] {role} (role|mode|persona|character)',
        '<act_as> {role}',
        '(be|become) !(<a_bit> (<letters>er|more|less)<edge>){role:(a[n]|my) <text>}',
      ],
    },
    {
      tool: 'switch_role',
      args: { preset_only: true },
      says: ['(switch to|change to|be|become|you are) {role}'],
      guess: true,
    },
  ],
};

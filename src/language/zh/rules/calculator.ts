import type { RuleSet } from '../../rules-types.ts';

export const calculator: RuleSet = {
  service: 'calculator',
  parts: {
    operation: /[-+*/×÷加减乘除]|平方|立方|次方|根号|分之/,
    how_much: '[等于|是|得|有|合]([是]多少|几)',
  },
  rules: [
    {
      tool: 'get_calculation',
      says: [
        '{question:&(<anything><number>)<anything><operation><anything>}<how_much>',
        '(算|计算)[算|一下]{question}',
      ],
      guess: true,
    },
    {
      tool: 'get_conversion',
      says: ['{question:(<number>|半)<text>(<how_much>|换[算]成)<text>}'],
      guess: true,
    },
  ],
};

import type { RuleSet } from '../../rules-types.ts';

export const memory: RuleSet = {
  service: 'memory',
  parts: {
    i_told: '[that] i (told you|said|(asked|told) you to remember)',
    what_i_told: [
      'what (did i|have i) (tell you|told you|say|said|(ask|asked|tell|told) you to remember)',
      'what do you remember',
      '(do you remember|remind me|tell me) what <i_told>',
    ],
    fact_verb: '(is|are|was|am|like|likes|love|loves|prefer|prefers|hate|hates|parked|put|left|keep|live|lives)',
    // "Remember that I like this song" is about what is playing.
    playing: '<edge>(this|that) (song|track|tune|station|album)<edge>',
  },
  rules: [
    {
      tool: 'add_memory',
      says: [
        "(remember|memorize|memorise|keep in mind|bear in mind|note|make a note|don't forget) that {text}",
        '(remember|memorize|memorise) this[:|,] {text}',
        "remember[:|,] &((my|our|the|i|we) |<word>'s )&(<text> <fact_verb> ){text}",
        "remember[:|,] &(i'm ){text}",
      ],
      unless: '<playing>',
    },
    {
      tool: 'search_memories',
      says: ['<what_i_told> [about {query}]', '(<list>|read) (my|your) memories'],
      chatty: true,
    },
    {
      tool: 'search_memories',
      says: [
        'do you (remember|recall) [anything about] {query}',
        'what do you know about &((my|our) ){query}',
        "(where|when|who|what)('s| is| are| was) &((my|our|the) |<word>'s ){query}",
        'where did (i|we) (put|leave|keep) {query}',
        'where (did|have) (i|we) {query:park[ed] [<text>]}',
      ],
      guess: true,
    },
    {
      tool: 'clear_memories',
      says: [
        'forget (everything|all) [<i_told>|you (know|remember)]',
        '(clear|erase|wipe|delete) [all] (your|my) (memory|memories)',
      ],
    },
    {
      tool: 'remove_memory',
      says: [
        'forget (what|everything) <i_told> about {query}',
        '(delete|erase|remove) (the|my|your) memory (about|of|that) {query}',
      ],
    },
    { tool: 'remove_memory', says: ['forget [that|about] {query}'], guess: true },
  ],
};

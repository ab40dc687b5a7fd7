import type { Dialogue, Rooms } from '../../rules-types.ts';

export const DIALOGUE: Dialogue = {
  followUp: ['[and] (what|how) about {change}', '(and|also|plus) {change~} [too|as well]', '{change~} (too|as well)'],
  correction: [
    '[(no|sorry|oops|wait)[,]] [i (said|meant|mean)] {change~}[,] not <text>',
    "[(no|sorry|oops|wait)[,]] not <word> [<word>]~[,] (but|i said|i meant|i mean|make it|it's) {change}",
    '[(no|sorry|oops|wait)[,]] not <text>, {change}',
    '[(no|sorry|oops|wait)[,]] (i (said|meant|mean)|make (it|that)|(change|move) (it|that) to) {change~} [instead]',
    '(no|sorry|oops)[,] {change~} [instead]',
    '{change~} instead',
  ],
  padding: "for|at|in|on|to|by|the|about|around|say|maybe|make it|set it|call it|it's|its|percent|%|degrees|then|um|uh",
  ordinals: ['first|1st|former', 'second|2nd', 'third|3rd', 'last|latter'],
  reversal: '<edge>(cancel|delete|remove|pause|stop|disable|erase|clear)<edge>',
  noCommand: [
    '<start>(did|does|do (i|we)|have i|is|are|was|what|which|who|when|where|why|how)!( about)<edge>',
    "<edge>(don't|dont|do not|never|no need)!( (let me|forget|like|disturb))<edge>",
    '<edge>(usually|normally|already|yesterday|used to|except)<edge>',
    '<measure>',
  ],
  sentenceWord: [
    '<start>(i|you|we|it|that|this|what|who|how|why|when|where|is|are|do|did|can|tell|no|not|so)<edge>',
    '<start>(thanks|thank|way|problem|worries|more|need|idea|good|ok|okay|sorry|me|turn|make)<edge>',
  ],
  emptyOpenings: [
    'please',
    'please',
    'can you',
    'could you please',
    'hey',
    'ok',
    'um',
    'linxbox',
    'hey buddy',
    'alexa',
    'hey siri',
    'ok google',
    'now',
    'just',
    'so',
  ].map((words) => `${words} `),
  runRoutine: '(run|start|do) [the|my] [routine] {name~} [routine]',
};

export const ROOMS: Rooms = {
  mentions: [
    "[,][ ]<edge>(in|on|for|at|from) [the|my|our] @[ speaker][,]!('s| (timer|alarm|playlist|list))",
    "@['s] [speaker['s]] &((timer|alarm|reminder|music|volume|radio)[s]<edge>)",
    '[the|my|our] @[ speaker]&(<end>| (up|down|off|to|louder|quieter)<edge>)',
    '<start>@[ speaker][,|:]',
  ],
  usual: [
    ...['kitchen', 'bedroom', 'living room', 'lounge', 'bathroom', 'office', 'study', 'dining room', 'hall'],
    ...['hallway', 'garage', 'garden', 'basement', 'nursery', 'guest room', 'other room'],
  ],
  speakerWord: / (speaker|linxbox|pi)$/i,
};

import type { RuleSet } from '../../rules-types.ts';

/** A question with a place and a time after it, in either order. Each rule says what `<question>` and `<time>` are. */
const WHERE_AND_WHEN = ['<question> [<here>] [<time>] [<in_place> [<time>]] [<here>]'];

export const weather: RuleSet = {
  service: 'weather',
  parts: {
    week: '[for|over|in] (this|the|next|the next|the coming|the rest of the) <several_days>',
    several_days: 'week[end] [ahead]|(few|couple of|<letters>) days',
    here: 'outside|out|here|out there|right now|now|at the moment',
    not_a_place: [
      'the (morning|afternoon|evening|next |coming |week|day after)',
      'this |next |<near_day>|<letters>day<edge>',
    ],
    up_to_four_words: /[^ ]+(?: [^ ]+){0,3}?/,
    in_place: '(in|for|at|over in) !(<not_a_place>){place:<up_to_four_words>}',
    the_weather: "[the|{day:today|tomorrow|<letters>day}'s] [current] (weather [forecast|report]|temperature)",
    will_it: 'will it|is it going to|is it gonna|does it look like|is it supposed to',
    weather: [
      '[<ask>] <the_weather> [going to be|gonna be|be|looking|doing] [like]',
      '<will_it> (rain|snow|be (hot|cold|warm|sunny|cloudy|windy|nice|rainy))',
      'is it (raining|snowing|hot|cold|warm|sunny|cloudy)',
      'how (hot|cold|warm) (is it [going to be]|will it (be|get))',
      '(do|will|should) i (need|take|bring|wear) [a[n]|my] (umbrella|coat|jacket)',
      "what's it like&( out)",
      "(any|what's the) chance of rain",
    ],
    weekly: "weekly|week's|extended|<letters>( |-)day|this week's",
    forecast: '[<ask>] [the|a] (<weekly> [weather] (forecast|weather|outlook)|forecast)',
    air_quality: 'air quality [index]|aqi|[air] pollution [level]|pm[ ]2.5 [level]',
    air: [
      "[<ask>|how (bad|good) is] [the|today's] <air_quality> [like]",
      "(how's|how is) the air",
      'is the air [quality] (good|bad|ok|okay|clean|polluted|safe)',
    ],
  },
  rules: [
    { tool: 'get_air_quality', says: WHERE_AND_WHEN, parts: { question: '<air>', time: 'today' } },
    {
      tool: 'get_forecast',
      says: WHERE_AND_WHEN,
      parts: { question: '&(<anything><edge>(week[end]|days)<edge>)(<weather>|<forecast>)', time: '<week>' },
    },
    {
      tool: 'get_forecast',
      says: WHERE_AND_WHEN,
      parts: { question: '!(<anything> <day>)<forecast>', time: '<week>' },
    },
    { tool: 'get_weather', says: WHERE_AND_WHEN, parts: { question: '<weather>|<forecast>', time: '{day}' } },
    { tool: 'get_weather', says: ['{place:<one_or_two_words>} weather [{day}]'], guess: true },
  ],
};

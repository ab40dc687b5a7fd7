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
      'the (morning|afternoon|evening|next |coming |following |week|day after)',
      'this |next |<near_day>|<letters>day<edge>|<number_word>(<edge>|[ ](a|p)m)|noon|midnight|my ',
    ],
    up_to_four_words: /[^ ]+(?: [^ ]+){0,3}?/,
    in_place: '(in|for|at|over in) !(<not_a_place>){place:<up_to_four_words>}',
    the_weather: "[the|{day:today|tomorrow|<letters>day}'s] [current] (weather [forecast|report]|temperature)",
    will_it: 'will it|is it going to|is it gonna|does it look like|is it supposed to',
    moment: '&(<anything>(day|night|morrow|morning|noon|evening|<number_word>))<when>',
    rain: [
      '<will_it> (rain|be rainy)|is it raining',
      '(do|will|should) i (need|take|bring) [an|my] umbrella',
      "(any|what's the) chance of rain",
    ],
    snow: '<will_it> snow|is it snowing',
    sun: [
      '(when|what time) (is|does|will) [the] (sun[ ](rise|set)|sun (go down|come up)) [be]',
      '[<ask>] [the] sun(rise|set) [time]',
    ],
    weather: [
      '[<ask>] <the_weather> [going to be|gonna be|be|looking|doing] [like]',
      '<will_it> be (hot|cold|warm|sunny|cloudy|nice)',
      'is it (hot|cold|warm|sunny|cloudy)',
      'how (hot|cold|warm) (is it [going to be]|will it (be|get))',
      '(do|will|should) i (need|take|bring|wear) [a|my] (coat|jacket)',
      "what's it like&( out)",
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
    { tool: 'get_sun_times', says: WHERE_AND_WHEN, parts: { question: '<sun>', time: '{day}' } },
    ...Object.entries({ weekend: '(this|the) weekend', next_week: 'next week' }).map(([period, time]) => ({
      tool: 'get_forecast',
      args: { period },
      says: WHERE_AND_WHEN,
      parts: { question: `&(<anything>${time})(<weather>|<forecast>|<rain>|<snow>)`, time: `[for|over|at|on] ${time}` },
    })),
    {
      tool: 'get_forecast',
      says: WHERE_AND_WHEN,
      parts: {
        question: '&(<anything><edge>(week[end]|days)<edge>)(<weather>|<forecast>|<rain>|<snow>)',
        time: '<week>',
      },
    },
    {
      tool: 'get_forecast',
      says: WHERE_AND_WHEN,
      parts: { question: '!(<anything> <day>|<anything> at <number_word>)<forecast>', time: '<week>' },
    },
    { tool: 'get_weather', says: WHERE_AND_WHEN, parts: { question: '<weather>|<forecast>', time: '{moment}' } },
    ...['rain', 'snow'].map((about) => ({
      tool: 'get_weather',
      args: { about },
      says: WHERE_AND_WHEN,
      parts: { question: `<${about}>`, time: '{moment}|later [today|on]' },
    })),
    { tool: 'get_weather', says: ['{place:<one_or_two_words>} weather [{day}]'], guess: true },
  ],
};

import type { RuleSet } from '../../rules-types.ts';

export const news: RuleSet = {
  service: 'news',
  parts: {
    news: 'news [headlines|briefing|update]|headlines|top stories',
    the_latest: "[the|some|my|any] [today's|latest|top|morning|current]",
    tell_me: "<ask>|what are|read out|<play>|catch me up on|what's in|what's on|is there",
    newest: '[the|a|my] (latest|newest|new|most recent|last)',
    of_podcast: '(of|from) ((my|the) podcast|[the] {name~} [podcast])',
  },
  rules: [
    { tool: 'list_feeds', says: ['<list> [my|the] (feeds|podcasts)', '(what|which) (feeds|podcasts) do i have'] },
    { tool: 'add_feed', says: ['(add|save|subscribe to) [the] (feed|podcast) {name~} [at] {url}'] },
    { tool: 'remove_feed', says: ['(remove|delete|unsubscribe from) [the] (feed|podcast) {name}'] },
    {
      tool: 'get_headlines',
      says: [
        '[<tell_me>] <the_latest> <news> [(from|on) [the] {name~}] [today|this morning]',
        "what's (happening|going on) in the world [today]",
      ],
    },
    {
      tool: 'get_headlines',
      says: [
        '[<tell_me>] <the_latest> !(from |on |about ){name:<one_or_two_words>} <news>',
        "what's (new|the latest) (from|on) [the] {name~} [news]",
      ],
      guess: true,
    },
    {
      tool: 'play_podcast',
      args: { resume: true },
      says: [
        '<go_on_with> [my|the|that] [last] (podcast [episode]|episode) [<left_off>]',
        '<go_on_with> [my|the] !(my |the |last ){name~} podcast [<left_off>]',
        '<play> [my|the] podcast <left_off>',
      ],
    },
    {
      tool: 'play_podcast',
      args: { resume: true },
      says: [
        '(continue|resume) listening',
        '(pick up|continue|resume|play) <left_off>',
        '(resume|continue) [playing|with|listening to] {name}',
      ],
      guess: true,
    },
    {
      tool: 'play_podcast',
      args: { step: 'next' },
      says: ['[<go_to>] [the] next [podcast] episode [<of_podcast>]', '[<go_to>] [the] next podcast'],
    },
    {
      tool: 'play_podcast',
      args: { step: 'previous' },
      says: ['[<go_to>] [the] (previous [podcast] episode|episode before [this|that] [one]) [<of_podcast>]'],
    },
    {
      tool: 'play_podcast',
      says: [
        '[<go_to>] episode <episode_number> [<of_podcast>]',
        '<play> [the] {name~}[ podcast][,] episode <episode_number>',
      ],
    },
    {
      tool: 'play_podcast',
      unless: '(next|previous) [podcast] episode|episode <number_word>|<left_off>',
      says: [
        '<play> (a|my|the|some|<newest>) podcast[s] [episode]',
        '<play> (<newest>|an|the) [podcast] episode [<of_podcast>]',
        '<play> [the] podcast {name}',
        '<play> [<newest>|the] {name~} (podcast [episode]|episode)',
        '<play> [the] <one_or_two_words> episode (of|from) {name}',
      ],
    },
    { tool: 'play_podcast', says: ['<play> [<newest>] {name}'], guess: true },
  ],
};

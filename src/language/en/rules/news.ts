import type { Rule } from '../../rules-types.ts';
import { ASK, LIST, PLAY } from './words.ts';

const NEWS = '(?:news(?: headlines| briefing| update)?|headlines|top stories)';
const FRESH = "(?:the |some |my |any )?(?:today's |latest |top |morning |current )?";
const TELL = `(?:(?:${ASK}|what are|read out|${PLAY}|catch me up on|what's in|what's on|is there) )?`;
const NEWEST = '(?:the |a |my )?(?:latest|newest|new|most recent|last)';

export const news: Rule[] = [
  {
    tool: 'list_feeds',
    says: [`${LIST} (?:my |the )?(?:feeds|podcasts)`, '(?:what|which) (?:feeds|podcasts) do i have'],
  },
  {
    tool: 'add_feed',
    says: ['(?:add|save|subscribe to) (?:the )?(?:feed|podcast) (?<name>.+?) (?:at )?(?<url>https?://\\S+)'],
  },
  { tool: 'remove_feed', says: ['(?:remove|delete|unsubscribe from) (?:the )?(?:feed|podcast) (?<name>.+)'] },
  {
    tool: 'get_headlines',
    says: [
      `${TELL}${FRESH}${NEWS}(?: (?:from|on) (?:the )?(?<name>.+?))?(?: today| this morning)?`,
      "what's (?:happening|going on) in the world(?: today)?",
    ],
  },
  {
    tool: 'get_headlines',
    says: [
      `${TELL}${FRESH}(?<name>[^ ]+(?: [^ ]+)?) ${NEWS}`,
      `what's (?:new|the latest) (?:from|on) (?:the )?(?<name>.+?)(?: news)?`,
    ],
    guess: true,
  },
  {
    tool: 'play_podcast',
    says: [
      `${PLAY} (?:a|my|the|some|${NEWEST}) podcasts?(?: episode)?`,
      `${PLAY} (?:${NEWEST}|an|the) (?:podcast )?episode(?: (?:of|from) (?:(?:my|the) podcast|(?:the )?(?<name>.+?)(?: podcast)?))?`,
      `${PLAY} (?:the )?podcast (?<name>.+)`,
      `${PLAY} (?:${NEWEST} |the )?(?<name>.+?) (?:podcast(?: episode)?|episode)`,
    ],
  },
  { tool: 'play_podcast', says: [`${PLAY} (?:${NEWEST} )?(?<name>.+)`], guess: true },
];

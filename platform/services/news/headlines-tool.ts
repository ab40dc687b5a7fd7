import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { findNamed, mentions } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import { optionalWords, type Tool, tool } from '../common/service.ts';
import type { KnownFeed } from './feeds.ts';
import { type News, read } from './news.ts';

/** How many feeds "the news" is drawn from at a time, and how many are searched for a topic. */
const [MIXED_FEEDS, SEARCHED_FEEDS] = [5, 20];

interface Headlines {
  feed: string;
  titles: string[];
}

/** `turns` holds, for each account, the id of the feed that was read out last. */
export const HEADLINES_TOOL: Tool<News & { turns: LRUCache<string, string> }> = tool('get_headlines', {
  description: "Read the newest headlines of the user's feeds.",
  input: {
    name: optionalWords('One feed. Leave it out for a mix'),
    topic: optionalWords('Only headlines with these words'),
    count: z.int().min(1).max(20).default(5),
  },
  effect: 'none',
  changeable: ['topic'],
  async run({ name, topic, count }, { accountId, language }, news): Promise<CallToolResult> {
    const [say, all] = [SERVICE_TEXT[language].news, await news.feeds.known(accountId)];
    const chosen = name
      ? named(all, name)
      : nextInTurn(all, news.turns.get(accountId), topic ? SEARCHED_FEEDS : MIXED_FEEDS);
    if (chosen.length === 0) return notFound(name && all.length > 0 ? say.noFeed(name) : say.none);
    if (!name) news.turns.set(accountId, chosen.at(-1)?.id);
    const contents = await Promise.all(chosen.map((each) => read(news, accountId, each)));
    // A feed that was read for the first time may turn out to be a podcast.
    const hasNews = contents.some((content) => content?.isNews);
    const found = chosen.flatMap((each, index) => {
      const { titles = [], isNews } = contents[index] ?? {};
      return titles.length > 0 && (isNews || !hasNews) ? { feed: each.name, titles } : [];
    });
    if (found.length === 0) return errorResult(say.failed(chosen.map((each) => each.name)));
    const chosenTitles = topic ? about(topic, found).slice(0, Math.max(count, MIXED_FEEDS)) : found;
    if (chosenTitles.length === 0) return notFound(say.noTopic(topic ?? ''));
    const headlines = chosenTitles.map(({ feed, titles }) => ({
      feed,
      titles: titles.slice(0, Math.ceil(count / chosenTitles.length)),
    }));
    return textResult(headlines.map(({ feed, titles }) => say.headlines(feed, titles)).join('\n'), { headlines });
  },
});

function named(all: KnownFeed[], name: string): KnownFeed[] {
  return [
    findNamed(all, name) ?? all.find((each) => mentions(each.name, name) || mentions(name, each.name)) ?? [],
  ].flat();
}

/** Feeds take turns where there are too many. Podcasts count as news only when there is no other. */
function nextInTurn(all: KnownFeed[], lastId: string | undefined, most: number): KnownFeed[] {
  const news = all.filter(({ isNews }) => isNews !== false);
  const feeds = news.length > 0 ? news : all;
  const from = feeds.length > most ? feeds.findIndex(({ id }) => id === lastId) + 1 : 0;
  return [...feeds.slice(from), ...feeds.slice(0, from)].slice(0, most);
}

/** A feed that is named after the topic is all about it. */
function about(topic: string, found: Headlines[]): Headlines[] {
  const words = topic.split(' ').filter((word) => word.length > 3);
  const holding = (wanted: string[]): Headlines[] =>
    found
      .map(({ feed, titles }) => ({
        feed,
        titles: titles.filter((title) => wanted.some((each) => mentions(title, each) || mentions(feed, each))),
      }))
      .filter(({ titles }) => titles.length > 0);
  const whole = holding([topic]);
  return whole.length > 0 ? whole : holding(words);
}

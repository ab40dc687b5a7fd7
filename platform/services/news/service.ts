import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import { findNamed, mentions } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, type Func, funcsResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import { ApiError } from '../../base/errors.ts';
import { displayName, httpUrl } from '../../base/fields.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import { optionalWords, type Service, tool } from '../common/service.ts';
import type { Content } from './content.ts';
import type { Feed, Feeds } from './feeds.ts';

/** How many feeds "the news" is drawn from. */
const MIXED_FEEDS = 5;

/** What is said when a feed is not added, by the refusal's status. */
function refusalOf(error: unknown): 'full' | 'taken' | 'busy' | 'failed' {
  if (error instanceof LimitReached) return 'full';
  const status = error instanceof ApiError && error.status;
  return status === 409 ? 'taken' : status === 429 ? 'busy' : 'failed';
}

interface Headlines {
  feed: string;
  titles: string[];
}

interface News {
  feeds: Feeds;
  log: Logger;
}

export const newsService: Service<News, { feeds: Feeds }> = {
  id: 'news',
  name: 'linx-news',
  description: 'Headlines and podcasts from your own RSS and Atom feeds',
  help: (text) => text.news.help,
  setUp: ({ feeds, log }) => ({ feeds, log }),
  tools: [
    tool('get_headlines', {
      description: "Read the newest headlines of the user's feeds.",
      input: {
        name: optionalWords('One feed. Leave it out for a mix'),
        topic: optionalWords('Only headlines with these words'),
        count: z.int().min(1).max(20).default(5),
      },
      effect: 'none',
      changeable: ['topic'],
      async run({ name, topic, count }, { accountId, language }, news): Promise<CallToolResult> {
        const [say, all] = [SERVICE_TEXT[language].news, await news.feeds.list(accountId)];
        const chosen = forHeadlines(all, name);
        if (chosen.length === 0) return notFound(name && all.length > 0 ? say.noFeed(name) : say.none);
        const contents = await Promise.all(chosen.map((each) => read(news, accountId, each)));
        const found = chosen
          .map((each, index) => ({
            feed: each.name,
            titles: contents[index]?.titles ?? [],
          }))
          .filter(({ titles }) => titles.length > 0);
        if (found.length === 0) return errorResult(say.failed);
        const chosenTitles = topic ? about(topic, found) : found;
        if (chosenTitles.length === 0) return notFound(say.noTopic(topic ?? ''));
        const headlines = chosenTitles.map(({ feed, titles }) => ({
          feed,
          titles: titles.slice(0, Math.ceil(count / chosenTitles.length)),
        }));
        return textResult(headlines.map(({ feed, titles }) => say.headlines(feed, titles)).join('\n'), { headlines });
      },
    }),
    tool('play_podcast', {
      description: "Play a podcast's newest episode.",
      input: { name: optionalWords('The feed. Leave it out for the first podcast') },
      isPerSpeaker: true,
      async run({ name }, { accountId, language }, news): Promise<CallToolResult> {
        const say = SERVICE_TEXT[language].news;
        const podcasts = (await news.feeds.list(accountId)).filter(({ podcast }) => podcast);
        const chosen = name ? findNamed(podcasts, name) : podcasts[0];
        if (!chosen) return notFound(name && podcasts.length > 0 ? say.noFeed(name) : say.noPodcast);
        const content = await read(news, accountId, chosen);
        const { audioUrl, title = '' } = content?.newestEpisode ?? {};
        if (!audioUrl) return errorResult(content ? say.noEpisode(chosen.name) : say.failed);
        const func: Func = { name: 'linx_play', arguments: { audio_url: audioUrl, title: title || chosen.name } };
        return funcsResult([func], say.episode(chosen.name, title));
      },
    }),
    tool('list_feeds', {
      description: "List the user's news feeds and podcasts.",
      input: {},
      effect: 'none',
      async run(_args, { accountId, language }, { feeds }): Promise<CallToolResult> {
        const names = (await feeds.list(accountId)).map(({ name }) => name);
        return textResult(
          names.length > 0 ? SERVICE_TEXT[language].news.feeds(names) : SERVICE_TEXT[language].news.none,
          { feeds: names },
        );
      },
    }),
    tool('add_feed', {
      description: 'Add an RSS or Atom feed under a name.',
      input: { name: displayName, url: httpUrl },
      run: (fields, { accountId, language }, { feeds }) =>
        feeds.add(accountId, fields, false).then(
          ({ name }) => textResult(SERVICE_TEXT[language].news.added(name)),
          (error) => errorResult(SERVICE_TEXT[language].news[refusalOf(error)]),
        ),
    }),
    tool('remove_feed', {
      description: 'Remove a feed.',
      input: { name: displayName },
      effect: 'destructive',
      async run({ name }, { accountId, language }, { feeds }): Promise<CallToolResult> {
        const found = findNamed(await feeds.list(accountId), name);
        if (!found) return notFound(SERVICE_TEXT[language].news.noFeed(name));
        await feeds.delete(accountId, found.id);
        return textResult(SERVICE_TEXT[language].news.removed(found.name));
      },
    }),
  ],
};

/** A feed's content. If it cannot be read, this logs the cause and gives undefined. */
function read({ feeds, log }: News, accountId: string, feed: Feed): Promise<Content | undefined> {
  return feeds.content(accountId, feed.id).catch((error) => {
    log.warn(
      `The feed "${feed.name}" could not be read: ${error instanceof ApiError ? error.detail : messageOf(error)}`,
    );
    return undefined;
  });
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

/** Podcasts count as news only when there is no other. */
function forHeadlines(all: Feed[], name: string | undefined): Feed[] {
  if (name)
    return [
      findNamed(all, name) ?? all.find((each) => mentions(each.name, name) || mentions(name, each.name)) ?? [],
    ].flat();
  const news = all.filter(({ podcast }) => !podcast);
  return (news.length > 0 ? news : all).slice(0, MIXED_FEEDS);
}

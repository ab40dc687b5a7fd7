import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import { findNamed, mentions } from '../../../src/language/fold.ts';
import type { Language } from '../../../src/language/languages.ts';
import { errorResult, type Func, funcsResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import { ApiError } from '../../base/errors.ts';
import { displayName, httpUrl } from '../../base/fields.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import { addTool, type Service, words } from '../common/service.ts';
import type { Content } from './content.ts';
import type { Feed, Feeds } from './feeds.ts';

/** How many feeds "the news" is drawn from. */
const MIXED_FEEDS = 5;

const en = {
  headlines: (name: string, titles: string[]): string =>
    `From ${name}: ${titles.map((title) => title.replace(/(?<![.!?。])$/, '.')).join(' ')}`,
  episode: (name: string, title: string): string => `Here is ${name}: ${title}`,
  feeds: (names: string[]): string => `Your feeds: ${names.join('; ')}.`,
  none: 'You have no feeds yet. Say "add feed", a name and its URL.',
  noPodcast: 'None of your feeds is a podcast.',
  noFeed: (name: string): string => `You have no feed called ${name}.`,
  noEpisode: (name: string): string => `${name} has no episodes.`,
  failed: 'Sorry, I could not read that feed.',
  taken: 'You already have a feed of that name.',
  full: 'You have as many feeds as an account may have. Remove one first.',
  busy: 'Too many of your feeds are being fetched. Try again later.',
  added: (name: string): string => `I added ${name}.`,
  removed: (name: string): string => `I removed ${name}.`,
};
const WORDS: Record<Language, typeof en> = {
  en,
  zh: {
    headlines: (name, titles) =>
      `来自${name}：${titles.map((title) => title.replace(/(?<![。！？.])$/, '。')).join('')}`,
    episode: (name, title) => `为你播放${name}：${title}`,
    feeds: (names) => `你的订阅有：${names.join('、')}。`,
    none: '你还没有订阅。请说“添加订阅”，加上名字和网址。',
    noPodcast: '你的订阅里没有播客。',
    noFeed: (name) => `没有叫“${name}”的订阅。`,
    noEpisode: (name) => `${name}里没有节目。`,
    failed: '抱歉，读不到这个订阅。',
    taken: '已经有同名的订阅了。',
    full: '订阅的数量已到上限，请先删除一个。',
    busy: '正在读取的订阅太多了，请稍后再试。',
    added: (name) => `已添加${name}。`,
    removed: (name) => `已删除${name}。`,
  },
};

/** What is said when a feed is not added, by the refusal's status. */
function refusalOf(error: unknown): 'full' | 'taken' | 'busy' | 'failed' {
  if (error instanceof LimitReached) return 'full';
  const status = error instanceof ApiError && error.status;
  return status === 409 ? 'taken' : status === 429 ? 'busy' : 'failed';
}

export function newsService(feeds: Feeds, log: Logger): Service {
  const read = (accountId: string, feed: Feed): Promise<Content | undefined> =>
    feeds.content(accountId, feed.id).catch((error) => {
      log.warn(
        `The feed "${feed.name}" could not be read: ${error instanceof ApiError ? error.detail : messageOf(error)}`,
      );
      return undefined;
    });

  return {
    id: 'news',
    name: 'linx-news',
    description: 'Headlines and podcasts from your own RSS and Atom feeds',
    register(server: McpServer): void {
      addTool(server, 'get_headlines', {
        description: "Read the newest headlines of the user's feeds.",
        input: { name: words('One feed. Leave it out for a mix'), count: z.int().min(1).max(20).default(5) },
        effect: 'none',
        async run({ name, count }, { accountId, language }): Promise<CallToolResult> {
          const [say, all] = [WORDS[language], await feeds.list(accountId)];
          const chosen = forHeadlines(all, name);
          if (chosen.length === 0) return notFound(name && all.length > 0 ? say.noFeed(name) : say.none);
          const contents = await Promise.all(chosen.map((each) => read(accountId, each)));
          const found = chosen
            .map((each, index) => ({
              feed: each.name,
              titles: contents[index]?.titles ?? [],
            }))
            .filter(({ titles }) => titles.length > 0);
          if (found.length === 0) return errorResult(say.failed);
          const headlines = found.map(({ feed, titles }) => ({
            feed,
            titles: titles.slice(0, Math.ceil(count / found.length)),
          }));
          return textResult(headlines.map(({ feed, titles }) => say.headlines(feed, titles)).join('\n'), { headlines });
        },
      });
      addTool(server, 'play_podcast', {
        description: "Play a podcast's newest episode.",
        input: { name: words('The feed. Leave it out for the first podcast') },
        async run({ name }, { accountId, language }): Promise<CallToolResult> {
          const say = WORDS[language];
          const podcasts = (await feeds.list(accountId)).filter(({ podcast }) => podcast);
          const chosen = name ? findNamed(podcasts, name) : podcasts[0];
          if (!chosen) return notFound(name && podcasts.length > 0 ? say.noFeed(name) : say.noPodcast);
          const content = await read(accountId, chosen);
          const { audioUrl, title = '' } = content?.newestEpisode ?? {};
          if (!audioUrl) return errorResult(content ? say.noEpisode(chosen.name) : say.failed);
          const func: Func = { name: 'linx_play', arguments: { audio_url: audioUrl, title: title || chosen.name } };
          return funcsResult([func], say.episode(chosen.name, title));
        },
      });
      addFeedTools(server, feeds);
    },
  };
}

/** Podcasts count as news only when there is no other. */
function forHeadlines(all: Feed[], name: string | undefined): Feed[] {
  if (name) return [findNamed(all, name) ?? all.find((each) => mentions(each.name, name)) ?? []].flat();
  const news = all.filter(({ podcast }) => !podcast);
  return (news.length > 0 ? news : all).slice(0, MIXED_FEEDS);
}

function addFeedTools(server: McpServer, feeds: Feeds): void {
  addTool(server, 'list_feeds', {
    description: "List the user's news feeds and podcasts.",
    input: {},
    effect: 'none',
    async run(_args, { accountId, language }): Promise<CallToolResult> {
      const names = (await feeds.list(accountId)).map(({ name }) => name);
      return textResult(names.length > 0 ? WORDS[language].feeds(names) : WORDS[language].none, { feeds: names });
    },
  });
  addTool(server, 'add_feed', {
    description: 'Add an RSS or Atom feed under a name.',
    input: { name: displayName, url: httpUrl },
    run: (fields, { accountId, language }) =>
      feeds.add(accountId, fields, false).then(
        ({ name }) => textResult(WORDS[language].added(name)),
        (error) => errorResult(WORDS[language][refusalOf(error)]),
      ),
  });
  addTool(server, 'remove_feed', {
    description: 'Remove a feed.',
    input: { name: displayName },
    effect: 'destructive',
    async run({ name }, { accountId, language }): Promise<CallToolResult> {
      const found = findNamed(await feeds.list(accountId), name);
      if (!found) return notFound(WORDS[language].noFeed(name));
      await feeds.delete(accountId, found.id);
      return textResult(WORDS[language].removed(found.name));
    },
  });
}

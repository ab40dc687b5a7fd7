import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { LRUCache } from 'lru-cache';
import type { ServiceText } from '../../../src/language/en/services/index.ts';
import { findNamed } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import { ApiError } from '../../base/errors.ts';
import { displayName, httpUrl } from '../../base/fields.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import { type Service, tool } from '../common/service.ts';
import { HEADLINES_TOOL } from './headlines-tool.ts';
import type { News } from './news.ts';
import { PODCAST_TOOL } from './podcast-tool.ts';

const MAX_ACCOUNTS_IN_TURN = 1000;

/** What is said when a feed is not added, by the refusal's status. */
function refusalOf(error: unknown, name: string, say: ServiceText['news']): string {
  if (error instanceof LimitReached) return say.full;
  const status = error instanceof ApiError && error.status;
  return status === 409 ? say.taken : status === 429 ? say.busy : say.failed([name]);
}

export const newsService: Service<News & { turns: LRUCache<string, string> }, Omit<News, 'log'>> = {
  id: 'news',
  name: 'linx-news',
  description: 'Headlines and podcasts from your own RSS and Atom feeds',
  help: (text) => text.news.help,
  setUp: (parts) => ({ ...parts, turns: new LRUCache({ max: MAX_ACCOUNTS_IN_TURN }) }),
  tools: [
    HEADLINES_TOOL,
    PODCAST_TOOL,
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
          (error) => errorResult(refusalOf(error, fields.name, SERVICE_TEXT[language].news)),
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

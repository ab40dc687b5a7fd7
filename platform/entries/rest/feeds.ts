import { z } from 'zod';
import { displayName, httpUrl } from '../../base/fields.ts';
import type { Limit } from '../../cluster/shared-limit.ts';
import { type Feeds, feed } from '../../services/news/feeds.ts';
import { importOpml, opmlOf } from '../../services/news/opml.ts';
import { nothing, type Route, route } from './route.ts';

/** A request is kept whole while it waits for its turn to fetch, and many may wait. */
const BODY_BYTES = 8 * 1024;

const fields = z.object({ name: displayName.describe('What you will call it aloud'), url: httpUrl });

export function feedRoutes(feeds: Feeds, calls: Limit): Route[] {
  return [
    route({
      method: 'POST',
      path: '/v1/feeds',
      summary: 'Add an RSS or Atom feed. It is fetched at once, as a check',
      bodyLimit: BODY_BYTES,
      body: fields,
      data: feed,
      async handle({ account, body }) {
        await calls.take(account.id);
        return feeds.add(account.id, body, account.admin);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/feeds',
      summary: 'List your feeds',
      data: z.object({ feeds: z.array(feed) }),
      handle: async ({ account }) => ({ feeds: await feeds.list(account.id) }),
    }),
    route({
      method: 'GET',
      path: '/v1/feeds/opml',
      summary: 'Export your feeds as OPML',
      data: z.object({ opml: z.string() }),
      handle: async ({ account }) => ({ opml: opmlOf(await feeds.list(account.id)) }),
    }),
    route({
      method: 'POST',
      path: '/v1/feeds/opml',
      summary: 'Import the feeds of an OPML file. Each is fetched when it is first asked for',
      body: z.object({ opml: z.string().describe("The file's text") }),
      data: z.object({ added: z.array(feed), skipped: z.array(z.object({ name: z.string(), reason: z.string() })) }),
      async handle({ account, body }) {
        await calls.take(account.id);
        return importOpml(feeds, account.id, body.opml);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/feeds/:feed_id',
      summary: 'Get a feed',
      data: feed,
      handle: ({ account, params }) => feeds.get(account.id, params.feed_id),
    }),
    route({
      method: 'PUT',
      path: '/v1/feeds/:feed_id',
      summary: 'Change a feed',
      bodyLimit: BODY_BYTES,
      body: fields.partial(),
      data: feed,
      async handle({ account, params, body }) {
        await calls.take(account.id);
        return feeds.update(account.id, params.feed_id, body, account.admin);
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/feeds/:feed_id',
      summary: 'Delete a feed',
      data: nothing,
      handle: ({ account, params }) => feeds.delete(account.id, params.feed_id).then(() => ({})),
    }),
  ];
}

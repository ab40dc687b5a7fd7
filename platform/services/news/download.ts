import { Readable } from 'node:stream';
import type { ReadableStream } from 'node:stream/web';
import { messageOf } from '../../../src/base/errors.ts';
import { ApiError } from '../../base/errors.ts';
import type { Outbound } from '../../http/outbound.ts';
import type { Content } from './content.ts';

const SERVER_MS = 15_000;
const TICK_MS = 100;

/** `trusted`: an admin gave the URL, and not a model or a guest. */
export type Address = { url: string; trusted: boolean };

export async function download(outbound: Outbound, { url, trusted }: Address): Promise<Content> {
  const { readFeed } = await import('./read-feed.ts');
  const controller = new AbortController();
  let body: Readable | undefined;
  let waitedMs = 0;
  const clock = setInterval(() => {
    // Bytes that wait to be read mean that the platform is busy, and that time is not counted against the server.
    if (!body?.readableLength) waitedMs += TICK_MS;
    if (waitedMs >= SERVER_MS) controller.abort(new Error(`timeout: its server took over ${SERVER_MS / 1000} s`));
  }, TICK_MS);
  try {
    const response = await outbound.fetch(url, { signal: controller.signal }, trusted);
    if (!response.ok) throw new Error(`it answered HTTP ${response.status}`);
    body = response.body ? Readable.fromWeb(response.body as ReadableStream) : Readable.from([]);
    return await readFeed(body, response.headers.get('content-type') ?? '', response.url);
  } catch (error) {
    // Aborting closes the connection, if some of the answer is unread.
    controller.abort();
    throw new ApiError(502, 'fetch feed failed', messageOf(error).replaceAll(url, 'its URL'));
  } finally {
    clearInterval(clock);
  }
}

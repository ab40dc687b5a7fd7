import { TransformStream } from 'node:stream/web';
import { LRUCache } from 'lru-cache';
import { Agent, buildConnector, type RequestInit as UndiciInit, fetch as undiciFetch } from 'undici';
import { messageOf } from '../../src/base/errors.ts';
import { withLoginInHeader } from '../../src/base/login.ts';
import { USER_AGENT } from '../../src/base/version.ts';
import { ACCEPTED_ENCODINGS, gzipOnly } from './gzip-only.ts';
import { publicOnly } from './public-addresses.ts';

const MAX_BODY_BYTES = 16 * 1024 * 1024;
const CONNECT_MS = 5000;
const MAX_ORIGINS = 100;

/** `fetch` for what the platform gets on somebody's behalf. The private-address rule holds for every hop. */
export class Outbound {
  readonly #allowPrivate: boolean;
  /** An undici agent for each trusted origin, which is the only one that it may reach at a private address. */
  readonly #agents = new LRUCache<string, Agent>({
    max: MAX_ORIGINS,
    memoMethod: (origin) => this.#agentFor(origin),
    // `close` lets an evicted agent's requests finish.
    dispose: (agent) => agent.close(() => {}),
  });
  #isClosed = false;

  constructor(allowPrivate: boolean) {
    this.#allowPrivate = allowPrivate;
  }

  /** With `trusted`, an admin set the URL. That covers its own origin, and not where it redirects to. */
  async fetch(
    written: string | URL,
    init: RequestInit,
    trusted: boolean,
    maxBytes: number = MAX_BODY_BYTES,
  ): Promise<Response> {
    if (this.#isClosed) throw new Error('the platform is stopping');
    const { url, headers: login } = withLoginInHeader(written);
    const dispatcher = this.#agents.memo(trusted ? url.origin : '').compose(gzipOnly);
    const asked = {
      'accept-encoding': ACCEPTED_ENCODINGS,
      'user-agent': USER_AGENT,
      ...Object.fromEntries([...new Headers(login), ...new Headers(init.headers)]),
    };
    const {
      body,
      status,
      statusText,
      headers,
      url: finalUrl,
    } = await undiciFetch(url, { ...(init as UndiciInit), headers: asked, dispatcher }).catch((error) => {
      // The cause is thrown, as "fetch failed" names none.
      throw error instanceof TypeError && error.cause ? new Error(messageOf(error.cause)) : error;
    });
    const limited = new Response(body?.pipeThrough(limit(maxBytes)) as ReadableStream | undefined, {
      status,
      statusText,
      headers: [...headers],
    });
    return Object.defineProperty(limited, 'url', { value: finalUrl });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all([...this.#agents.values()].map((agent) => agent.destroy()));
  }

  #agentFor(trustedOrigin: string): Agent {
    const anywhere = buildConnector({ timeout: CONNECT_MS });
    const checked = buildConnector({ timeout: CONNECT_MS, lookup: publicOnly.lookup });
    return new Agent({
      connect: (options, done) => {
        const url = new URL(`${options.protocol}//${options.host}`);
        if (this.#allowPrivate || url.origin === trustedOrigin) return anywhere(options, done);
        try {
          publicOnly.checkLiteral(url);
        } catch (error) {
          return done(error as Error, null);
        }
        return checked(options, done);
      },
    });
  }
}

/** A stream that fails when a body passes the size limit, counted after decompression. */
function limit(maxBytes: number): TransformStream<Uint8Array, Uint8Array> {
  let bytes = 0;
  return new TransformStream({
    transform(chunk, stream): void {
      bytes += chunk.length;
      if (bytes > maxBytes) throw new Error(`the answer is over ${maxBytes >> 20} MiB`);
      stream.enqueue(chunk);
    },
  });
}

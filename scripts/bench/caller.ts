import { randomUUID } from 'node:crypto';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { JsonObject } from '../../src/base/json.ts';
import { wordsOf } from '../../src/linx/funcs.ts';
import { DEVICE_HEADER, LINX_CAPABILITY, SESSION_HEADER } from '../../src/linx/protocol.ts';
import { OriginClient, type Poster } from '../../src/mcp/client/http.ts';
import { Link } from '../../src/mcp/client/link.ts';
import { SseClientTransport } from '../../src/mcp/client/sse.ts';
import { noSchemaCompiler } from '../../src/mcp/wire/sdk.ts';
import { each } from './harness.ts';

const CALL = { timeoutMs: 60_000 };

/** A device's link with no device behind it: the same handshake, headers, heartbeats and backoff. */
export class Caller {
  readonly link: Link;
  #calls = 0;

  /** With `postsTo`, its calls go to that origin, as a balancer might send them. */
  static async open(url: string, paired: Paired, postsTo?: string): Promise<Caller> {
    const caller = new Caller(url, paired, postsTo);
    await caller.link.ready();
    return caller;
  }

  private constructor(url: string, { deviceId, token }: Paired, postsTo: string | undefined) {
    const headers = { Authorization: `Bearer ${token}`, [DEVICE_HEADER]: deviceId, [SESSION_HEADER]: randomUUID() };
    const options = { capabilities: LINX_CAPABILITY, jsonSchemaValidator: noSchemaCompiler };
    this.link = new Link({
      createClient: () => new Client({ name: 'bench', version: '1' }, options),
      createTransport: () =>
        new SseClientTransport({
          url: new URL(url),
          headers: () => headers,
          ...(postsTo && { createPoster: (endpoint: URL) => posterAt(postsTo, endpoint) }),
        }),
    });
  }

  request(method: string, params: JsonObject = {}): Promise<JsonObject> {
    return this.link.request(method, params, CALL);
  }

  call(name: string, args: JsonObject): Promise<JsonObject> {
    return this.request('tools/call', { name, arguments: args });
  }

  /** A call counts only if its own text comes back. */
  async echo(): Promise<void> {
    const text = `call ${++this.#calls}`;
    const answer = wordsOf(await this.call('echo', { text }));
    if (answer !== text) throw new Error(`"${text}" was answered with "${answer}"`);
  }
}

function posterAt(origin: string, { pathname, search }: URL): Poster {
  const url = new URL(`${pathname}${search}`, origin);
  const http = new OriginClient(url);
  return {
    post: (headers, body) =>
      http.request(url, { method: 'POST', headers, body }).then(({ response }) => Boolean(response.resume())),
    close: () => http.close(),
  };
}

export interface Paired {
  deviceId: string;
  token: string;
}

/** Has the callers make this many calls between them, each one after another. */
export function echoTogether(callers: Caller[], calls: number): Promise<unknown> {
  return each(calls, callers.length, async (_index, lane) => callers[lane]?.echo());
}

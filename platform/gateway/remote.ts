import type { ClientCapabilities } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../src/json.ts';
import type { Identity } from '../../src/linx/protocol.ts';
import { LinkError, plainMessage } from '../../src/mcp/errors.ts';
import type { AddressRule } from '../../src/mcp/http.ts';
import { HttpDialer } from '../../src/mcp/http-transport.ts';
import { LIST_NAMES, type ListName } from '../../src/mcp/paging.ts';
import type { Target } from '../instances/spec.ts';
import { conversationKey, DISCOVERY, identityOf } from './caller.ts';
import { Catalog } from './catalog.ts';
import { Channel } from './channel.ts';
import { RpcError } from './errors.ts';
import { Health } from './health.ts';
import type { Pool, Pooled } from './pool.ts';
import { PoolPoster } from './poster.ts';
import type { Call, Freshness, Items, Source, Unsubscribe, UpdateListener } from './source.ts';

/** Calls and lists try at once, so this paces only the watch on a server that is down. */
const MAX_BACKOFF_MS = 30_000;
const SECOND_TRY_MS = 5000;
/** Shorter values, such as `v=1`, are no keys, and hiding them would garble the message. */
const MIN_SECRET = 6;
const DISCOVERY_KEY = '';

export interface RemoteOptions {
  accountId: string;
  target: Target;
  addresses: AddressRule | undefined;
  pool: Pool;
  /** Whether a linked client would hear of a change in its lists. */
  isWatched(): boolean;
  onChange(list: ListName): void;
}

/** A server on the network. Real ones tie state to the connection, so each conversation gets its own. */
export class Remote implements Source {
  readonly health = new Health();
  readonly #options: RemoteOptions;
  readonly #dialer: HttpDialer;
  readonly #catalog: Catalog;
  readonly #open = new Map<string, Pooled>();
  #closed = false;

  constructor(options: RemoteOptions) {
    this.#options = options;
    this.#dialer = new HttpDialer(options.target.kind);
    this.#catalog = new Catalog({
      ...options,
      fetch: (list) => this.#contact(list, () => this.#channel(DISCOVERY_KEY, DISCOVERY).list(list)),
    });
  }

  list(list: ListName, call: Call, freshness?: Freshness): Promise<Items> {
    return this.#catalog.get(list, call, freshness);
  }

  async request(method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    const peer = call.peer && { ...call.peer, log: (entry: JsonObject) => call.peer?.log(this.#hide(entry)) };
    const result = await this.#contact('request', () =>
      this.#conversation(call).request(method, params, { ...call, peer }),
    );
    return result.isError === true ? this.#hide(result) : result;
  }

  subscribe(uri: string, listener: UpdateListener, call: Call): Promise<Unsubscribe> {
    return this.#contact('request', () => this.#conversation(call).subscribe(uri, listener, call));
  }

  close(): void {
    this.#closed = true;
    for (const pooled of this.#open.values()) pooled.close();
  }

  #contact<Result>(what: ListName | 'request', work: () => Promise<Result>): Promise<Result> {
    const safely = async (): Promise<Result> => {
      try {
        return await work();
      } catch (error) {
        const message = this.#hide(plainMessage(error));
        if (error instanceof LinkError) throw new LinkError(error.fault, message, error.status);
        const { code, data } = RpcError.from(error);
        throw new RpcError(code, message, this.#hide(data));
      }
    };
    return this.health.watch(what, safely());
  }

  #conversation({ caller, peer }: Call): Channel {
    const { sampling, elicitation } = peer?.capabilities ?? {};
    return this.#channel(conversationKey(caller), identityOf(caller), { sampling, elicitation });
  }

  #channel(key: string, identity: Identity, relays?: ClientCapabilities): Channel {
    if (this.#closed) throw new LinkError('dropped', 'the instance was changed or deleted');
    return (this.#open.get(key) ?? this.#dial(key, identity, relays)).channel;
  }

  #dial(key: string, identity: Identity, relays: ClientCapabilities | undefined): Pooled {
    const { accountId, target, addresses, pool, isWatched } = this.#options;
    const [url, headers] = [new URL(target.url), { ...target.headers, ...identity }];
    const isDiscovery = key === DISCOVERY_KEY;
    const createPoster = (endpoint: URL): PoolPoster => new PoolPoster(endpoint, addresses);
    const channel = new Channel({
      createTransport: () => this.#dialer.transport({ url, headers: () => headers, addresses, createPoster }),
      maxBackoffMs: MAX_BACKOFF_MS,
      secondTryMs: SECOND_TRY_MS,
      metaOf: () => identity,
      relays,
      onListChanged: (lists) => this.#catalog.outdate(lists),
    });
    const pooled: Pooled = {
      channel,
      isWatched: () => channel.subscriptions.size > 0 || (isDiscovery && isWatched()),
      close: () => {
        channel.link.close();
        this.#open.delete(key);
        pool.remove(accountId, pooled);
      },
    };
    pool.add(accountId, pooled);
    this.#open.set(key, pooled);

    let downs = 0;
    channel.link.on('up', () => {
      this.health.succeed();
      if (isDiscovery && downs > 0) this.#catalog.outdate(LIST_NAMES);
      downs = 0;
    });
    channel.link.on('down', (cause) => {
      this.health.fail(this.#hide(cause.message));
      // One more try tells a cut stream from a dead server. Only a watched channel goes on after that.
      if (++downs > 1 && !pooled.isWatched()) pooled.close();
    });
    return pooled;
  }

  /** Servers echo what they were sent, and a subscriber must not read a publisher's key in an error or a log. */
  #hide<Value>(value: Value): Value {
    if (value === undefined) return value;
    const { secrets } = this.#options.target;
    const longestFirst = secrets.filter(({ length }) => length >= MIN_SECRET).sort((a, b) => b.length - a.length);
    return JSON.parse(JSON.stringify(value), (_key, field) =>
      typeof field === 'string' ? longestFirst.reduce((safe, secret) => safe.replaceAll(secret, '***'), field) : field,
    );
  }
}

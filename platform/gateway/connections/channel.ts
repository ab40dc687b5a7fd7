import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { type ClientCapabilities, ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../../src/base/json.ts';
import { VERSION } from '../../../src/base/version.ts';
import { Link, type LinkOptions } from '../../../src/mcp/client/link.ts';
import { LIST_NAMES, LISTS, type ListName, listAll } from '../../../src/mcp/client/paging.ts';
import { noSchemaCompiler } from '../../../src/mcp/wire/sdk.ts';
import { DISCOVERY } from '../../base/caller.ts';
import { RpcError } from '../core/errors.ts';
import { HOPS_META } from '../core/hops.ts';
import type { Call, Items, Peer, Unsubscribe, UpdateListener } from '../core/source.ts';
import { modernRequest } from './modern-request.ts';
import { sanitise } from './sanitise.ts';
import { Subscriptions } from './subscriptions.ts';

const CALL_MS = 30_000;

export interface ChannelOptions extends Omit<LinkOptions, 'createClient'> {
  /** What a request's `_meta` says of its caller. Nothing of the caller's own `_meta` is passed on. */
  metaOf(call: Call): JsonObject;
  /**
   * Given for a channel that serves one conversation. Only then can the server's own requests and logs be taken to a
   * client, since MCP does not say which call they belong to.
   */
  relays?: ClientCapabilities;
  onListChanged(lists: ListName[]): void;
}

/** One link to a server, with the traffic that comes back along it. */
export class Channel {
  readonly link: Link;
  readonly subscriptions: Subscriptions;
  lastUsed = performance.now();
  /** The server's `instructions`, as of the latest list. */
  instructions: string | undefined;
  readonly #options: ChannelOptions;
  /** The requests in flight, by progress token. */
  readonly #calls = new Map<unknown, Peer | undefined>();
  #lastToken = 0;
  #logLevel: Peer['logLevel'];

  constructor(options: ChannelOptions) {
    this.#options = options;
    this.link = new Link({ ...options, createClient: () => this.#createClient() });
    this.subscriptions = new Subscriptions((method, uri, call) => this.request(method, { uri }, call));
    this.link.on('up', () => {
      this.#logLevel = undefined;
      this.subscriptions.renew();
    });
  }

  get isBusy(): boolean {
    return this.#calls.size > 0;
  }

  request(method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    const { peer, signal, hops = 0 } = call;
    return this.#tracked(peer, (progressToken) => {
      // On Node 20, a key that is added after a spread costs ten times as much as this.
      const _meta: JsonObject = Object.assign({}, this.#options.metaOf(call));
      _meta[HOPS_META] = hops + 1;
      if (peer?.progress) _meta.progressToken = progressToken;
      const withMeta = Object.assign({}, params, { _meta });
      const send = (whole: JsonObject): Promise<JsonObject> =>
        this.link.request(method, whole, { timeoutMs: CALL_MS, signal });
      const begin = (): Promise<JsonObject> => {
        if (this.link.isModern) return modernRequest(send, withMeta, call);
        // The request may have run in part at the server that gave this state.
        if (call.roundTrip?.requestState !== undefined)
          throw new RpcError(ErrorCode.InvalidParams, 'the server that gave this requestState has changed');
        const isNewLevel = this.#options.relays && peer?.logLevel && peer.logLevel !== this.#logLevel;
        return isNewLevel ? this.#setLevel(peer.logLevel).then(() => send(withMeta)) : send(withMeta);
      };
      return this.link.isUp ? begin() : this.link.ready().then(begin);
    });
  }

  subscribe(uri: string, listener: UpdateListener, call: Call): Promise<Unsubscribe> {
    return this.subscriptions.add(uri, listener, call);
  }

  list(list: ListName, onPage: (entries: unknown[]) => void): Promise<Items> {
    const _meta = { ...DISCOVERY, [HOPS_META]: 1 };
    return this.#tracked(undefined, async () => {
      const { client } = await this.link.ready();
      const capabilities = client.getServerCapabilities();
      this.instructions = client.getInstructions();
      // Many small servers declare nothing, and have tools.
      if (list !== 'tools' && !capabilities?.[LISTS[list].feature]) return new Map();
      const items = await listAll(this.link, list, { _meta }, onPage).catch((error) => {
        const isNotOffered = error instanceof McpError && error.code === ErrorCode.MethodNotFound;
        if (isNotOffered) return [];
        throw error;
      });
      return new Map([...items].filter(([key, item]) => sanitise(list, key, item)));
    });
  }

  async #tracked<Result>(peer: Peer | undefined, work: (token: number) => Promise<Result>): Promise<Result> {
    const token = ++this.#lastToken;
    this.#calls.set(token, peer);
    try {
      return await work(token);
    } finally {
      this.#calls.delete(token);
      this.lastUsed = performance.now();
    }
  }

  async #setLevel(level: Peer['logLevel']): Promise<void> {
    this.#logLevel = level;
    if (!this.link.capabilities?.logging) return;
    // A server that refuses to set its log level is still called.
    await this.link.request('logging/setLevel', { level }, { timeoutMs: CALL_MS }).catch(() => {});
  }

  #createClient(): Client {
    const options = { capabilities: this.#options.relays, jsonSchemaValidator: noSchemaCompiler };
    const client = new Client({ name: 'linx-platform', version: VERSION }, options);
    // The SDK loses progress that arrives together with the reply.
    client.removeNotificationHandler('notifications/progress');
    client.fallbackNotificationHandler = async ({ method, params = {} }) => this.#notified(method, params);
    client.fallbackRequestHandler = async ({ method, params }, { signal }) => {
      const peer = /^(sampling|elicitation)\//.test(method) ? this.#peer() : undefined;
      if (!peer) throw new RpcError(ErrorCode.MethodNotFound, 'no client is there to take this request');
      return peer.request(method, params, signal).catch((error) => {
        throw RpcError.from(error);
      });
    };
    return client;
  }

  #notified(method: string, params: JsonObject): void {
    if (method === 'notifications/progress') this.#calls.get(params.progressToken)?.progress?.(params);
    else if (method === 'notifications/message') this.#peer()?.log(params);
    else if (method === 'notifications/resources/updated') this.subscriptions.updated(String(params.uri));
    else this.#options.onListChanged(LIST_NAMES.filter((list) => method === listChangedMethod(list)));
  }

  #peer(): Peer | undefined {
    return this.#options.relays && [...this.#calls.values()].findLast(Boolean);
  }
}

export function listChangedMethod(list: ListName): string {
  return `notifications/${LISTS[list].feature}/list_changed`;
}

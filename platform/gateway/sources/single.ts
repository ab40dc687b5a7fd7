import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { JsonObject } from '../../../src/base/json.ts';
import { VERSION } from '../../../src/base/version.ts';
import type { Link } from '../../../src/mcp/client/link.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';
import { noSchemaCompiler } from '../../../src/mcp/wire/sdk.ts';
import { CALLER_META } from '../../base/caller.ts';
import { Channel, type ChannelOptions } from '../connections/channel.ts';
import { Health } from '../core/health.ts';
import type { Call, Freshness, Items, Source, Unsubscribe, UpdateListener } from '../core/source.ts';
import type { CatalogOptions } from './catalog.ts';
import { Catalog } from './catalog.ts';

/** A server that all callers reach over one link, and that learns who calls from `_meta`: a built-in or a pipe. */
export class SingleLink implements Source {
  readonly link: Link;
  readonly health = new Health().succeed();
  readonly #channel: Channel;
  readonly #catalog: Catalog;

  constructor(options: Omit<ChannelOptions, 'onListChanged'>, lists: Pick<CatalogOptions, 'onChange' | 'holding'>) {
    this.#channel = new Channel({ ...options, onListChanged: (lists) => this.#catalog.outdate(lists) });
    this.#catalog = new Catalog({
      ...lists,
      fetch: (list, onPage) => this.health.watch(list, this.#channel.list(list, onPage)),
      isWatched: () => this.link.isUp,
    });
    this.link = this.#channel.link;
  }

  list(list: ListName, call: Pick<Call, 'hops'>, freshness?: Freshness): Promise<Items> {
    return this.#catalog.get(list, call, freshness);
  }

  request(method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    return this.health.watch('request', this.#channel.request(method, params, call));
  }

  subscribe(uri: string, listener: UpdateListener, call: Call): Promise<Unsubscribe> {
    return this.#channel.subscribe(uri, listener, call);
  }

  close(): void {
    this.link.close();
    this.#catalog.close();
  }
}

export interface BuiltinServer {
  id: string;
  /** The service's id in the store. */
  name: string;
  register(server: McpServer): void;
}

/** A built-in service is an MCP server like any other, reached through the same link, but in memory. */
export function linkToBuiltin(service: BuiltinServer): SingleLink {
  const createTransport = (): InMemoryTransport => {
    const [ours, theirs] = InMemoryTransport.createLinkedPair();
    const server = new McpServer({ name: service.id, version: VERSION }, { jsonSchemaValidator: noSchemaCompiler });
    service.register(server);
    void server.connect(theirs);
    return ours;
  };
  // A built-in service's lists never change.
  return new SingleLink(
    { createTransport, metaOf: ({ caller }) => ({ [CALLER_META]: caller }) },
    { onChange: () => {} },
  );
}

import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';
import { LinkError } from '../../../src/mcp/wire/errors.ts';
import type { SocketTransport } from '../../../src/mcp/wire/socket.ts';
import type { Grant } from '../../base/grant.ts';
import type { Status } from '../../registry/instances/status.ts';
import { ToolChanged } from '../core/errors.ts';
import type {
  Call,
  Freshness,
  Instructions,
  Items,
  Member,
  Source,
  Unsubscribe,
  UpdateListener,
} from '../core/source.ts';
import { SingleLink } from '../sources/single.ts';
import { pipedKey } from './piped-names.ts';

export const pipeView = z.object({
  name: z.string(),
  device_id: z.string().nullable().describe('The one device that it serves, if it came with a device token'),
  connected_at: z.string(),
});

/** A server that has dialled the proxy and shaken hands. */
export interface Dialled {
  grant: Grant;
  name: string;
  server: SingleLink;
  instructions: string | undefined;
  socket: Pick<SocketTransport, 'confirm' | 'close' | 'failure'>;
}

/** What every node knows of a pipe. */
export interface PipeFacts {
  /** Names this one connection. */
  key: string;
  id: string;
  prefix: string;
  grant: Grant;
  name: string;
  connectedAt: string;
  instructions: string | undefined;
}

/** The way to a pipe's server, on this node or through another. */
export interface PipeEnd {
  server: Source;
  /** Ends the pipe unless its server answers a ping in this time. */
  confirm(ms: number): Promise<unknown>;
  /** Only on the pipe's own node. */
  close?(): void;
}

/** A server that has dialled the proxy, as a member of its account's merged pipes. */
export class Pipe implements Member {
  readonly id: string;
  readonly prefix: string;
  readonly facts: PipeFacts;
  readonly end: PipeEnd;

  constructor(facts: PipeFacts, end: PipeEnd) {
    this.id = facts.id;
    this.prefix = facts.prefix;
    this.facts = facts;
    this.end = end;
  }

  get view(): z.output<typeof pipeView> {
    const { name, grant, connectedAt } = this.facts;
    return { name, device_id: grant.device?.id ?? null, connected_at: connectedAt };
  }

  /** Undefined for another node's pipe. */
  get status(): Status | undefined {
    if (!(this.end.server instanceof SingleLink)) return undefined;
    const { last_error, ...rest } = this.end.server.health.status;
    return { ...rest, last_error: last_error && { ...last_error, message: this.#named(last_error.message) } };
  }

  /** A live request is served as a recent one, which does not fail, so that one pipe cannot hide the others' tools. */
  list(list: ListName, call: Call, freshness?: Freshness): Promise<Items> {
    const { server } = this.end;
    return server.list(list, call, freshness === 'live' ? 'recent' : freshness);
  }

  async request(method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    const { grant } = this.facts;
    if (call.pipedKey && call.pipedKey !== pipedKey(grant.device !== undefined, this.id, String(params.name)))
      throw new ToolChanged(String(params.name));
    return this.end.server.request(method, params, call).catch((error) => {
      throw error instanceof LinkError ? new LinkError(error.fault, this.#named(error.message)) : error;
    });
  }

  subscribe(uri: string, listener: UpdateListener, call: Call): Promise<Unsubscribe> {
    return this.end.server.subscribe(uri, listener, call);
  }

  async instructions(): Promise<Instructions[]> {
    const { name, instructions } = this.facts;
    return instructions ? [{ server: name, text: instructions }] : [];
  }

  #named(cause: string): string {
    return `${cause} (from "${this.facts.name}")`;
  }
}

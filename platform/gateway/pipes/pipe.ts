import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';
import { LinkError } from '../../../src/mcp/wire/errors.ts';
import type { SocketTransport } from '../../../src/mcp/wire/socket.ts';
import { now } from '../../base/clock.ts';
import type { Grant } from '../../base/grant.ts';
import type { Status } from '../../registry/instances/status.ts';
import { ToolChanged } from '../core/errors.ts';
import type { Call, Freshness, Instructions, Items, Member, Unsubscribe, UpdateListener } from '../core/source.ts';
import type { SingleLink } from '../sources/single.ts';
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
  socket: Pick<SocketTransport, 'confirm' | 'failure'>;
}

/** A server that has dialled the proxy, as a member of its account's merged pipes. */
export class Pipe implements Member {
  readonly id: string;
  readonly prefix: string;
  readonly dialled: Dialled;
  readonly view: z.output<typeof pipeView>;

  constructor(dialled: Dialled, id: string, prefix: string) {
    this.id = id;
    this.prefix = prefix;
    this.dialled = dialled;
    this.view = { name: dialled.name, device_id: dialled.grant.device?.id ?? null, connected_at: now() };
  }

  get status(): Status {
    const { last_error, ...rest } = this.dialled.server.health.status;
    return { ...rest, last_error: last_error && { ...last_error, message: this.#named(last_error.message) } };
  }

  /** A live request is served as a recent one, which does not fail, so that one pipe cannot hide the others' tools. */
  list(list: ListName, call: Call, freshness?: Freshness): Promise<Items> {
    const { server } = this.dialled;
    return server.list(list, call, freshness === 'live' ? 'recent' : freshness);
  }

  async request(method: string, params: JsonObject, call: Call): Promise<JsonObject> {
    const { grant } = this.dialled;
    if (call.pipedKey && call.pipedKey !== pipedKey(grant.device !== undefined, this.id, String(params.name)))
      throw new ToolChanged(String(params.name));
    return this.dialled.server.request(method, params, call).catch((error) => {
      throw error instanceof LinkError ? new LinkError(error.fault, this.#named(error.message)) : error;
    });
  }

  subscribe(uri: string, listener: UpdateListener, call: Call): Promise<Unsubscribe> {
    return this.dialled.server.subscribe(uri, listener, call);
  }

  async instructions(): Promise<Instructions[]> {
    const { name, server } = this.dialled;
    return server.instructionText ? [{ server: name, text: server.instructionText }] : [];
  }

  #named(cause: string): string {
    return `${cause} (from "${this.dialled.name}")`;
  }
}

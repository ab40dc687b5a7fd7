// Requests and subscriptions for a server whose connection another node holds.
import type { JsonObject } from '../../../src/base/json.ts';
import { LinkError } from '../../../src/mcp/wire/errors.ts';
import { ApiError } from '../../base/errors.ts';
import type { Remote } from '../../cluster/cluster.ts';
import type { InFlight } from '../../http/in-flight.ts';
import type { Call, Source, Unsubscribe, UpdateListener } from '../core/source.ts';

export type FarSource = Pick<Source, 'request' | 'subscribe'>;

/** `key` names the server on its node. */
export interface SourceService {
  request(key: string, method: string, params: JsonObject, call: Call): Promise<JsonObject>;
  /** Lasts until `call.signal` aborts. */
  watch(key: string, uri: string, call: Call, onUpdate: UpdateListener, onBegun: () => void): Promise<void>;
}

/** The holder's end. `find` gives undefined for a server that it no longer has. */
export function serveSources(find: (key: string) => FarSource | undefined, inFlight: InFlight): SourceService {
  const sourceOf = (key: string): FarSource => {
    const source = find(key);
    if (!source) throw new LinkError('dropped', 'its connection has ended');
    return source;
  };
  return {
    request: (key, ...args) => inFlight.track(() => sourceOf(key).request(...args)),
    async watch(key, uri, { signal, ...call }, onUpdate, onBegun): Promise<void> {
      const stop = await sourceOf(key).subscribe(uri, onUpdate, call);
      onBegun();
      if (!signal?.aborted) await new Promise<void>((resolve) => signal?.addEventListener('abort', () => resolve()));
      stop();
    },
  };
}

export function farSource(there: Remote<SourceService>, key: string): FarSource {
  return {
    request: (method, params, { caller, signal, peer, roundTrip, hops }) =>
      there.request(key, method, params, { caller, signal, peer, roundTrip, hops }).catch(asLinkError),
    subscribe: (uri, listener, { caller, hops }) =>
      new Promise<Unsubscribe>((resolve, reject) => {
        const end = new AbortController();
        const onBegun = (): void => resolve(() => end.abort());
        there.watch(key, uri, { caller, hops, signal: end.signal }, listener, onBegun).catch(asLinkError).catch(reject);
      }),
  };
}

/** To a caller, the loss of the node that held a connection is the loss of that connection. */
export function asLinkError(error: unknown): never {
  throw error instanceof ApiError ? new LinkError('dropped', error.detail) : error;
}

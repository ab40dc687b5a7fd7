// Requests and subscriptions for a server whose connection another node holds.
import type { JsonObject } from '../../../src/base/json.ts';
import { LinkError } from '../../../src/mcp/wire/errors.ts';
import { ApiError } from '../../base/errors.ts';
import type { Cluster, Remote } from '../../cluster/cluster.ts';
import type { InFlight } from '../../http/in-flight.ts';
import type { Call, Source, Unsubscribe, UpdateListener } from '../core/source.ts';

export interface FarSource extends Pick<Source, 'request'> {
  /** `onLost` is called if the node that holds the subscription goes. */
  subscribe(uri: string, listener: UpdateListener, call: Call, onLost?: () => void): Promise<Unsubscribe>;
}

/** `key` names the server on its node. */
export interface SourceService {
  request(key: string, method: string, params: JsonObject, call: Call): Promise<JsonObject>;
  /** Lasts until `call.signal` aborts. */
  watch(key: string, uri: string, call: Call, onUpdate: UpdateListener, onBegun: () => void): Promise<void>;
}

/** The holder's end. `find` gives undefined for a server that it no longer has. */
export function serveSources(
  find: (key: string) => FarSource | undefined,
  cluster: Cluster,
  inFlight: InFlight,
): SourceService {
  const sourceOf = async (key: string): Promise<FarSource> => {
    await cluster.whenCurrent();
    const source = find(key);
    if (!source) throw new LinkError('dropped', 'its connection has ended');
    return source;
  };
  return {
    request: (key, ...args) => inFlight.track(async () => (await sourceOf(key)).request(...args)),
    async watch(key, uri, { signal, ...call }, onUpdate, onBegun): Promise<void> {
      const stop = await (await sourceOf(key)).subscribe(uri, onUpdate, call);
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
    subscribe: (uri, listener, { caller, hops }, onLost) =>
      new Promise<Unsubscribe>((resolve, reject) => {
        const end = new AbortController();
        let onFailure = reject;
        const onBegun = (): void => {
          onFailure = () => end.signal.aborted || onLost?.();
          resolve(() => end.abort());
        };
        const watched = there.watch(key, uri, { caller, hops, signal: end.signal }, listener, onBegun);
        watched.catch(asLinkError).then(
          () => onFailure(),
          (error) => onFailure(error),
        );
      }),
  };
}

/** To a caller, the loss of the node that held a connection is the loss of that connection. */
export function asLinkError(error: unknown): never {
  throw error instanceof ApiError ? new LinkError('dropped', error.detail) : error;
}

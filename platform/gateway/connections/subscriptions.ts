import type { Call, Unsubscribe, UpdateListener } from '../core/source.ts';

type Send = (method: string, uri: string, call: Call) => Promise<unknown>;

interface Watched {
  listeners: Set<UpdateListener>;
  /** The first subscriber's call, without the parts that belonged to that one request. */
  call: Call;
  subscribed: Promise<unknown>;
  /** Whether the server accepted the subscription. If so, it is sent again in a new session. */
  established: boolean;
}

/** The resources watched on one link. The server is told once for each, however many clients listen. */
export class Subscriptions {
  readonly #send: Send;
  readonly #byUri = new Map<string, Watched>();

  constructor(send: Send) {
    this.#send = send;
  }

  get size(): number {
    return this.#byUri.size;
  }

  async add(uri: string, listener: UpdateListener, { caller, hops }: Call): Promise<Unsubscribe> {
    const call = { caller, hops };
    const watched = this.#byUri.get(uri) ?? {
      listeners: new Set(),
      call,
      subscribed: this.#send('resources/subscribe', uri, call),
      established: false,
    };
    this.#byUri.set(uri, watched);
    watched.listeners.add(listener);
    const remove = (): void => {
      if (!watched.listeners.delete(listener) || watched.listeners.size > 0) return;
      this.#byUri.delete(uri);
      if (watched.established) this.#send('resources/unsubscribe', uri, watched.call).catch(() => {});
    };
    try {
      await watched.subscribed;
    } catch (error) {
      remove();
      throw error;
    }
    watched.established = true;
    return remove;
  }

  /** Passes an update to its subscribers. MCP lets `uri` name a part of the resource that was subscribed to. */
  updated(uri: string): void {
    for (const [watchedUri, { listeners }] of this.#byUri) {
      const isWithin = uri === watchedUri || uri.startsWith(watchedUri.replace(/\/?$/, '/'));
      if (isWithin) for (const listener of listeners) listener(uri);
    }
  }

  /** After a new handshake. Each resource may have changed while the link was down, so its listeners are told. */
  renew(): void {
    for (const [uri, { call, established }] of this.#byUri) {
      if (!established) continue;
      this.#send('resources/subscribe', uri, call).then(
        () => this.updated(uri),
        () => {}, // A failure shows in the server's status.
      );
    }
  }
}

import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { heapSize } from '../../../src/base/json.ts';
import type { Holding } from '../../base/budget.ts';
import { RpcError } from '../../gateway/core/errors.ts';
import type { Call, Source, Unsubscribe, UpdateListener } from '../../gateway/core/source.ts';

export const MAX_WATCHES = 1000;
const WATCH_BYTES = 1024;

interface Watch {
  call: Call;
  /** Resolves to the function that unsubscribes, or to undefined if the subscription failed. */
  stop: Promise<Unsubscribe | undefined>;
}

/** The resources that one client has subscribed to. They outlast the servers behind them. */
export class Watches {
  readonly #source: Source;
  readonly #holding: Holding;
  readonly #onUpdate: UpdateListener;
  readonly #byUri = new Map<unknown, Watch>();

  constructor(source: Source, holding: Holding, onUpdate: UpdateListener) {
    this.#holding = holding;
    this.#source = source;
    this.#onUpdate = onUpdate;
  }

  async add(uri: unknown, { caller, hops }: Call): Promise<void> {
    if (typeof uri !== 'string') throw new RpcError(ErrorCode.InvalidParams, 'the request names no resource');
    if (!this.#byUri.has(uri) && this.#byUri.size >= MAX_WATCHES) {
      throw new RpcError(ErrorCode.InvalidRequest, `a session may hold up to ${MAX_WATCHES} subscriptions`);
    }
    if (!this.#byUri.has(uri)) this.#holding.grow(WATCH_BYTES + heapSize(uri));
    try {
      await this.#start(uri, { caller, hops });
    } catch (error) {
      this.remove(uri);
      throw error;
    }
  }

  remove(uri: unknown): void {
    void this.#byUri.get(uri)?.stop.then((stop) => stop?.());
    if (this.#byUri.delete(uri)) this.#holding.tryGrow(-WATCH_BYTES - heapSize(uri));
  }

  clear(): void {
    for (const uri of this.#byUri.keys()) this.remove(uri);
  }

  /** Finds each resource's server again. One that has none now is tried again at the next change. */
  renew(): void {
    for (const [uri, { call }] of this.#byUri) this.#start(uri as string, call).catch(() => {});
  }

  /** The new subscription starts before the old one stops, so a server that is still the same notices nothing. */
  #start(uri: string, call: Call): Promise<Unsubscribe> {
    const before = this.#byUri.get(uri);
    // Each subscription gets a new listener, as stopping the old one would remove a shared listener from both.
    const started = this.#source.subscribe(uri, (updated) => this.#onUpdate(updated), call);
    const stop = started.catch(() => undefined);
    this.#byUri.set(uri, { call, stop });
    void stop.then(async () => (await before?.stop)?.());
    return started;
  }
}

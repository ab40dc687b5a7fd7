import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '../base/errors.ts';

/** The time left for the last answers to reach their sockets. */
const FLUSH_MS = 100;

/** The calls that are under way, so that a stop can let them finish. */
export class InFlight {
  isDraining = false;
  readonly #calls = new Set<Promise<unknown>>();

  async track<Result>(work: () => Promise<Result>): Promise<Result> {
    if (this.isDraining) throw stopping();
    const call = work();
    this.#calls.add(call);
    try {
      return await call;
    } finally {
      this.#calls.delete(call);
    }
  }

  /** Refuses new calls, and waits this long at most for the others. */
  async drain(ms: number): Promise<void> {
    this.isDraining = true;
    if (this.#calls.size === 0) return;
    await Promise.race([Promise.allSettled(this.#calls), sleep(ms, undefined, { ref: false })]);
    await sleep(FLUSH_MS);
  }
}

export function stopping(): ApiError {
  return new ApiError(503, 'stopping', 'the platform is stopping. Try again in a moment');
}

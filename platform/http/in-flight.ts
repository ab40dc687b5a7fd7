import { setTimeout as sleep } from 'node:timers/promises';
import { ApiError } from '../base/errors.ts';

/** The time left for the last answers to reach their sockets. */
const FLUSH_MS = 100;
const CHECK_MS = 20;

/** The calls that are under way, so that a stop can let them finish. */
export class InFlight {
  isDraining = false;
  #count = 0;
  #isOver = false;

  /** With `isPartOfCall`, it is refused only once the stop has ended its wait. */
  async track<Result>(work: () => Promise<Result>, isPartOfCall: boolean = false): Promise<Result> {
    if (isPartOfCall ? this.#isOver : this.isDraining) throw stopping();
    this.#count++;
    try {
      return await work();
    } finally {
      this.#count--;
    }
  }

  /** Refuses new calls, and waits this long at most for the others. */
  async drain(ms: number): Promise<void> {
    const [end, wasBusy] = [performance.now() + ms, this.#count > 0];
    this.isDraining = true;
    while (this.#count > 0 && performance.now() < end) await sleep(CHECK_MS);
    this.#isOver = true;
    if (wasBusy) await sleep(FLUSH_MS);
  }
}

export function stopping(): ApiError {
  return new ApiError(503, 'stopping', 'the platform is stopping. Try again in a moment');
}

import pLimit, { type LimitFunction } from 'p-limit';

/** Runs the jobs that have the same key one at a time, in their order. */
export class KeyedQueue {
  readonly #queues = new Map<string, LimitFunction>();

  run<Result>(key: string, job: () => Promise<Result>): Promise<Result> {
    const queue = this.#queues.get(key) ?? pLimit(1);
    this.#queues.set(key, queue);
    return queue(() => job().finally(() => queue.pendingCount === 0 && this.#queues.delete(key)));
  }
}

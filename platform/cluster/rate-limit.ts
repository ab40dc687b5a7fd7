import { type ApiError, tooMany } from '../base/errors.ts';

export const WINDOW_MS = { 'a minute': 60_000, 'an hour': 3_600_000 };
export type Window = keyof typeof WINDOW_MS;

/** Counts calls by key, in fixed windows, in this process. */
export class RateLimit {
  readonly #most: number;
  readonly #things: string;
  readonly #window: Window;
  readonly #counts = new Map<string, number>();
  #windowStart = performance.now();

  /** `most` is the number allowed in a window, and 0 means no limit. */
  constructor(most: number, things: string = 'calls', window: Window = 'a minute') {
    this.#things = things;
    this.#most = most;
    this.#window = window;
  }

  /** Counts one call, or `amount` of what is limited. It refuses once the limit has been reached. */
  take(key: string, amount: number = 1): void {
    if (this.#most === 0) return;
    const [now, windowMs] = [performance.now(), WINDOW_MS[this.#window]];
    if (now - this.#windowStart >= windowMs) {
      this.#counts.clear();
      this.#windowStart = now;
    }
    const count = this.#counts.get(key) ?? 0;
    if (count < this.#most) return void this.#counts.set(key, count + amount);
    throw overLimit(this.#most, this.#things, this.#window, this.#windowStart + windowMs - now);
  }

  /** Undoes one `take`, for a call that should not count after all. */
  giveBack(key: string): void {
    const count = this.#counts.get(key);
    if (count) this.#counts.set(key, count - 1);
  }
}

export function overLimit(most: number, things: string, window: Window, waitMs: number): ApiError {
  const seconds = Math.ceil(waitMs / 1000);
  const refusal = tooMany(things, `the limit is ${most} ${things} ${window}. Try again in ${seconds} s`);
  refusal.retryAfterSeconds = seconds;
  return refusal;
}

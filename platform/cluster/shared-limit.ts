import type { Cluster } from './cluster.ts';
import { overLimit, RateLimit, WINDOW_MS, type Window } from './rate-limit.ts';

/** A rate limit that is one for all nodes. */
export interface Limit {
  /** Counts one call, or `amount`. It throws, or gives a promise that rejects, once the limit has been reached. */
  take(key: string, amount?: number): Promise<void> | undefined;
}

type Sharer = NonNullable<Cluster['share']>;

/** What this node has of one key's present window. */
interface Part {
  left: number;
  used: number;
  /** What no node had taken when this one last asked. */
  remaining: number;
  endsAt: number;
  refill?: Promise<void>;
}

export function limitOf(cluster: Cluster, most: number, things: string = 'calls', window: Window = 'a minute'): Limit {
  const share = cluster.share?.bind(cluster);
  if (share && most > 0) return new SharedLimit(share, most, things, window);
  const own = new RateLimit(most, things, window);
  return { take: (key, amount) => void own.take(key, amount) };
}

/**
 * Takes a key's allowance from the database in shares, so that a busy key seldom costs a query. Shares begin at a 256th,
 * grow with use and shrink near the limit. While the database answers, the limit is never passed. A share that one node leaves
 * unused is lost to the others.
 */
class SharedLimit implements Limit {
  readonly #share: Sharer;
  readonly #most: number;
  readonly #things: string;
  readonly #window: Window;
  readonly #parts = new Map<string, Part>();
  #sweptAt = performance.now();

  constructor(share: Sharer, most: number, things: string, window: Window) {
    this.#share = share;
    this.#most = most;
    this.#things = things;
    this.#window = window;
  }

  take(key: string, amount: number = 1): Promise<void> | undefined {
    const now = performance.now();
    const part = this.#partOf(key, now);
    if (part.left > 0) {
      part.left -= amount;
      part.used += amount;
      return undefined;
    }
    if (part.remaining <= 0) throw overLimit(this.#most, this.#things, this.#window, part.endsAt - now);
    part.refill ??= this.#refill(key, part).finally(() => (part.refill = undefined));
    return part.refill.then(() => this.take(key, amount));
  }

  #partOf(key: string, now: number): Part {
    const windowMs = WINDOW_MS[this.#window];
    if (now - this.#sweptAt > windowMs) {
      for (const [each, { endsAt }] of this.#parts) if (endsAt <= now) this.#parts.delete(each);
      this.#sweptAt = now;
    }
    const known = this.#parts.get(key);
    if (known && known.endsAt > now) return known;
    const part = { left: 0, used: 0, remaining: this.#most, endsAt: now + windowMs };
    this.#parts.set(key, part);
    return part;
  }

  /** While the database is down, each node counts alone. */
  async #refill(key: string, part: Part): Promise<void> {
    const wanted = Math.max(1, Math.floor(Math.min(Math.max(part.used, this.#most / 256), part.remaining / 16)));
    const share = { key: `${this.#things} ${key}`, wanted, most: this.#most, windowMs: WINDOW_MS[this.#window] };
    const allowance = await this.#share(share);
    part.left += allowance?.granted ?? wanted;
    part.remaining = allowance?.remaining ?? part.remaining - wanted;
    if (allowance) part.endsAt = performance.now() + allowance.endsInMs;
  }
}

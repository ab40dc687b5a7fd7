/** A message this short is never made to wait for the budget. */
const FREE_BYTES = 64 * 1024;

/** Counts the unfinished message of one connection. */
export interface Meter {
  /** Counts bytes that arrived. If it returns a promise, read nothing more until that resolves. */
  add(bytes: number): Promise<void> | undefined;
  /** Call this when the message is whole, or the connection has ended. */
  reset(): void;
}

/**
 * Bounds the unfinished messages of many connections together. Past the limit only the oldest is read on, so each gets
 * its turn, and none is lost.
 */
export class Inflow {
  readonly #limit: number;
  /** The size so far of each long message, oldest first. */
  readonly #sizes = new Map<Meter, number>();
  readonly #waiting = new Map<Meter, { ready: Promise<void>; resume(): void }>();
  #total = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  meter(): Meter {
    let size = 0;
    const meter: Meter = {
      add: (bytes) => {
        size += bytes;
        return size > FREE_BYTES ? this.#hold(meter, size) : undefined;
      },
      reset: () => {
        size = 0;
        this.#release(meter);
      },
    };
    return meter;
  }

  #hold(meter: Meter, size: number): Promise<void> | undefined {
    this.#total += size - (this.#sizes.get(meter) ?? 0);
    this.#sizes.set(meter, size);
    if (this.#mayRead(meter)) return undefined;
    let resume = (): void => {};
    const waiting = this.#waiting.get(meter) ?? { ready: new Promise<void>((resolve) => (resume = resolve)), resume };
    this.#waiting.set(meter, waiting);
    return waiting.ready;
  }

  #release(meter: Meter): void {
    const size = this.#sizes.get(meter);
    if (size === undefined) return;
    this.#total -= size;
    this.#sizes.delete(meter);
    for (const [other, { resume }] of this.#waiting) {
      if (other !== meter && !this.#mayRead(other)) continue;
      this.#waiting.delete(other);
      resume();
    }
  }

  #mayRead(meter: Meter): boolean {
    return this.#total <= this.#limit || this.#sizes.keys().next().value === meter;
  }
}

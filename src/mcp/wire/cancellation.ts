/** As much of an `AbortSignal` as a relayed call needs. */
export interface CancelSignal {
  readonly aborted: boolean;
  addEventListener(type: 'abort', listener: () => void): void;
  removeEventListener(type: 'abort', listener: () => void): void;
}

/** A light stand-in for `AbortController`, which on Node 20 would be a tenth of a relayed call's CPU time. */
export class Cancellation implements CancelSignal {
  aborted = false;
  #listeners: (() => void)[] = [];

  addEventListener(_type: 'abort', listener: () => void): void {
    this.#listeners.push(listener);
  }

  removeEventListener(_type: 'abort', listener: () => void): void {
    this.#listeners = this.#listeners.filter((other) => other !== listener);
  }

  abort(): void {
    this.aborted = true;
    for (const listener of this.#listeners.splice(0)) listener();
  }
}

/** A real signal, for the libraries that want one. */
export function abortSignalOf(signal: CancelSignal | undefined): AbortSignal {
  const real = new AbortController();
  if (signal?.aborted) real.abort();
  signal?.addEventListener('abort', () => real.abort());
  return real.signal;
}

import { randomUUID } from 'node:crypto';

const QUIET_MS = 120_000;

/**
 * Names the conversation, for `X-Linx-Session-Id`. A new one starts with the first turn after a long quiet, in which
 * nothing played either.
 */
export class Conversation {
  #id: string = randomUUID();
  #turnsOpen = 0;
  /** Something began to play during this conversation, and has not ended. */
  #isPlaying = false;
  // The monotonic clock: a Pi's wall clock jumps once it finds the network.
  #quietSince = performance.now();

  get id(): string {
    return this.#id;
  }

  async turn<T>(run: () => Promise<T>): Promise<T> {
    if (this.#isOver) this.#id = randomUUID();
    return this.call(run);
  }

  /** A direct call starts no new conversation, but keeps this one going. */
  async call<T>(run: () => Promise<T>): Promise<T> {
    this.#turnsOpen++;
    try {
      return await run();
    } finally {
      this.#turnsOpen--;
      this.#quietSince = performance.now();
    }
  }

  /** Call this whenever the player may have changed. */
  notePlayer(hasTrack: boolean): void {
    if (this.#isPlaying && !hasTrack) this.#quietSince = performance.now();
    this.#isPlaying = hasTrack && !this.#isOver;
  }

  get #isOver(): boolean {
    return this.#turnsOpen === 0 && !this.#isPlaying && performance.now() - this.#quietSince >= QUIET_MS;
  }
}

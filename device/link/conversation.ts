import { randomUUID } from 'node:crypto';

const QUIET_MS = 120_000;

/** Names the conversation, for `X-Linx-Session-Id`. A new one starts with the first turn after a long quiet. */
export class Conversation {
  #id: string = randomUUID();
  #turnsOpen = 0;
  // The monotonic clock: a Pi's wall clock jumps once it finds the network.
  #quietSince = performance.now();

  get id(): string {
    return this.#id;
  }

  async turn<T>(run: () => Promise<T>): Promise<T> {
    if (this.#turnsOpen === 0 && performance.now() - this.#quietSince >= QUIET_MS) this.#id = randomUUID();
    this.#turnsOpen++;
    try {
      return await run();
    } finally {
      this.#turnsOpen--;
      this.#quietSince = performance.now();
    }
  }
}

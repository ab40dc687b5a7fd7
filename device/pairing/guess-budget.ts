const [MAX_GUESSES, RESERVED] = [200, 100];
const REFILL_MS = 5 * 60_000;

/**
 * Each challenge that fails was one guess at our code, though an honest platform sends one whenever another speaker's
 * code is typed. All platforms share one allowance, so an impostor's chance is 1 in 5,000, and 1 in 3,500 for each day more.
 */
export class GuessBudget {
  #left = MAX_GUESSES;
  #countedAt = performance.now();

  /** The last guesses are kept for the platforms that have used fewest, so that one impostor cannot lock the others out. */
  allows(used: number): boolean {
    const now = performance.now();
    this.#left = Math.min(MAX_GUESSES, this.#left + (now - this.#countedAt) / REFILL_MS);
    this.#countedAt = now;
    return this.#left >= 1 + Math.min(used, RESERVED);
  }

  take(): void {
    this.#left--;
  }
}

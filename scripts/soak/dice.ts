import { createHash } from 'node:crypto';

/** Chance that a seed repeats. */
export class Dice {
  readonly #seed: string;
  #throws = 0;

  constructor(seed: string) {
    this.#seed = seed;
  }

  /** A whole number, of which `most` is the highest. */
  between(least: number, most: number): number {
    const hash = createHash('sha256')
      .update(`${this.#seed} ${this.#throws++}`)
      .digest();
    return least + (hash.readUInt32BE() % (most - least + 1));
  }

  shuffled<Item>(items: readonly Item[]): Item[] {
    const left = [...items];
    return items.flatMap(() => left.splice(this.between(0, left.length - 1), 1));
  }
}

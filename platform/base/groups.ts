const NONE: ReadonlySet<never> = new Set();

/** A map from keys to sets of items, each in the order of adding. An empty set is removed. */
export class Groups<Item> {
  readonly #byKey = new Map<string, Set<Item>>();

  of(key: string): ReadonlySet<Item> {
    return this.#byKey.get(key) ?? NONE;
  }

  all(): Item[] {
    return [...this.#byKey.values()].flatMap((group) => [...group]);
  }

  add(key: string, item: Item): void {
    this.#byKey.set(key, (this.#byKey.get(key) ?? new Set<Item>()).add(item));
  }

  delete(key: string, item: Item): void {
    const group = this.#byKey.get(key);
    group?.delete(item);
    if (group?.size === 0) this.#byKey.delete(key);
  }
}

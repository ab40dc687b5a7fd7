/** Things that are loaded once, when first asked for. What is missing, or fails to load, is not remembered. */
export class LazyMap<Value> {
  readonly #load: (id: string) => Promise<Value | undefined>;
  readonly #promises = new Map<string, Promise<Value | undefined>>();
  readonly #values = new Map<string, Value>();

  constructor(load: (id: string) => Promise<Value | undefined>) {
    this.#load = load;
  }

  get(id: string): Promise<Value | undefined> {
    const promise = this.#promises.get(id) ?? this.#first(id);
    this.#promises.set(id, promise);
    return promise;
  }

  /** The value, if it is loaded or being loaded. It never starts a load. */
  async known(id: string): Promise<Value | undefined> {
    return this.#promises.get(id);
  }

  peek(id: string): Value | undefined {
    return this.#values.get(id);
  }

  /** Of what is loaded or being loaded. */
  ids(): string[] {
    return [...this.#promises.keys()];
  }

  values(): Value[] {
    return [...this.#values.values()];
  }

  forget(id: string): void {
    this.#promises.delete(id);
    this.#values.delete(id);
  }

  async #first(id: string): Promise<Value | undefined> {
    let value: Value | undefined;
    try {
      value = await this.#load(id);
    } finally {
      if (value === undefined) this.#promises.delete(id);
      else this.#values.set(id, value);
    }
    return value;
  }
}

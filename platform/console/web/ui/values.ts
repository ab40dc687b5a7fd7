/** What a form holds. */
export class Values {
  readonly #data: FormData;

  constructor(form: HTMLFormElement) {
    this.#data = new FormData(form);
  }

  /** Exactly as typed. */
  raw(name: string): string {
    return String(this.#data.get(name) ?? '');
  }

  text(name: string): string {
    return this.raw(name).trim();
  }

  all(name: string): string[] {
    return this.#data.getAll(name).map((value) => String(value).trim());
  }

  /** Items that were typed between commas, or between other marks. */
  list(name: string, between: RegExp = /[,，、]/): string[] {
    return this.text(name)
      .split(between)
      .map((item) => item.trim())
      .filter(Boolean);
  }

  equals(other: Values): boolean {
    return JSON.stringify([...this.#data]) === JSON.stringify([...other.#data]);
  }

  file(name: string): File {
    return this.#data.get(name) as File;
  }

  has(name: string): boolean {
    return this.#data.has(name);
  }
}

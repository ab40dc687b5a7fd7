/** Starts a string that stands for a long integer while JSON is read or written. It never leaves this process. */
export const INTEGER_MARK = `integer${Math.random().toString(36).slice(2)}:`;
const MARKED = new RegExp(`"${INTEGER_MARK}(-?\\d+)"`, 'g');

/** Set while `writeJson` runs. It counts the long integers that were met. */
let marked: number | undefined;

/**
 * A JSON integer whose digits a JavaScript number would change, such as a 64-bit id. Unlike a BigInt it does not make
 * `JSON.stringify` throw, which gives its digits as a string.
 */
export class LongInteger {
  readonly digits: string;

  constructor(digits: string) {
    this.digits = digits;
  }

  toString(): string {
    return this.digits;
  }

  toJSON(): string {
    if (marked === undefined) return this.digits;
    marked++;
    return `${INTEGER_MARK}${this.digits}`;
  }
}

/** `JSON.stringify`, with each long integer as a number. Node 20 has no `JSON.rawJSON`. */
export function writeJson(value: unknown): string {
  marked = 0;
  try {
    const text = JSON.stringify(value);
    return marked > 0 ? text.replace(MARKED, '$1') : text;
  } finally {
    marked = undefined;
  }
}

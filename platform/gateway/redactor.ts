import { escapeUTF8 } from 'entities';
import { anyOf } from '../../src/text.ts';

const BLANK = '***';
/** `***` in base64. */
const BASE64_BLANK = 'Kioq';
/** A shorter secret is blanked only where it stands alone, as it could be a part of any word. */
const MIN_EMBEDDED = 6;
const MIN_BASE64 = 8;

/** Blanks secrets out of JSON, in the forms in which servers repeat them: plain, escaped, in a URL or in base64. */
export class Redactor {
  readonly #pattern: RegExp;
  readonly #base64: ReadonlySet<string>;

  /** Undefined if there is nothing to blank. */
  static of(secrets: readonly string[]): Redactor | undefined {
    return secrets.length > 0 ? new Redactor(secrets) : undefined;
  }

  private constructor(secrets: readonly string[]) {
    const written = [...new Set(secrets.flatMap(writtenForms))];
    this.#base64 = new Set(secrets.flatMap(base64Forms));
    const short = written.filter(({ length }) => length < MIN_EMBEDDED);
    const long = [...written.filter(({ length }) => length >= MIN_EMBEDDED), ...this.#base64];
    const sources = [
      long.length > 0 && anyOf(long),
      short.length > 0 && `(?<![a-z0-9])(?:${anyOf(short)})(?![a-z0-9])`,
    ];
    this.#pattern = new RegExp(sources.filter(Boolean).join('|'), 'gi');
  }

  text(text: string): string {
    // Base64 keeps its length, so that a blob stays valid.
    return text.replace(this.#pattern, (found) =>
      this.#base64.has(found) ? ''.padEnd(found.length, BASE64_BLANK) : BLANK,
    );
  }

  /** Changes `value` in place, as it may be large. */
  json<Value>(value: Value): Value {
    if (typeof value === 'string') return this.text(value) as Value;
    if (typeof value === 'number') return this.text(String(value)) === String(value) ? value : (BLANK as Value);
    if (typeof value !== 'object' || value === null) return value;
    if (Array.isArray(value)) {
      for (const [index, item] of value.entries()) value[index] = this.json(item);
      return value;
    }
    for (const [key, field] of Object.entries(value)) {
      const [safeKey, safeField] = [this.text(key), this.json(field)];
      if (safeKey !== key) Reflect.deleteProperty(value, key);
      if (safeKey !== key || safeField !== field) Reflect.set(value, safeKey, safeField);
    }
    return value;
  }
}

function writtenForms(secret: string): string[] {
  const escaped = JSON.stringify(secret).slice(1, -1);
  return [
    secret,
    encodeURIComponent(secret),
    encodeURI(secret),
    new URLSearchParams({ '': secret }).toString().slice(1),
    escaped,
    // As PHP and Python write JSON.
    escaped.replaceAll('/', '\\/'),
    escaped.replace(/[^ -~]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`),
    escapeUTF8(secret),
  ];
}

/** The characters that the secret alone decides, at each of the three offsets that it can have in the encoded bytes. */
function base64Forms(secret: string): string[] {
  return [0, 1, 2]
    .map((offset) => {
      const bytes = Buffer.from(`${' '.repeat(offset)}${secret}`);
      return bytes.toString('base64').slice(Math.ceil((offset * 4) / 3), Math.floor((bytes.length * 4) / 3));
    })
    .flatMap((form) => [form, form.replaceAll('+', '-').replaceAll('/', '_')])
    .filter(({ length }) => length >= MIN_BASE64);
}

import { escapeUTF8 } from 'entities';
import { LongInteger } from '../../../src/base/long-integer.ts';

const BLANK = '***';
/** `***` in base64. */
const BASE64_BLANK = 'Kioq';
/** A shorter secret is blanked only where it stands alone, as it could be a part of any word. */
const MIN_EMBEDDED = 6;
const MIN_BASE64 = 8;
/** Only this much of a secret is searched for, which keeps a search linear. The rest is blanked as far as it follows. */
const HEAD_LENGTH = 96;
/** For secrets that any user can choose: the forms that are searched for, and the text that is searched in one value. */
const [MAX_OWN_FORMS, MAX_OWN_TEXT] = [48, 2 * 2 ** 20];

/** What a search costs however short its text, in characters. */
const TEXT_OVERHEAD = 16;

interface Form {
  /** The form to search for, in lower case. */
  text: string;
  isBase64: boolean;
}

/** Blanks secrets out of JSON, in the forms in which servers repeat them: plain, escaped, in a URL or in base64. */
export class Redactor {
  readonly #secrets: readonly string[];
  readonly #isBounded: boolean;
  #kept: Form[] | undefined;

  /** Undefined if there is nothing to blank. `isBounded`: a user chose them, so the work and the memory are limited. */
  static of(secrets: readonly string[], isBounded: boolean): Redactor | undefined {
    return secrets.length > 0 ? new Redactor(secrets, isBounded) : undefined;
  }

  private constructor(secrets: readonly string[], isBounded: boolean) {
    this.#secrets = secrets;
    this.#isBounded = isBounded;
  }

  /** Changes `value` in place, as it may be large. Text past the bound is left out. */
  redact<Value>(value: Value): Value {
    const forms = this.#kept ?? formsOf(this.#secrets, this.#isBounded ? MAX_OWN_FORMS : Number.POSITIVE_INFINITY);
    if (!this.#isBounded) this.#kept = forms;
    let left = this.#isBounded ? MAX_OWN_TEXT : Number.POSITIVE_INFINITY;
    return mapTexts(value, (text) => {
      const cost = text.length + TEXT_OVERHEAD;
      if (cost > left) return '';
      left -= cost;
      return blanked(text, forms);
    }) as Value;
  }
}

/** Every form in which the secrets may be written, longest first. Past the limit, the plain forms are kept. */
function formsOf(secrets: readonly string[], most: number): Form[] {
  const some = [...new Set(secrets)].slice(0, most);
  const written = [...new Set([...some, ...some.flatMap(writtenForms)].map(lowered))].map((text) => ({
    text,
    isBase64: false,
  }));
  const encoded = [...new Set(some.flatMap(base64Forms).map(lowered))].map((text) => ({ text, isBase64: true }));
  return [...written, ...encoded].slice(0, most).sort((a, b) => b.text.length - a.text.length);
}

function blanked(original: string, forms: readonly Form[]): string {
  let [text, lower] = [original, lowered(original)];
  for (const { text: form, isBase64 } of forms) {
    if (form.length > lower.length && lower.length < HEAD_LENGTH) continue;
    const head = form.slice(0, HEAD_LENGTH);
    let [done, from] = ['', 0];
    for (let at = lower.indexOf(head), end = 0; at >= 0; at = lower.indexOf(head, end)) {
      end = at + head.length;
      while (end - at < form.length && lower[end] === form[end - at]) end++;
      if (form.length < MIN_EMBEDDED && /[a-z0-9]/.test(`${lower[at - 1] ?? ''}${lower[end] ?? ''}`)) continue;
      // Base64 keeps its length, so that a blob stays valid.
      done += text.slice(from, at) + (isBase64 ? ''.padEnd(end - at, BASE64_BLANK) : BLANK);
      from = end;
    }
    if (from === 0) continue;
    text = done + text.slice(from);
    lower = lowered(text);
  }
  return text;
}

/** `text` in lower case and of the same length. "İ" is the one letter whose lower case is longer. */
function lowered(text: string): string {
  return text.replaceAll('İ', 'i').toLowerCase();
}

/** Applies `map` to each string, key and number, in place. */
function mapTexts(value: unknown, map: (text: string) => string): unknown {
  if (typeof value === 'string') return map(value);
  if (typeof value === 'number' || value instanceof LongInteger)
    return map(String(value)) === String(value) ? value : BLANK;
  if (typeof value !== 'object' || value === null) return value;
  if (Array.isArray(value)) {
    for (const [index, item] of value.entries()) value[index] = mapTexts(item, map);
    return value;
  }
  for (const [key, field] of Object.entries(value)) {
    const [safeKey, safeField] = [map(key), mapTexts(field, map)];
    if (safeKey !== key) Reflect.deleteProperty(value, key);
    if (safeKey !== key || safeField !== field) Reflect.set(value, safeKey, safeField);
  }
  return value;
}

function writtenForms(secret: string): string[] {
  const escaped = JSON.stringify(secret).slice(1, -1);
  return [
    secret,
    encodeURIComponent(secret),
    encodeURI(secret),
    new URLSearchParams({ '': secret }).toString().slice(1),
    escaped,
    // The ways in which PHP and Python escape JSON.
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

import type { JsonObject } from '../../src/base/json.ts';
import { isSecret, mapSecrets } from '../../src/base/secret-names.ts';
import { anyOf } from '../../src/base/text.ts';

export const BLANK = '***';
/** A shorter secret is not hidden, as it could be a part of any sentence. */
const MIN_LENGTH = 3;
const URL_PASSWORD = /(?<=^https?:\/\/[^/:@]{0,200}:)[^/]{1,500}(?=@)/i;
const [MAX_LENGTH, MAX_KEPT] = [2000, 20];

/** The arguments with each secret replaced. */
export function withoutSecrets(args: JsonObject, replacement: string = BLANK): JsonObject {
  const blanked = Object.entries(mapSecrets(args, () => replacement) as JsonObject).map(([name, value]) => [
    name,
    typeof value === 'string' ? value.replace(URL_PASSWORD, replacement) : value,
  ]);
  return Object.fromEntries(blanked);
}

/** The secrets in one conversation's calls. The user may have said one, and a model or a tool may repeat it. */
export class SpokenSecrets {
  #values: string[] = [];

  get values(): readonly string[] {
    return this.#values;
  }

  /** Remembers the secrets among a call's arguments, for `hide`. */
  note(args: JsonObject, asksFirst: boolean): void {
    const found = Object.values(args).flatMap(
      (value) => (typeof value === 'string' && URL_PASSWORD.exec(value)?.[0]) || [],
    );
    mapSecrets(args, (secret, name) => {
      // `get_setting {key: "colour"}` must not take that word out of the answer.
      const isOrdinary = !asksFirst && /^keys?$/i.test(name);
      found.push(...textsIn(secret).filter((text) => !isOrdinary || !/^[\p{L} _.-]{1,20}$/u.test(text)));
    });
    const usable = found.filter(({ length }) => length >= MIN_LENGTH && length <= MAX_LENGTH);
    if (usable.length > 0) this.#values = [...new Set([...this.#values, ...usable])].slice(-MAX_KEPT);
  }

  /** Whether a model's text may hold a secret, which only its calls will show. */
  mayBeIn(text: string): boolean {
    const looksLikeOne = text.match(/[!-~]{6,}/g)?.some((word) => /[a-z]/i.test(word) && /\d/.test(word));
    return this.#values.length > 0 || looksLikeOne || isSecret(text, 'a value');
  }

  hide(text: string, replacement: string = BLANK): string {
    if (this.#values.length === 0) return text;
    return text.replace(new RegExp(`(?<![a-z0-9])(?:${anyOf(this.#values)})(?![a-z0-9])`, 'gi'), replacement);
  }
}

function textsIn(value: unknown): string[] {
  if (typeof value === 'string' || typeof value === 'number') return [String(value).trim()];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

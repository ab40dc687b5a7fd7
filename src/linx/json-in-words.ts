import { isObject, parseJson } from '../base/json.ts';
import { isSecret, wordsOfName } from '../base/secret-names.ts';
import { isHttpUrl } from '../base/text.ts';

/** No more fields or items of one level are said, and no more levels. */
const [MAX_PARTS, MAX_DEPTH] = [6, 4];
const FENCED = /^```(?:json)?(.*)```$/is;
/** The fields that wrap an answer, whose names tell a listener nothing. */
const WRAPPERS = /^(results?|data|value|answer|text|content|output|message|msg|error|items)$/i;

/** A text that is JSON as words: `{"success": true, "result": 84}` is "84". Any other text stays as it is. */
export function jsonInWords(text: string): string {
  const bare = FENCED.exec(text)?.[1]?.trim() ?? text;
  const value = /^[[{"]/.test(bare) ? parseJson(bare) : undefined;
  return value === undefined ? text : wordsFor(value, MAX_DEPTH);
}

function wordsFor(value: unknown, levelsLeft: number): string {
  if (value === null || levelsLeft === 0) return '';
  if (typeof value === 'string') {
    const inner = /^\s*[[{]/.test(value) ? parseJson(value) : undefined;
    return inner === undefined ? (isHttpUrl(value) ? '' : value.trim()) : wordsFor(inner, levelsLeft - 1);
  }
  if (Array.isArray(value))
    return value
      .slice(0, MAX_PARTS)
      .map((item) => wordsFor(item, levelsLeft - 1))
      .filter(Boolean)
      .join('; ');
  if (!isObject(value)) return String(value);
  const parts = Object.entries(value)
    .filter(([name, field]) => !tellsOnlySuccess(name, field) && !isSecret(name, field))
    .slice(0, 2 * MAX_PARTS)
    .map(([name, field]) => ({ name, said: wordsFor(field, levelsLeft - 1) }))
    .filter(({ said }) => said !== '')
    .slice(0, MAX_PARTS);
  return parts
    .map(({ name, said }) => (WRAPPERS.test(name) ? said : `${wordsOfName(name).join(' ')}: ${said}`))
    .join(', ');
}

function tellsOnlySuccess(name: string, value: unknown): boolean {
  return (
    /^(success|ok|status|code|errcode|message|msg)$/i.test(name) &&
    typeof value !== 'object' &&
    /^(true|ok|success|0|200)$/i.test(String(value))
  );
}

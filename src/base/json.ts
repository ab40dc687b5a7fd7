import { INTEGER_MARK, LongInteger } from './long-integer.ts';

export type JsonObject = Record<string, unknown>;

/** Deeper JSON is refused wherever it enters: serialising it again could overflow the stack. */
export const MAX_NESTING = 64;

/** JSON with more is not parsed: 14 MiB of `[{}, {}, …]` would take 300 MB. */
export const MAX_VALUES = 500_000;

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !(value instanceof LongInteger);
}

export function isTooDeep(value: unknown, levelsLeft: number = MAX_NESTING): boolean {
  if (typeof value !== 'object' || value === null) return false;
  if (levelsLeft === 0) return true;
  if (Array.isArray(value)) return value.some((child) => isTooDeep(child, levelsLeft - 1));
  for (const key in value) if (isTooDeep((value as JsonObject)[key], levelsLeft - 1)) return true;
  return false;
}

/** The value that `text` holds, or undefined when it is not JSON, or has too many values. */
export function parseJson(text: string): unknown {
  try {
    return hasTooManyValues(text) ? undefined : readJson(text);
  } catch {
    return undefined;
  }
}

/** `JSON.parse`, with a `LongInteger` for each integer that it would round. */
export function readJson(text: string): unknown {
  const value = JSON.parse(text);
  if (!/\d{16}/.test(text) || isTooDeep(value)) return value;
  const token = /"|-?\d[\d.eE+-]*/g;
  let [marked, from] = ['', 0];
  for (let found = token.exec(text); found; found = token.exec(text)) {
    const [digits] = found;
    if (digits === '"') token.lastIndex = endOfString(text, found.index) + 1;
    else if (/^-?\d{16,}$/.test(digits) && String(Number(digits)) !== digits) {
      marked += `${text.slice(from, found.index)}"${INTEGER_MARK}${digits}"`;
      from = token.lastIndex;
    }
  }
  if (from === 0) return value;
  return JSON.parse(marked + text.slice(from), (_key, part) =>
    typeof part === 'string' && part.startsWith(INTEGER_MARK) ? new LongInteger(part.slice(INTEGER_MARK.length)) : part,
  );
}

export function hasTooManyValues(text: string): boolean {
  if (text.length <= MAX_VALUES) return false;
  let values = 0;
  return someMark(text, (mark) => mark !== ']' && mark !== '}' && ++values > MAX_VALUES);
}

/** The outermost object or list, with those inside it emptied. It tells what a text with too many values was about. */
export function outlineOf(text: string): unknown {
  let [outline, from, depth, marks] = ['', 0, 0, 0];
  const isTooWide = someMark(text, (mark, at) => {
    if ((mark === '[' || mark === '{') && ++depth === 2) outline += text.slice(from, at + 1);
    if ((mark === ']' || mark === '}') && depth-- === 2) from = at;
    return depth < 2 && ++marks > 1000;
  });
  return depth === 0 && !isTooWide ? parseJson(outline + text.slice(from)) : undefined;
}

/** About how many bytes of the heap a parsed value takes. */
export function heapSize(value: unknown): number {
  if (typeof value === 'string') return 24 + value.length * (value.length > 32 && /[^\0-\xff]/.test(value) ? 2 : 1);
  if (typeof value !== 'object' || value === null) return 16;
  let size = 64;
  if (Array.isArray(value)) for (const item of value) size += heapSize(item);
  else for (const key in value) size += 32 + key.length + heapSize((value as JsonObject)[key]);
  return size;
}

/** Visits the brackets and commas outside strings, until `test` is true of one. */
function someMark(text: string, test: (mark: string, at: number) => boolean): boolean {
  for (let at = 0; at < text.length; at++) {
    const mark = text[at] as string;
    if (mark === '"') at = endOfString(text, at);
    else if ((mark === ',' || mark === '{' || mark === '}' || mark === '[' || mark === ']') && test(mark, at))
      return true;
  }
  return false;
}

function endOfString(text: string, start: number): number {
  for (let end = text.indexOf('"', start + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let backslashes = 0;
    while (text[end - 1 - backslashes] === '\\') backslashes++;
    if (backslashes % 2 === 0) return end;
  }
  return text.length;
}

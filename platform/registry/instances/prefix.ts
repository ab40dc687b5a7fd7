import { asciiWords } from '../../../src/language/fold.ts';

const MAX_PREFIX = 20;

/** A name as the start of aliases. It is only letters and digits, so that it also fits a URI's scheme. */
export function prefixOf(name: string, isTaken: (prefix: string) => boolean): string {
  const letters = asciiWords(name).join('').toLowerCase();
  const base = (/^[a-z]/.test(letters) ? letters : `mcp${letters}`).slice(0, MAX_PREFIX);
  let prefix = base;
  for (let n = 2; isTaken(prefix); n++) prefix = `${base}${n}`;
  return prefix;
}

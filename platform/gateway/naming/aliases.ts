import { createHash } from 'node:crypto';
import { asciiWords } from '../../../src/language/fold.ts';

/** What model APIs take as a tool's name. */
export const VALID_NAME = /^[a-zA-Z0-9_-]{1,64}$/;

/** Candidates for a tool or a prompt that cannot keep its name. Chinese becomes pinyin, which a model can read. */
export function* nameAliases(prefix: string, original: string): Generator<string, never> {
  const plain = [prefix, ...(VALID_NAME.test(original) ? [original] : asciiWords(original))].join('_');
  if (plain.length <= 64 && plain !== prefix) yield plain;
  for (let n = 0; ; n++) {
    yield `${plain.slice(0, 57)}_${createHash('sha256').update(`${n} ${original}`).digest('hex').slice(0, 6)}`;
  }
}

/** Candidates for a URI or a template. The prefix joins the scheme, so an expanded template still carries it. */
export function* uriAliases(prefix: string, original: string): Generator<string, never> {
  yield `${prefix}+${original}`;
  for (let n = 2; ; n++) yield `${prefix}.${n}+${original}`;
}

/** Splits a URI that may be an alias into its prefix and the original URI. */
export function readUriAlias(uri: string): { prefix?: string; original?: string } {
  return /^(?<prefix>[a-z0-9]+)(?:\.\d+)?\+(?<original>.*)$/s.exec(uri)?.groups ?? {};
}

/** The first of these candidates that fits. */
export function firstOf(aliases: Generator<string, never>, fits: (alias: string) => boolean): string {
  for (;;) {
    const { value } = aliases.next();
    if (fits(value)) return value;
  }
}

/** What every URI of a template starts with. Routing needs no more, and so runs no stranger's pattern. */
export function headOf(template: string): string {
  return template.split('{', 1)[0] ?? '';
}

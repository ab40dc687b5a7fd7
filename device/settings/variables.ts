import { homedir } from 'node:os';
import { UserError } from '../../src/base/errors.ts';
import { isObject, type JsonObject } from '../../src/base/json.ts';

/** `${NAME}`, `${NAME:-default}`, and `${env:NAME}` as editors write it. `$${NAME}` stands for the text itself. */
const REFERENCE = /(\$?)\$\{(?:env:)?((?:input:)?[\w-]+)(?::-([^}]*))?\}/g;

/** A server's entry with the environment's values in each of its texts. `folder` holds the file. */
export function withVariables(entry: unknown, server: string, folder: string): unknown {
  if (!isObject(entry)) return entry;
  const known = new Map(Object.entries({ userHome: homedir(), workspaceFolder: folder, ...process.env }));
  // A command may look up what the entry's own `env` gives it, which keeps a key out of the process list.
  const own = Object.keys(entry.command && isObject(entry.env) ? entry.env : {});
  return mapValues(entry, (field, key) =>
    mapTexts(field, (text) => filled(text, server, known, key === 'args' ? own : [])),
  );
}

function mapValues(object: JsonObject, change: (value: unknown, key: string) => unknown): JsonObject {
  return Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
}

/** An entry's fields are texts, or lists or maps of them. */
function mapTexts(field: unknown, change: (text: string) => string): unknown {
  const one = (value: unknown): unknown => (typeof value === 'string' ? change(value) : value);
  return Array.isArray(field) ? field.map(one) : isObject(field) ? mapValues(field, one) : one(field);
}

function filled(text: string, server: string, known: Map<string, string | undefined>, kept: string[]): string {
  return text.replace(REFERENCE, (whole: string, escaped: string, name: string, otherwise: string | undefined) => {
    if (escaped) return whole.slice(1);
    if (kept.includes(name)) return whole;
    const found = otherwise === undefined ? known.get(name) : known.get(name) || otherwise;
    if (found === undefined) throw new UserError(`${server}: the environment variable ${name} is not set`);
    return found;
  });
}

// The HTTP headers in which a modern request repeats parts of its body, so that a proxy can route it.
import type { JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type JsonObject } from '../../base/json.ts';
import { isHeader } from './headers.ts';
import { META } from './modern.ts';

const ANNOTATION = 'x-mcp-header';
const ENCODED = /^=\?base64\?(.*)\?=$/s;
const NAME_FIELDS = new Map([
  ['tools/call', 'name'],
  ['prompts/get', 'name'],
  ['resources/read', 'uri'],
]);
/** Schema keywords whose values are data, in which an annotation means nothing. */
const DATA_KEYWORDS = ['default', 'const', 'enum', 'examples'];

/** An argument that its tool wants repeated in a header. */
export interface ParamHeader {
  header: string;
  path: string[];
}

/** The headers that every request of this kind has, before encoding. */
export function standardHeaders({ method, params = {} }: JSONRPCRequest): Record<string, unknown> {
  const field = NAME_FIELDS.get(method);
  return {
    'MCP-Protocol-Version': params._meta?.[META.version],
    'Mcp-Method': method,
    ...(field && { 'Mcp-Name': params[field] }),
  };
}

/** The values of the annotated arguments by their headers, before encoding. One that is absent or null is undefined. */
export function argumentHeaders(annotated: readonly ParamHeader[], args: unknown): Record<string, unknown> {
  const at = (path: string[]): unknown =>
    path.reduce((value, key) => (isObject(value) && Object.hasOwn(value, key) ? value[key] : undefined), args);
  return Object.fromEntries(annotated.map(({ header, path }) => [header, at(path) ?? undefined]));
}

/** The arguments that a tool's schema annotates. Undefined if an annotation breaks MCP's rules, which voids the tool. */
export function paramHeadersOf(inputSchema: unknown): ParamHeader[] | undefined {
  const found = new Map<string, ParamHeader>();
  /** `path` is undefined for a schema that is reached through anything but `properties`. */
  const isValid = (schema: unknown, path: string[] | undefined): boolean => {
    if (Array.isArray(schema)) return schema.every((each) => isValid(each, undefined));
    if (!isObject(schema)) return true;
    return Object.entries(schema).every(([keyword, value]) => {
      if (keyword === 'properties' && isObject(value))
        return Object.entries(value).every(([name, field]) => isValid(field, path && [...path, name]));
      if (keyword !== ANNOTATION) return DATA_KEYWORDS.includes(keyword) || isValid(value, undefined);
      if (!path?.length || typeof value !== 'string' || !isHeader(value, '') || !isPrimitive(schema)) return false;
      if (found.has(value.toLowerCase())) return false;
      found.set(value.toLowerCase(), { header: `Mcp-Param-${value}`, path });
      return true;
    });
  };
  return isValid(inputSchema, []) ? [...found.values()] : undefined;
}

export function encodeHeaders(values: Record<string, unknown>): Record<string, string> {
  const present = Object.entries(values).filter(([, value]) => value !== undefined);
  return Object.fromEntries(present.map(([name, value]) => [name, encoded(String(value))]));
}

/** The first header that is missing, or that differs from the body's value for it. `given` has lower-case names. */
export function mismatchedHeader(values: Record<string, unknown>, given: Record<string, unknown>): string | undefined {
  return Object.keys(values).find((name) => {
    const [value, header] = [values[name], given[name.toLowerCase()]];
    if (value === undefined || typeof header !== 'string') return value !== header;
    const text = decoded(header);
    return typeof value === 'number' ? !text || Number(text) !== value : text !== String(value);
  });
}

function isPrimitive({ type }: JsonObject): boolean {
  const types = [type].flat().filter((each) => each !== 'null');
  return types.length > 0 && types.every((each) => each === 'string' || each === 'integer' || each === 'boolean');
}

function encoded(text: string): string {
  const isPlain = /^[ -~]*$/.test(text) && text === text.trim() && !ENCODED.test(text);
  return isPlain ? text : `=?base64?${Buffer.from(text).toString('base64')}?=`;
}

/** Undefined for a value that is wrongly encoded. */
function decoded(header: string): string | undefined {
  const base64 = ENCODED.exec(header)?.[1];
  if (base64 === undefined) return /^[\t -~]*$/.test(header) ? header : undefined;
  const bytes = Buffer.from(base64, 'base64');
  return bytes.toString('base64') === base64 ? bytes.toString() : undefined;
}

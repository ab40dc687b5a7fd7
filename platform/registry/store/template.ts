import { z } from 'zod';
import { isHeader } from '../../../src/mcp/wire/headers.ts';
import { ApiError, invalidBody } from '../../base/errors.ts';
import { httpUrlOrNone, omittable } from '../../base/fields.ts';
import { secretsOf } from './secrets.ts';

const MAX_ENTRIES = 50;
const PLACEHOLDER = 'placeholder';
export const PLACEHOLDER_URL = 'https://placeholder.invalid/';
/** These belong to HTTP and to MCP. `Host` could also steer a trusted URL to another site on its machine. */
const RESERVED_HEADER =
  /^(host|connection|content-length|transfer-encoding|te|trailer|upgrade|expect|mcp-session-id|last-event-id)$/i;

const value = z.union([z.string().max(8192), z.number(), z.boolean()]);
const entries = z
  .record(z.string().trim().min(1).max(200), value)
  .refine((given) => Object.keys(given).length <= MAX_ENTRIES, `may hold up to ${MAX_ENTRIES} entries`);
const headers = entries.superRefine((given, context) => {
  for (const [name, text] of Object.entries(given)) {
    const refuse = (message: string): void => context.addIssue({ code: 'custom', path: [name], message });
    if (RESERVED_HEADER.test(name)) refuse('the platform sets this header');
    if (!isHeader(name, String(text).trim())) refuse('a header needs a name with no spaces, and one line of ASCII');
  }
});

/** How to reach a server. A template and an instance's config both have one. */
export const endpoint = z.object({
  type: omittable(z.literal([0, 1]), 0).describe("1: the publisher's keys are used, and a subscriber needs none"),
  transport_type: z.literal([0, 1]).nullish().describe('1: Streamable HTTP. Otherwise it is found out'),
  url: omittable(z.string().trim().max(2048), ''),
  params: omittable(entries, {}),
  header: omittable(headers, {}),
});
export type Endpoint = z.output<typeof endpoint>;

/** An endpoint as a request gives it. A misplaced field is refused, as ignoring it would drop a key in silence. */
export const givenEndpoint = endpoint.extend({ headers: z.never('the field is called "header"').optional() });

const templateEndpoint = givenEndpoint.extend({
  url: omittable(httpUrlOrNone, ''),
  shared_key: omittable(z.boolean(), false),
  reset_header_default_value: omittable(z.array(z.string().max(200)).max(MAX_ENTRIES), []),
});
const typeNames = z.array(z.string().max(100)).max(10);

export const givenTemplate = z.object({
  types: typeNames.nullish(),
  type: typeNames.or(z.string()).nullish().describe('Another spelling of `types`'),
  sse: templateEndpoint.nullish(),
});

export const template = z.object({
  types: z.array(z.literal('sse')),
  sse: endpoint.extend({ shared_key: z.boolean(), reset_header_default_value: z.array(z.string()) }),
});
export type Template = z.output<typeof template>;

export const BUILTIN_TEMPLATE: Template = {
  types: ['sse'],
  sse: { type: 1, url: PLACEHOLDER_URL, shared_key: false, params: {}, header: {}, reset_header_default_value: [] },
};

export function readTemplate({ types, type, sse }: z.output<typeof givenTemplate>): Template {
  const other = [types ?? type ?? []].flat().find((name) => !isSse(name));
  if (other !== undefined) {
    throw new ApiError(400, 'invalid config type', `config_schema.types may hold only "sse", not "${other}"`);
  }
  if (!sse) throw invalidBody('config_schema.sse: is required');
  const read: Template = { types: ['sse'], sse };
  if (isShared(read) && !sse.url)
    throw invalidBody('config_schema.sse.url: is required when the keys are shared').because('required', {
      field: 'config_schema.sse.url',
    });
  return read;
}

export function isSse(typeName: string): boolean {
  return typeName.trim().toLowerCase() === 'sse';
}

/** Whether subscribers reach the server with its publisher's URL and keys. */
export function isShared({ sse }: Template): boolean {
  return sse.type === 1 || sse.shared_key;
}

/** The template as subscribers see it. A shared URL is hidden too, since a key may be in its path. */
export function withoutKeys(whole: Template): Template {
  const { sse } = whole;
  if (isShared(whole)) {
    const [params, header] = [sse.params, sse.header].map((given) => mapValues(given, () => PLACEHOLDER));
    return { ...whole, sse: { ...sse, url: PLACEHOLDER_URL, params: params ?? {}, header: header ?? {} } };
  }
  const blank = sse.reset_header_default_value.map((name) => name.trim().toLowerCase());
  const header = mapValues(sse.header, (name, given) => (blank.includes(name.toLowerCase()) ? '' : given));
  return { ...whole, sse: { ...sse, header } };
}

type Entries = Endpoint['params'];

function mapValues(given: Entries, map: (name: string, value: Entries[string]) => Entries[string]): Entries {
  return Object.fromEntries(Object.entries(given).map(([name, value]) => [name, map(name, value)]));
}

/**
 * A template that is not shared pre-fills a form that everyone can read. So an edit that ends the sharing blanks the
 * keys that were shared, and is refused while one is in the URL.
 */
export function withoutFormerKeys(before: Template, after: Template): Template {
  if (!isShared(before) || isShared(after)) return after;
  const url = new URL(before.sse.url);
  for (const [name, value] of Object.entries(before.sse.params)) url.searchParams.append(name, String(value).trim());
  const headers = Object.fromEntries(
    Object.entries(before.sse.header).map(([name, value]) => [name, String(value).trim()]),
  );
  const keys = secretsOf(url, headers, 'publisher').everywhere;
  const holdsKey = (text: string): boolean =>
    keys.some((key) => text.includes(key) || text.includes(encodeURIComponent(key)));
  if (holdsKey(after.sse.url))
    throw invalidBody(
      'config_schema.sse.url: holds a key that was shared, and everyone could now read it. Take it out',
    ).because('key_in_url', { field: 'config_schema.sse.url' });
  const blanked = (entries: Entries): Entries =>
    mapValues(entries, (_name, value) => (holdsKey(String(value)) ? '' : value));
  return { ...after, sse: { ...after.sse, params: blanked(after.sse.params), header: blanked(after.sse.header) } };
}

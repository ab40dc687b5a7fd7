import { isObject, type JsonObject } from '../../base/json.ts';
import { LinkError } from '../wire/errors.ts';
import { MAX_MESSAGE_BYTES } from '../wire/messages.ts';
import type { Link } from './link.ts';

const MAX_PAGES = 1000;
const MAX_ITEMS = 10_000;
const MAX_TEMPLATES = 1000;
const MAX_CURSOR = 8192;
const LIST_MS = 30_000;

/** MCP's lists, by the result's field: the method, the field that identifies an item, and the capability. */
export const LISTS = {
  tools: { method: 'tools/list', key: 'name', feature: 'tools' },
  prompts: { method: 'prompts/list', key: 'name', feature: 'prompts' },
  resources: { method: 'resources/list', key: 'uri', feature: 'resources' },
  resourceTemplates: { method: 'resources/templates/list', key: 'uriTemplate', feature: 'resources' },
} as const;
export type ListName = keyof typeof LISTS;
export const LIST_NAMES = Object.keys(LISTS) as ListName[];

/**
 * Every item of a paged list, once, by its name or URI. A server whose cursors go round in circles is cut short.
 * `onPage` may throw to refuse the list.
 */
export async function listAll(
  link: Pick<Link, 'request'>,
  list: ListName,
  common: JsonObject = {},
  onPage?: (entries: unknown[]) => void,
): Promise<Map<string, JsonObject>> {
  const { method, key } = LISTS[list];
  const items = new Map<string, JsonObject>();
  const cursors = new Set<string>();
  const deadline = performance.now() + LIST_MS;
  const maxItems = list === 'resourceTemplates' ? MAX_TEMPLATES : MAX_ITEMS;
  let params = common;
  let size = 0;
  while (cursors.size < MAX_PAGES && performance.now() < deadline) {
    const page = await link.request(method, params, { timeoutMs: Math.ceil(deadline - performance.now()) });
    const entries = page[list] ?? [];
    if (!Array.isArray(entries)) throw new LinkError('protocol', `the server's reply to ${method} holds no list`);
    onPage?.(entries);
    for (const item of entries.filter(isObject)) {
      const id = item[key];
      if (typeof id === 'string' && !items.has(id)) items.set(id, item);
    }
    size += JSON.stringify(page).length;
    if (items.size > maxItems || size > MAX_MESSAGE_BYTES) break;
    const cursor = page.nextCursor;
    if (typeof cursor !== 'string' || cursors.has(cursor)) return items;
    if (cursor.length > MAX_CURSOR)
      throw new LinkError('protocol', `the cursor of ${method} is over ${MAX_CURSOR} characters`);
    cursors.add(cursor);
    params = { ...common, cursor };
  }
  throw new LinkError(
    'protocol',
    `${method} did not end within ${MAX_PAGES} pages, ${maxItems} items, ${MAX_MESSAGE_BYTES >> 20} MiB or ${LIST_MS / 1000} s`,
  );
}

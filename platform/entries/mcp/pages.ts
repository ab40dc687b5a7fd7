import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../../src/base/json.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';
import { RpcError } from '../../gateway/core/errors.ts';
import { forNextGateway } from '../../gateway/core/hops.ts';
import type { Items } from '../../gateway/core/source.ts';

/** Items in a page. It is large, since many clients read only the first page. */
const PAGE_SIZE = 1000;

/** The result of a list request. */
export function pageOf(list: ListName, items: Items, cursor: unknown, hops: number): JsonObject {
  const given = cursor || '0';
  if (typeof given !== 'string' || !/^\d{1,9}$/.test(given)) {
    throw new RpcError(ErrorCode.InvalidParams, 'that cursor is not one of ours');
  }
  const end = Number(given) + PAGE_SIZE;
  const page = [...items.values()].slice(Number(given), end);
  return { [list]: hops > 0 ? forNextGateway(page) : page, ...(end < items.size && { nextCursor: String(end) }) };
}

import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type JsonObject } from '../../../src/base/json.ts';
import { RpcError } from './errors.ts';

/**
 * A gateway may be bound to another, and so to itself. Requests and listed items count the gateways that they have
 * passed in this key of `_meta`, which pipes and most relays carry along.
 */
export const HOPS_META = 'linx/hops';
const MAX_HOPS = 3;

export function hopsOf({ _meta }: JsonObject): number {
  const hops = isObject(_meta) ? _meta[HOPS_META] : undefined;
  return typeof hops === 'number' && hops > 0 ? hops : 0;
}

export function refuseLoop(hops: number): void {
  if (hops <= MAX_HOPS) return;
  throw new RpcError(ErrorCode.InvalidRequest, `it has passed ${hops} gateways: is an agent bound to itself?`);
}

/**
 * The items to list for another gateway, less those that have passed too many. A loop of gateways would otherwise list
 * its own aliases for ever.
 */
export function forNextGateway(items: JsonObject[]): JsonObject[] {
  return items
    .filter((item) => hopsOf(item) < MAX_HOPS)
    .map((item) => ({ ...item, _meta: { ...(item._meta as JsonObject), [HOPS_META]: hopsOf(item) + 1 } }));
}

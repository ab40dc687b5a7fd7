// What clients of every revision are answered alike.
import { ErrorCode, type LoggingLevel, LoggingLevelSchema } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../../src/base/json.ts';
import { VERSION } from '../../../src/base/version.ts';
import type { DeviceState } from '../../../src/linx/protocol.ts';
import { LIST_NAMES, LISTS, type ListName } from '../../../src/mcp/client/paging.ts';
import type { Caller } from '../../base/caller.ts';
import type { Grant } from '../../base/grant.ts';
import { RpcError } from '../../gateway/core/errors.ts';
import { forNextGateway } from '../../gateway/core/hops.ts';
import type { Items } from '../../gateway/core/source.ts';

/** Items in a page. It is large, since many clients read only the first page. */
const PAGE_SIZE = 1000;
/** What a request costs beside its own text, while it is being answered. */
export const REQUEST_BYTES = 2048;
/** How long a server's request to the client may wait. The call that it belongs to may end sooner. */
export const RELAYED_MS = 60_000;

export const SERVER_INFO = { name: 'linxbox', version: VERSION };
export const CAPABILITIES = {
  tools: { listChanged: true },
  prompts: { listChanged: true },
  resources: { listChanged: true, subscribe: true },
  completions: {},
  logging: {},
};

/** The lists, by their methods. */
export const LIST_OF = new Map<string, ListName>(LIST_NAMES.map((list) => [LISTS[list].method, list]));

/** What one HTTP request adds to its token's grant. */
export interface Envelope {
  baseUrl: string;
  deviceId?: string;
  sessionId?: string;
}

/** `ownId` names the device and the conversation where the request does not. */
export function callerOf(grant: Grant, envelope: Envelope, ownId: string, state?: DeviceState): Caller {
  return {
    accountId: grant.accountId,
    agentId: grant.agentId,
    deviceId: grant.device?.id ?? envelope.deviceId ?? ownId,
    deviceRef: grant.device?.ref,
    sessionId: envelope.sessionId ?? ownId,
    baseUrl: envelope.baseUrl,
    language: state?.language ?? 'en',
    state,
  };
}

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

export function logLevelOf(given: unknown): LoggingLevel {
  const level = LoggingLevelSchema.safeParse(given).data;
  if (!level) throw new RpcError(ErrorCode.InvalidParams, `level must be one of ${LoggingLevelSchema.options}`);
  return level;
}

/** Whether a log entry is at least as severe as the client asked. */
export function reaches(level: unknown, wanted: LoggingLevel | undefined): boolean {
  const rankOf = (each: unknown): number => LoggingLevelSchema.options.indexOf(each as LoggingLevel);
  return rankOf(level) >= rankOf(wanted);
}

// Revision 2026-07-28 of MCP, which its specification calls modern. Every earlier revision is legacy.
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type JsonObject } from '../../base/json.ts';

export const MODERN_VERSION = '2026-07-28';

/** The keys of `_meta` that take the handshake's place. */
export const META = {
  version: 'io.modelcontextprotocol/protocolVersion',
  capabilities: 'io.modelcontextprotocol/clientCapabilities',
  client: 'io.modelcontextprotocol/clientInfo',
  server: 'io.modelcontextprotocol/serverInfo',
  logLevel: 'io.modelcontextprotocol/logLevel',
  subscription: 'io.modelcontextprotocol/subscriptionId',
} as const;

export const DISCOVER_METHOD = 'server/discover';
export const LISTEN_METHOD = 'subscriptions/listen';
export const ACKNOWLEDGED_METHOD = 'notifications/subscriptions/acknowledged';

/** The JSON-RPC error codes that only this revision has. Each travels with HTTP 400. */
export const HEADER_MISMATCH = -32020;
export const MISSING_CAPABILITY = -32021;
export const UNSUPPORTED_VERSION = -32022;

/** The features whose lists can change. A listener asks for each by its name with `ListChanged` after it. */
export const LIST_FEATURES = ['tools', 'prompts', 'resources'] as const;

/** The client capability that each of a server's requests needs. */
export const INPUT_CAPABILITIES: ReadonlyMap<unknown, 'elicitation' | 'sampling' | 'roots'> = new Map([
  ['elicitation/create', 'elicitation'],
  ['sampling/createMessage', 'sampling'],
  ['roots/list', 'roots'],
] as const);

/** The `_meta` of a request's params, or of a result. */
export function metaOf(holder: unknown): JsonObject {
  return isObject(holder) && isObject(holder._meta) ? holder._meta : {};
}

export function isModernRequest(message: JSONRPCMessage): boolean {
  return 'method' in message && message.params?._meta?.[META.version] !== undefined;
}

/** Whether a result is no answer yet, but the server's request for the client's input. */
export function needsInput(result: JsonObject): boolean {
  return result.resultType === 'input_required';
}

import {
  ErrorCode,
  type JSONRPCMessage,
  type JSONRPCRequest,
  type RequestId,
  ResultSchema,
} from '@modelcontextprotocol/sdk/types.js';
import {
  hasTooManyValues,
  isObject,
  isTooDeep,
  type JsonObject,
  MAX_NESTING,
  MAX_VALUES,
  outlineOf,
  parseJson,
} from '../../base/json.ts';
import { LinkError } from './errors.ts';

/** The largest message that we take from a server. */
export const MAX_MESSAGE_BYTES = 16 * 1024 * 1024;

export function tooLarge(): LinkError {
  return new LinkError('protocol', `the server sent a message over ${MAX_MESSAGE_BYTES >> 20} MiB`);
}

export function isRequest(message: JSONRPCMessage): message is JSONRPCRequest {
  return 'method' in message && 'id' in message;
}

/** The id of the request that this message answers, if it is a reply. */
export function repliesTo(message: JSONRPCMessage): RequestId | undefined {
  return 'method' in message ? undefined : message.id;
}

/** The id of the request that this message cancels, if it is a cancellation. */
export function cancels(message: JSONRPCMessage): RequestId | undefined {
  const isCancellation = 'method' in message && message.method === 'notifications/cancelled';
  return isCancellation ? (message.params?.requestId as RequestId | undefined) : undefined;
}

/** A peer's text as a value for `readMessage`. A reply with too many values becomes an error for its call. */
export function parseMessage(text: string): unknown {
  const value = parseJson(text);
  if (value !== undefined || !hasTooManyValues(text)) return value;
  const outline = outlineOf(text);
  if (!isObject(outline) || 'method' in outline) return undefined;
  return {
    id: outline.id,
    error: `the server's reply is too large for memory: the limit is ${MAX_VALUES} JSON values`,
  };
}

/**
 * Reads one parsed message from a peer, or gives undefined for a value that is none. The SDK ignores a reply that is not
 * exactly right, which would leave its call waiting: here a slightly wrong reply is tidied, and a useless one becomes
 * an error for that call.
 */
export function readMessage(message: unknown): JSONRPCMessage | undefined {
  if (!isObject(message)) return undefined;
  const { id, method, params, result, error } = message;
  const hasId = typeof id === 'string' || Number.isSafeInteger(id);
  if (typeof method === 'string') {
    const request = { jsonrpc: '2.0', ...(hasId && { id }), method, ...(isObject(params) && { params }) };
    return isTooDeep(request) ? undefined : (request as JSONRPCMessage);
  }
  if (!hasId) return undefined;

  const fail = (text: string, more?: JsonObject): JSONRPCMessage => ({
    jsonrpc: '2.0',
    id: id as RequestId,
    error: { code: ErrorCode.InternalError, message: text, ...more },
  });
  if (isTooDeep(message)) return fail(`the server's reply is nested more than ${MAX_NESTING} levels deep`);
  if (isObject(error)) {
    const words = typeof error.message === 'string' ? error.message : 'the server sent an error with no message';
    return fail(words, { ...(Number.isSafeInteger(error.code) && { code: error.code }), data: error.data });
  }
  if (typeof error === 'string') return fail(error);
  if (!isObject(result)) return fail("the server's reply has no result object");
  if ('_meta' in result && !ResultSchema.safeParse({ _meta: result._meta }).success) delete result._meta;
  return { jsonrpc: '2.0', id: id as RequestId, result };
}

/** Whether this piece of an event stream holds the blank line that ends an event. */
export function endsEvent(piece: string | Buffer): boolean {
  return piece.includes('\n\n') || piece.includes('\n\r\n');
}

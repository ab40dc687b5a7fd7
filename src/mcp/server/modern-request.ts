// Tells a modern request from a legacy one, and checks what the modern revision asks of every request.
import type { IncomingHttpHeaders } from 'node:http';
import {
  ErrorCode,
  type JSONRPCErrorResponse,
  type JSONRPCRequest,
  SUPPORTED_PROTOCOL_VERSIONS,
} from '@modelcontextprotocol/sdk/types.js';
import { isObject } from '../../base/json.ts';
import {
  HEADER_MISMATCH,
  META,
  MISSING_CAPABILITY,
  MODERN_VERSION,
  metaOf,
  UNSUPPORTED_VERSION,
} from '../wire/modern.ts';
import { mismatchedHeader, standardHeaders } from '../wire/routing-headers.ts';

type RpcFault = JSONRPCErrorResponse['error'];

/** The versions that are served, the newest first. */
export const SERVED_VERSIONS = [MODERN_VERSION, ...SUPPORTED_PROTOCOL_VERSIONS];

export function isModernPost(body: unknown, headers: IncomingHttpHeaders): boolean {
  const version = isObject(body) ? metaOf(body.params)[META.version] : undefined;
  if (version !== undefined && !SUPPORTED_PROTOCOL_VERSIONS.includes(version as string)) return true;
  return headers['mcp-protocol-version'] === MODERN_VERSION && !(isObject(body) && body.method === 'initialize');
}

/** Why this request must be refused with HTTP 400, if it must. */
export function faultOf(request: JSONRPCRequest, headers: IncomingHttpHeaders): RpcFault | undefined {
  const { [META.version]: requested, [META.capabilities]: capabilities } = metaOf(request.params);
  if (typeof requested !== 'string' || !isObject(capabilities))
    return { code: ErrorCode.InvalidParams, message: `params._meta needs ${META.version} and ${META.capabilities}` };
  const mismatch = headerFault(standardHeaders(request), headers);
  if (mismatch || requested === MODERN_VERSION) return mismatch;
  const data = { supported: SERVED_VERSIONS, requested };
  return { code: UNSUPPORTED_VERSION, message: 'that protocol version is not supported', data };
}

/** The fault, if the headers do not repeat these values of the body. */
export function headerFault(values: Record<string, unknown>, headers: IncomingHttpHeaders): RpcFault | undefined {
  const name = mismatchedHeader(values, headers);
  return name
    ? { code: HEADER_MISMATCH, message: `the header ${name} is missing, or differs from the body` }
    : undefined;
}

export function statusOf({ code }: RpcFault): number {
  if (code === ErrorCode.MethodNotFound) return 404;
  return code === HEADER_MISMATCH || code === MISSING_CAPABILITY || code === UNSUPPORTED_VERSION ? 400 : 200;
}

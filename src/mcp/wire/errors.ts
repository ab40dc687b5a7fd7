import { McpError } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../base/errors.ts';
import type { JsonObject } from '../../base/json.ts';

export type LinkFault =
  | 'unauthorized'
  | 'forbidden'
  | 'unreachable'
  | 'private-address'
  /** The server's key is not the pinned one. */
  | 'wrong-certificate'
  | 'http'
  /** The server no longer knows the session, so it ran nothing. */
  | 'expired'
  | 'buffering'
  | 'foreign-origin'
  | 'protocol'
  | 'dropped'
  | 'silent'
  | 'timeout'
  | 'cancelled';

/** What an HTTP refusal held besides its status. */
export interface Refusal {
  /** Its `WWW-Authenticate` header. */
  challenge?: string;
  /** The JSON-RPC error in its body. */
  rpcError?: JsonObject;
}

/** A fault seen at our end of a link. An error that the other end sent is an `McpError` instead. */
export class LinkError extends Error {
  readonly fault: LinkFault;
  readonly status: number | undefined;
  readonly refusal: Refusal;

  constructor(fault: LinkFault, message: string, status?: number, refusal: Refusal = {}) {
    super(message);
    this.fault = fault;
    this.status = status;
    this.refusal = refusal;
  }
}

/** An error's message, without the "MCP error -32602:" that the SDK puts before it at every hop. */
export function plainMessage(error: unknown): string {
  return error instanceof McpError ? error.message.replace(/^(MCP error -?\d+: )+/, '') : messageOf(error);
}

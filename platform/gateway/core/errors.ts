import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import { shorten } from '../../../src/base/text.ts';
import { plainMessage } from '../../../src/mcp/wire/errors.ts';
import { ApiError } from '../../base/errors.ts';

export const RESOURCE_NOT_FOUND = -32002;
/** JSON-RPC's code for a server's own refusals. */
export const REFUSED = -32000;

/** A JSON-RPC error for our client. An `McpError` would gain another "MCP error -32602:" at every hop. */
export class RpcError extends Error {
  readonly code: number;
  readonly data: unknown;

  constructor(code: number, message: string, data?: unknown) {
    super(message);
    this.code = code;
    this.data = data;
  }

  static from(error: unknown): RpcError {
    if (error instanceof RpcError) return error;
    if (error instanceof ApiError && [429, 503].includes(error.status)) return new RpcError(REFUSED, error.detail);
    if (error instanceof McpError) return new RpcError(error.code, plainMessage(error), error.data);
    return new RpcError(ErrorCode.InternalError, plainMessage(error));
  }
}

export class ToolDisabled extends RpcError {
  constructor(name: string) {
    super(ErrorCode.InvalidParams, `the tool ${quoted(name)} is turned off in its tool config`);
  }
}

export class ToolChanged extends RpcError {
  constructor(name: string) {
    super(ErrorCode.InvalidParams, `${quoted(name)} now leads to another tool, so it was not called`);
  }
}

export function quoted(value: unknown): string {
  return shorten(JSON.stringify(value ?? null), 200);
}

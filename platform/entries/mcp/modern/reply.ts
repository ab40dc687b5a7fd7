import type { ServerResponse } from 'node:http';
import { ErrorCode, type JSONRPCMessage, type JSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../../../src/base/json.ts';
import { statusOf } from '../../../../src/mcp/server/modern-request.ts';
import { StreamableReply } from '../../../../src/mcp/server/streamable-reply.ts';
import { HEARTBEAT_MS } from '../../../../src/mcp/wire/event-stream.ts';
import { META, metaOf } from '../../../../src/mcp/wire/modern.ts';
import type { Memory } from '../../../base/memory.ts';
import { RESOURCE_NOT_FOUND, RpcError } from '../../../gateway/core/errors.ts';
import { SERVER_INFO } from '../serve.ts';

/** The HTTP response to one modern request. What its client leaves unread counts against the account's memory. */
export class ModernReply {
  readonly request: JSONRPCRequest;
  readonly #response: ServerResponse;
  readonly #reply: StreamableReply;
  readonly #wrote: () => void;

  constructor(request: JSONRPCRequest, response: ServerResponse, memory: Memory, accountId: string) {
    const takesEvents = /text\/event-stream/i.test(response.req.headers.accept ?? '');
    const options = { ids: [request.id], isBatch: false, takesEvents, headers: {}, heartbeatMs: HEARTBEAT_MS };
    this.request = request;
    this.#response = response;
    this.#reply = new StreamableReply(response, options);
    this.#wrote = () => memory.wrote(accountId, this);
    this.onClose(() => memory.closed(accountId, this));
  }

  get unreadBytes(): number {
    return this.#response.writableLength;
  }

  /** Calls the listener when the response has been sent whole, or the client has hung up. */
  onClose(listener: () => void): void {
    if (this.#response.destroyed) queueMicrotask(listener);
    else this.#response.once('close', listener);
  }

  notify(method: string, params: JsonObject): void {
    this.#write({ jsonrpc: '2.0', method, params });
  }

  succeed(given: JsonObject): void {
    const result = { resultType: 'complete', ...given, _meta: { ...metaOf(given), [META.server]: SERVER_INFO } };
    this.#write({ jsonrpc: '2.0', id: this.request.id, result });
  }

  fail(thrown: unknown, status?: number): void {
    const { code, message, data } = RpcError.from(thrown);
    const error = { code: code === RESOURCE_NOT_FOUND ? ErrorCode.InvalidParams : code, message, data };
    this.#write({ jsonrpc: '2.0', id: this.request.id, error }, status ?? statusOf(error));
  }

  async close(): Promise<void> {
    this.#response.destroy();
  }

  #write(message: JSONRPCMessage, status?: number): void {
    if (this.#response.destroyed || this.#response.writableEnded) return;
    this.#reply.write(message, status);
    this.#wrote();
  }
}

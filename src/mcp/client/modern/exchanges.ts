import type { JSONRPCMessage, JSONRPCRequest, JSONRPCResponse } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../../base/json.ts';
import { LinkError } from '../../wire/errors.ts';
import { readMessage, repliesTo } from '../../wire/messages.ts';
import { META, MODERN_VERSION, metaOf } from '../../wire/modern.ts';
import { encodeHeaders, standardHeaders } from '../../wire/routing-headers.ts';
import type { LinkTransport } from '../../wire/transport.ts';

/** One request that has been sent. */
export interface Exchange {
  id: string;
  /** The server's result or error. It rejects with a `LinkError` if there will be none. */
  reply: Promise<JSONRPCResponse>;
  cancel(): void;
}

/** The requests that are sent to a server while its revision is found out, and to a modern one after that. */
export class Exchanges {
  isClosed = false;
  readonly #transport: LinkTransport;
  /** What every modern request says of its client. */
  readonly #meta: JsonObject;
  readonly #waiting = new Map<unknown, { resolve(reply: JSONRPCResponse): void; reject(error: unknown): void }>();
  #lastId = 0;

  /** `hello` is the params of the client's `initialize`. */
  constructor(transport: LinkTransport, hello: JsonObject) {
    this.#transport = transport;
    this.#meta = {
      [META.version]: MODERN_VERSION,
      [META.client]: hello.clientInfo,
      [META.capabilities]: hello.capabilities ?? {},
    };
  }

  /** Sends a modern request. `headers` are those that repeat its arguments. */
  send(method: string, params: JsonObject = {}, headers?: Record<string, unknown>): Exchange {
    const id = `linx-${++this.#lastId}`;
    const _meta = { ...this.#meta, ...metaOf(params) };
    const request: JSONRPCRequest = { jsonrpc: '2.0', id, method, params: { ...params, _meta } };
    const cancel = (): void => {
      if (!this.#waiting.has(id)) return;
      this.#waiting.get(id)?.reject(new LinkError('cancelled', 'the server did not answer in time'));
      const notice = { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: id } } as const;
      this.#transport.send(notice).catch(() => {});
    };
    return { id, reply: this.sendAsIs(request, encodeHeaders({ ...standardHeaders(request), ...headers })), cancel };
  }

  /** A JSON-RPC error that comes with HTTP 400 or 404 counts as the reply. */
  sendAsIs(request: JSONRPCRequest, headers?: Record<string, string>): Promise<JSONRPCResponse> {
    const { id } = request;
    return new Promise<JSONRPCResponse>((resolve, reject) => {
      if (this.isClosed) throw this.#transport.failure ?? new LinkError('dropped', 'the connection is closed');
      this.#waiting.set(id, { resolve, reject });
      this.#transport.send(request, { headers }).catch((fault) => {
        const error = headers && fault instanceof LinkError && fault.refusal.rpcError;
        if (error && (fault.status === 400 || fault.status === 404))
          resolve(readMessage({ id, error }) as JSONRPCResponse);
        else reject(fault);
      });
    }).finally(() => this.#waiting.delete(id));
  }

  /** Takes the message if it is the reply to one of these. Some servers give a number back as a string. */
  take(message: JSONRPCMessage): boolean {
    const id = repliesTo(message);
    const waiting = this.#waiting.get(id) ?? this.#waiting.get(Number(id));
    waiting?.resolve(message as JSONRPCResponse);
    return waiting !== undefined;
  }

  close(cause: LinkError): void {
    this.isClosed = true;
    for (const { reject } of this.#waiting.values()) reject(cause);
  }
}

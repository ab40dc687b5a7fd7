import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { type JSONRPCMessage, McpError, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../base/json.ts';
import type { CancelSignal } from './cancellation.ts';
import { LinkError } from './errors.ts';

export interface CallOptions {
  timeoutMs: number;
  signal?: CancelSignal;
  /** For a server: the client's request that this one is part of. */
  relatedRequestId?: RequestId;
}

type Settle = (error: unknown, result?: JsonObject) => void;

/**
 * The requests that one end has sent after the handshake. The SDK's own bookkeeping checks every reply against several
 * schemas, and never lets go of an abort signal.
 */
export class Requests {
  readonly #transport: Pick<Transport, 'send'>;
  readonly #waiting = new Map<number, Settle>();
  /** Ids begin at 1, as the SDK's `initialize` used 0. */
  #lastId = 0;

  constructor(transport: Pick<Transport, 'send'>) {
    this.#transport = transport;
  }

  send(method: string, params: JsonObject | undefined, options: CallOptions): Promise<JsonObject> {
    const { timeoutMs, signal, relatedRequestId } = options;
    if (signal?.aborted) return Promise.reject(cancelled());
    const id = ++this.#lastId;
    return new Promise((resolve, reject) => {
      const settle: Settle = (error, result) => {
        this.#waiting.delete(id);
        clearTimeout(deadline);
        signal?.removeEventListener('abort', onAbort);
        if (result) resolve(result);
        else reject(error);
      };
      const giveUp = (cause: LinkError): void => {
        settle(cause);
        const notice = { method: 'notifications/cancelled', params: { requestId: id, reason: cause.message } };
        this.#transport.send({ jsonrpc: '2.0', ...notice }, { relatedRequestId }).catch(() => {});
      };
      const onAbort = (): void => giveUp(cancelled());
      const deadline = setTimeout(
        () => giveUp(new LinkError('timeout', `no answer within ${timeoutMs / 1000} s`)),
        timeoutMs,
      );
      signal?.addEventListener('abort', onAbort);
      this.#waiting.set(id, settle);
      this.#transport.send({ jsonrpc: '2.0', id, method, params }, { relatedRequestId }).catch(settle);
    });
  }

  /** Takes the message if it is the reply to one of ours. Some servers give a number back as a string. */
  take(message: JSONRPCMessage): boolean {
    if ('method' in message) return false;
    const settle = this.#waiting.get(Number(message.id));
    if ('result' in message) settle?.(undefined, message.result);
    else settle?.(new McpError(message.error.code, message.error.message, message.error.data));
    return settle !== undefined;
  }

  failAll(cause: LinkError): void {
    for (const settle of this.#waiting.values()) settle(cause);
  }
}

function cancelled(): LinkError {
  return new LinkError('cancelled', 'the call was cancelled');
}

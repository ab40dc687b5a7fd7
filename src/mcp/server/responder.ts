import type { Transport, TransportSendOptions } from '@modelcontextprotocol/sdk/shared/transport.js';
import type {
  JSONRPCErrorResponse,
  JSONRPCMessage,
  JSONRPCRequest,
  RequestId,
} from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../base/json.ts';
import { Cancellation, type CancelSignal } from '../wire/cancellation.ts';
import { LinkError } from '../wire/errors.ts';
import { cancels } from '../wire/messages.ts';
import { type CallOptions, Requests } from '../wire/requests.ts';

/** A server's end of one session. Each message comes with the `Context` of the HTTP request or socket that bore it. */
export interface ServerTransport<Context> extends Pick<Transport, 'start' | 'send' | 'close' | 'onclose'> {
  readonly sessionId: string;
  /** What has been sent, and still waits in our memory for the client to read it. */
  readonly unreadBytes: number;
  onmessage?: (message: JSONRPCMessage, context: Context) => void;
}

export interface Handlers<Context> {
  answer(request: JSONRPCRequest, context: Context, signal: CancelSignal): Promise<JsonObject>;
  /** Turns what `answer` threw into a JSON-RPC error. */
  errorOf(thrown: unknown): JSONRPCErrorResponse['error'];
  notified(method: string, params: JsonObject | undefined): void;
  sent(): void;
  closed(): void;
}

/**
 * JSON-RPC on a server's transport: it answers, cancels and asks back. A gateway only relays, and the SDK's `Server`
 * would cost each session a dozen maps, and each message three more schema checks.
 */
export class Responder<Context> {
  readonly #transport: ServerTransport<Context>;
  readonly #handlers: Handlers<Context>;
  readonly #answering = new Map<RequestId, Cancellation>();
  #asked: Requests | undefined;

  constructor(transport: ServerTransport<Context>, handlers: Handlers<Context>) {
    this.#transport = transport;
    this.#handlers = handlers;
    transport.onmessage = (message, context) => this.#receive(message, context);
    transport.onclose = () => this.#closed();
  }

  ask(method: string, params: JsonObject | undefined, options: CallOptions): Promise<JsonObject> {
    this.#asked ??= new Requests({ send: (message, sending) => this.#write(message, sending) });
    return this.#asked.send(method, params, options);
  }

  notify(method: string, params?: JsonObject, relatedRequestId?: RequestId): void {
    this.#send({ jsonrpc: '2.0', method, params }, relatedRequestId);
  }

  #receive(message: JSONRPCMessage, context: Context): void {
    const cancelled = cancels(message);
    if (cancelled !== undefined) this.#answering.get(cancelled)?.abort();
    else if (!('method' in message)) this.#asked?.take(message);
    else if ('id' in message) this.#answer(message, context);
    else this.#handlers.notified(message.method, message.params);
  }

  #answer(request: JSONRPCRequest, context: Context): void {
    const { id } = request;
    const work = new Cancellation();
    const reply = (message: JSONRPCMessage): void => {
      if (this.#answering.get(id) === work) this.#answering.delete(id);
      if (!work.aborted) this.#send(message);
    };
    this.#answering.set(id, work);
    this.#handlers.answer(request, context, work).then(
      (result) => reply({ jsonrpc: '2.0', id, result }),
      (thrown) => reply({ jsonrpc: '2.0', id, error: this.#handlers.errorOf(thrown) }),
    );
  }

  /** Sends a message and ignores a failure, which means that the client has gone. */
  #send(message: JSONRPCMessage, relatedRequestId?: RequestId): void {
    this.#write(message, { relatedRequestId }).catch(() => {});
  }

  #write(message: JSONRPCMessage, options: TransportSendOptions | undefined): Promise<void> {
    const sending = this.#transport.send(message, options);
    this.#handlers.sent();
    return sending;
  }

  #closed(): void {
    for (const work of this.#answering.values()) work.abort();
    this.#asked?.failAll(new LinkError('dropped', 'the client is gone'));
    this.#handlers.closed();
  }
}

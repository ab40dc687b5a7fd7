import type { ServerResponse } from 'node:http';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { LinkError } from '../wire/errors.ts';
import { EventStream } from '../wire/event-stream.ts';
import type { ServerTransport } from './responder.ts';

export interface SseServerOptions {
  sessionId: string;
  /** Where the client must POST, as a URL reference. */
  endpoint: string;
  heartbeatMs?: number;
}

/** The server side of MCP's HTTP+SSE transport. The session lasts as long as its one stream. */
export class SseServerTransport<Context> implements ServerTransport<Context> {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage, context: Context) => void;
  readonly sessionId: string;

  readonly #response: ServerResponse;
  readonly #stream: EventStream;
  readonly #options: SseServerOptions;

  constructor(response: ServerResponse, options: SseServerOptions) {
    this.#stream = new EventStream(response, () => this.onclose?.());
    this.#response = response;
    this.#options = options;
    this.sessionId = options.sessionId;
  }

  get unreadBytes(): number {
    return this.#response.writableLength;
  }

  async start(): Promise<void> {
    this.#stream.open(`event: endpoint\ndata: ${this.#options.endpoint}\n\n`, this.#options.heartbeatMs);
  }

  /** Hands over a message that the client POSTed. */
  receive(message: JSONRPCMessage, context: Context): void {
    if (this.#stream.hear(message)) this.onmessage?.(message, context);
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (!this.#stream.write(message)) throw new LinkError('dropped', 'the client is gone');
  }

  async close(): Promise<void> {
    this.#stream.close();
  }
}

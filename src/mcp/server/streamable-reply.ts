import type { ServerResponse } from 'node:http';
import type { JSONRPCMessage, RequestId } from '@modelcontextprotocol/sdk/types.js';
import { writeJson } from '../../base/long-integer.ts';
import { eventOf, HEARTBEAT, MAX_UNREAD_BYTES, startEvents, writable } from '../wire/event-stream.ts';
import { repliesTo } from '../wire/messages.ts';

export interface ReplyOptions {
  /** The requests that the POST carried. */
  ids: RequestId[];
  isBatch: boolean;
  takesEvents: boolean;
  headers: Record<string, string>;
  heartbeatMs: number;
}

/**
 * The response to one Streamable HTTP POST. It is plain JSON, which is cheapest, unless something must go first: a
 * notification, or a heartbeat to keep proxies waiting. Then it becomes an event stream.
 */
export class StreamableReply {
  readonly response: ServerResponse;
  readonly #options: ReplyOptions;
  readonly #awaited: Set<RequestId>;
  readonly #held: JSONRPCMessage[] = [];
  readonly #heartbeat: NodeJS.Timeout;

  constructor(response: ServerResponse, options: ReplyOptions) {
    this.response = response;
    this.#options = options;
    this.#awaited = new Set(options.ids);
    this.#heartbeat = setInterval(() => this.#stream(HEARTBEAT), options.heartbeatMs);
    response.on('close', () => clearInterval(this.#heartbeat));
  }

  /** Returns whether the message could be carried. `status` counts only if the response has not begun. */
  write(message: JSONRPCMessage, status?: number): boolean {
    const id = repliesTo(message);
    if (id === undefined) return this.#stream(eventOf(message));
    if (this.response.headersSent) this.#stream(eventOf(message));
    else this.#held.push(message);
    this.settle(id, status);
    return true;
  }

  /** Marks a request as done: it was answered, or was cancelled and so never will be. */
  settle(id: RequestId, status: number = 200): void {
    this.#awaited.delete(id);
    if (this.#awaited.size > 0) return;
    clearInterval(this.#heartbeat);
    const { response } = this;
    const { headers, isBatch, heartbeatMs } = this.#options;
    // A client that stops reading must not keep its reply in our memory.
    response.setTimeout(2 * heartbeatMs);
    if (this.#held.length > 0) {
      const body = writeJson(isBatch ? this.#held : this.#held[0]);
      response.writeHead(status, { 'Content-Type': 'application/json', ...headers }).end(writable(body));
      return;
    }
    if (!response.headersSent) startEvents(response, headers);
    response.end();
  }

  #stream(text: string): boolean {
    if (this.response.writableLength > MAX_UNREAD_BYTES) this.response.destroy();
    if (!this.#options.takesEvents || this.response.writableEnded || this.response.destroyed) return false;
    if (!this.response.headersSent) startEvents(this.response, this.#options.headers);
    this.response.write(writable(`${this.#held.splice(0).map(eventOf).join('')}${text}`));
    return true;
  }
}

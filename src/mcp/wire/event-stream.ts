import type { ServerResponse } from 'node:http';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { writeJson } from '../../base/long-integer.ts';
import { repliesTo } from './messages.ts';

export const HEARTBEAT_MS = 15_000;
/** A client with this much still unread is dropped. */
export const MAX_UNREAD_BYTES = 32 * 1024 * 1024;
const PING_ID = 'linx-ping';

export function startEvents(response: ServerResponse, headers?: Record<string, string>): void {
  response.writeHead(200, {
    'Content-Type': 'text/event-stream; charset=utf-8',
    'Cache-Control': 'no-cache, no-transform',
    'X-Accel-Buffering': 'no',
    ...headers,
  });
}

export function eventOf(message: JSONRPCMessage): string {
  return `event: message\ndata: ${writeJson(message)}\n\n`;
}

export const HEARTBEAT = ': heartbeat\n\n';

/**
 * A server's standing event stream. Each heartbeat writes a comment. A client that was silent for a whole beat is
 * pinged, and dropped if it stays silent for the next: so a dead one is gone within three beats.
 */
export class EventStream {
  readonly #response: ServerResponse;
  readonly #onClose: () => void;
  #heartbeat: NodeJS.Timeout | undefined;
  #silentBeats = 0;
  #closed = false;

  constructor(response: ServerResponse, onClose: () => void) {
    this.#response = response;
    this.#onClose = onClose;
  }

  open(firstBytes: string, heartbeatMs: number = HEARTBEAT_MS): void {
    // The client may have left while its token was being checked, and then no 'close' is to come.
    if (this.#response.destroyed) {
      this.close();
      return;
    }
    this.#response.on('close', () => this.close());
    // It ends with its connection. Chunks would make four writes of each event.
    this.#response.removeHeader('Transfer-Encoding');
    startEvents(this.#response, { Connection: 'close' });
    this.#response.write(firstBytes);
    this.#heartbeat = setInterval(() => this.#beat(), heartbeatMs);
  }

  /** Notes a sign of life. Returns whether the message is more than the answer to our ping. */
  hear(message: JSONRPCMessage): boolean {
    this.#silentBeats = 0;
    return repliesTo(message) !== PING_ID;
  }

  /** Returns whether the client is still there. */
  write(message: JSONRPCMessage): boolean {
    if (this.#response.writableLength > MAX_UNREAD_BYTES) this.close();
    if (!this.#closed) this.#response.write(writable(eventOf(message)));
    return !this.#closed;
  }

  close(): void {
    if (this.#closed) return;
    this.#closed = true;
    clearInterval(this.#heartbeat);
    // A polite end would wait for ever behind data that a dead client never reads.
    if (this.#response.writableLength > 0) this.#response.destroy();
    else this.#response.end();
    this.#onClose();
  }

  #beat(): void {
    this.#silentBeats++;
    if (this.#silentBeats > 2) {
      this.close();
      return;
    }
    this.#response.write(HEARTBEAT);
    if (this.#silentBeats === 2) this.write({ jsonrpc: '2.0', id: PING_ID, method: 'ping' });
  }
}

/** A string that waits for a slow client is held twice, on the heap and as bytes. So a long one is given as bytes alone. */
export function writable(text: string): string | Buffer {
  return text.length > 64 * 1024 ? Buffer.from(text) : text;
}

import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { WebSocket } from 'ws';
import { codeOf } from '../../base/errors.ts';
import { writeJson } from '../../base/long-integer.ts';
import { LinkError } from './errors.ts';
import { HEARTBEAT_MS, MAX_UNREAD_BYTES } from './event-stream.ts';
import { parseMessage, readMessage, tooLarge } from './messages.ts';
import type { LinkTransport } from './transport.ts';

const GOODBYE_MS = 1000;

/** Tells the peer why, and cuts off one that does not answer. */
export function closeSocket(socket: WebSocket, code: number, reason: string): void {
  // A close frame holds 123 bytes of reason.
  socket.close(code, reason.replace(/[^ -~]/g, '?').slice(0, 123));
  setTimeout(() => socket.terminate(), GOODBYE_MS).unref();
}

/**
 * Either end of an open WebSocket, with one JSON-RPC message to a frame. Each heartbeat is a WebSocket ping, which
 * every library answers, and a peer that stays silent for two whole beats is dropped.
 */
export class SocketTransport implements LinkTransport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  onactivity?: () => void;
  failure: LinkError | undefined;

  readonly #socket: WebSocket;
  readonly #heartbeat: NodeJS.Timeout;
  #silentBeats = 0;

  constructor(socket: WebSocket, heartbeatMs: number = HEARTBEAT_MS) {
    this.#socket = socket;
    this.#heartbeat = setInterval(() => this.#beat(), heartbeatMs);
    socket.on('pong', () => this.#heard());
    socket.on('message', (frame) => this.#receive(frame.toString()));
    socket.on('error', (error) => {
      const isTooLarge = codeOf(error) === 'WS_ERR_UNSUPPORTED_MESSAGE_LENGTH';
      this.end(isTooLarge ? tooLarge() : new LinkError('dropped', error.message));
    });
    socket.on('close', (_code, reason) => this.end(new LinkError('dropped', reason.toString() || 'the socket closed')));
  }

  get unreadBytes(): number {
    return this.#socket.bufferedAmount;
  }

  async start(): Promise<void> {
    if (this.failure) throw this.failure;
    this.#socket.resume();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.#socket.bufferedAmount > MAX_UNREAD_BYTES) this.end(new LinkError('silent', 'the peer stopped reading'));
    if (this.failure) throw this.failure;
    this.#socket.send(writeJson(message));
  }

  /** Pings now, and drops a peer that does not answer in time. */
  confirm(timeoutMs: number): Promise<void> {
    return new Promise((resolve) => {
      const alive = (): void => {
        this.#socket.off('pong', alive).off('message', alive);
        resolve(clearTimeout(deadline));
      };
      const deadline = setTimeout(() => {
        this.end(new LinkError('silent', 'the peer stopped answering'));
        resolve();
      }, timeoutMs).unref();
      this.#socket.on('pong', alive).on('message', alive).ping();
    });
  }

  async close(): Promise<void> {
    this.end(new LinkError('dropped', 'the connection was closed'));
  }

  /** Closes, and tells the peer why. */
  end(cause: LinkError): void {
    if (this.failure) return;
    this.failure = cause;
    clearInterval(this.#heartbeat);
    closeSocket(this.#socket, 1000, cause.message);
    this.onclose?.();
  }

  #heard(): void {
    this.#silentBeats = 0;
    this.onactivity?.();
  }

  #receive(text: string): void {
    if (this.failure) return;
    this.#heard();
    // Pipes pass on whatever their program prints, its stray lines too.
    const message = readMessage(parseMessage(text));
    if (message) this.onmessage?.(message);
  }

  #beat(): void {
    if (++this.#silentBeats > 2) this.end(new LinkError('silent', 'the peer stopped answering'));
    else this.#socket.ping();
  }
}

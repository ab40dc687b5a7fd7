import type { ServerResponse } from 'node:http';
import type { TransportSendOptions } from '@modelcontextprotocol/sdk/shared/transport.js';
import { ErrorCode, type JSONRPCMessage, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import { heapSize } from '../../base/json.ts';
import { LinkError } from '../wire/errors.ts';
import { EventStream, HEARTBEAT, HEARTBEAT_MS, MAX_UNREAD_BYTES } from '../wire/event-stream.ts';
import { cancels, isRequest, repliesTo } from '../wire/messages.ts';
import type { ServerTransport } from './responder.ts';
import { StreamableReply } from './streamable-reply.ts';

/** A session that is idle for this long is ended, as many clients leave without a DELETE. */
const IDLE_SESSION_MS = 60 * 60_000;
const [MAX_BACKLOG, MAX_BACKLOG_BYTES] = [100, 32 * 1024];

export interface StreamableServerOptions {
  sessionId: string;
  heartbeatMs?: number;
  idleMs?: number;
}

export interface Post {
  messages: JSONRPCMessage[];
  isBatch: boolean;
  takesEvents: boolean;
}

/** The server side of MCP's Streamable HTTP transport, for one session. Streams are not resumable. */
export class StreamableServerTransport<Context> implements ServerTransport<Context> {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage, context: Context) => void;
  readonly sessionId: string;
  lastUsed = performance.now();

  readonly #heartbeatMs: number;
  readonly #idle: NodeJS.Timeout;
  readonly #byRequest = new Map<RequestId, StreamableReply>();
  /** The replies that the client has not yet read to the end. */
  readonly #unread = new Set<StreamableReply>();
  /** Notifications that came while the client had no stream. */
  readonly #backlog: JSONRPCMessage[] = [];
  #stream: EventStream | undefined;
  /** The response to the client's GET, which carries the server's own messages. */
  #standing: ServerResponse | undefined;
  #closed = false;

  constructor({ sessionId, heartbeatMs = HEARTBEAT_MS, idleMs = IDLE_SESSION_MS }: StreamableServerOptions) {
    this.sessionId = sessionId;
    this.#heartbeatMs = heartbeatMs;
    this.#idle = setTimeout(() => (this.isIdle ? this.close() : this.#idle.refresh()), idleMs).unref();
  }

  get isIdle(): boolean {
    return !this.#stream && this.#byRequest.size === 0;
  }

  get unreadBytes(): number {
    let bytes = this.#standing?.writableLength ?? 0;
    for (const { response } of this.#unread) bytes += response.writableLength;
    return bytes;
  }

  async start(): Promise<void> {}

  isAnswering(id: RequestId): boolean {
    return this.#byRequest.has(id);
  }

  /** Takes the client's GET. A newer stream replaces an older, which may be half-open. */
  listen(response: ServerResponse): void {
    this.#stream?.close();
    const stream = new EventStream(response, () => {
      this.#stream = undefined;
      this.#standing = undefined;
    });
    this.#stream = stream;
    this.#standing = response;
    stream.open(HEARTBEAT, this.#heartbeatMs);
    for (const message of this.#backlog.splice(0)) stream.write(message);
  }

  receive({ messages, isBatch, takesEvents }: Post, response: ServerResponse, context: Context): void {
    this.lastUsed = performance.now();
    this.#idle.refresh();
    const ids = messages.filter(isRequest).map(({ id }) => id);
    if (ids.length === 0) {
      response.writeHead(202).end();
    } else {
      const headers = { 'Mcp-Session-Id': this.sessionId };
      const reply = new StreamableReply(response, {
        ids,
        isBatch,
        takesEvents,
        headers,
        heartbeatMs: this.#heartbeatMs,
      });
      for (const id of ids) this.#byRequest.set(id, reply);
      if (!response.destroyed) this.#unread.add(reply);
      response.on('close', () => this.#unread.delete(reply));
    }
    for (const message of messages) {
      const cancelled = cancels(message);
      if (cancelled !== undefined) this.#take(cancelled)?.settle(cancelled);
      if (this.#stream?.hear(message) ?? true) this.onmessage?.(message, context);
    }
  }

  async send(message: JSONRPCMessage, { relatedRequestId }: TransportSendOptions = {}): Promise<void> {
    if (this.unreadBytes > MAX_UNREAD_BYTES) await this.close();
    if (this.#closed) throw new LinkError('dropped', 'the client is gone');

    const id = repliesTo(message);
    if (id !== undefined) {
      this.#take(id)?.write(message);
      return;
    }
    const related = relatedRequestId === undefined ? undefined : this.#byRequest.get(relatedRequestId);
    if (related?.write(message) || this.#stream?.write(message)) return;
    // A request that waited for a stream could be acted on long after its sender gave up.
    if (isRequest(message)) throw new LinkError('dropped', 'the client has no open stream');
    if (relatedRequestId !== undefined) return;
    this.#backlog.push(message);
    while (this.#backlog.length > MAX_BACKLOG || heapSize(this.#backlog) > MAX_BACKLOG_BYTES) this.#backlog.shift();
  }

  async close(): Promise<void> {
    if (this.#closed) return;
    this.#closed = true;
    clearTimeout(this.#idle);
    this.#stream?.close();
    for (const { response } of this.#unread) if (response.writableLength > 0) response.destroy();
    const error = { code: ErrorCode.ConnectionClosed, message: 'the session has ended' };
    for (const [id, reply] of this.#byRequest) reply.write({ jsonrpc: '2.0', id, error });
    this.#byRequest.clear();
    this.onclose?.();
  }

  #take(id: RequestId): StreamableReply | undefined {
    const reply = this.#byRequest.get(id);
    this.#byRequest.delete(id);
    return reply;
  }
}

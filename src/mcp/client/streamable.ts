import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import type { JSONRPCMessage, JSONRPCRequest, RequestId } from '@modelcontextprotocol/sdk/types.js';
import { createParser } from 'eventsource-parser';
import { backoffMs } from '../../base/backoff.ts';
import { messageOf } from '../../base/errors.ts';
import { writeJson } from '../../base/long-integer.ts';
import { LinkError } from '../wire/errors.ts';
import {
  cancels,
  endsEvent,
  isRequest,
  MAX_MESSAGE_BYTES,
  parseMessage,
  readMessage,
  repliesTo,
  tooLarge,
} from '../wire/messages.ts';
import { isModernRequest } from '../wire/modern.ts';
import type { LinkTransport, SendOptions } from '../wire/transport.ts';
import {
  contentTypeOf,
  endsSession,
  type HttpRequest,
  type HttpTransportOptions,
  OriginClient,
  sessionRefusal,
} from './http.ts';

const GOODBYE_MS = 2000;
const REOPEN_MS = 1000;
/** How long a response may stay open after its reply. A server should end it, but not all do. */
const LINGER_MS = 1000;
const NO_STREAM = [400, 401, 403, 404, 405, 406, 501];
const MIN_RETRY_MS = 100;
const MAX_RETRY_MS = 30_000;

/** Where an event stream got to, so that a GET can take it up again. */
interface Position {
  eventId?: string;
  retryMs?: number;
}

/** The client side of MCP's Streamable HTTP transport. It lives for one session: `Link` starts the next. */
export class StreamableClientTransport implements LinkTransport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  onactivity?: () => void;
  failure: LinkError | undefined;

  readonly #options: HttpTransportOptions;
  readonly #http: OriginClient;
  /** The requests that have no reply yet. Aborting one lets go of its response. */
  readonly #awaited = new Map<RequestId, AbortController>();
  readonly #session: Record<string, string> = {};
  /** Those of them that are modern. Such a request cannot be resumed, and is cancelled by hanging up. */
  readonly #stateless = new Set<RequestId | undefined>();

  constructor(options: HttpTransportOptions) {
    this.#options = options;
    this.#http = new OriginClient(options.url, options);
  }

  get sessionId(): string | undefined {
    return this.#session['Mcp-Session-Id'];
  }

  async start(): Promise<void> {}

  setProtocolVersion(version: string): void {
    this.#session['MCP-Protocol-Version'] = version;
  }

  /** For a request this settles with its response, so a response that breaks off fails that call alone. */
  async send(message: JSONRPCMessage, options?: SendOptions): Promise<void> {
    if (this.failure) throw new LinkError('dropped', this.failure.message);
    if (isRequest(message)) return this.#call(message, options?.headers);
    const cancelled = cancels(message);
    try {
      if (this.#stateless.has(cancelled)) return;
      await this.#http
        .notify(this.#options.url, this.#postHeaders(message), writeJson(message))
        .catch((error) => this.#refused(error));
    } finally {
      if (cancelled !== undefined) this.#awaited.get(cancelled)?.abort();
    }
    if ('method' in message && message.method === 'notifications/initialized') void this.#listen();
  }

  async close(): Promise<void> {
    if (this.failure) return;
    this.#end(new LinkError('dropped', 'the connection was closed'));
    if (!this.#session['Mcp-Session-Id']) return;
    const { url, headers, addresses } = this.#options;
    const http = new OriginClient(url, { addresses });
    const signal = AbortSignal.timeout(GOODBYE_MS);
    // A courtesy: the server ends a forgotten session by itself.
    await http.request(url, { method: 'DELETE', headers: { ...headers(), ...this.#session }, signal }).catch(() => {});
    http.close();
  }

  async #call(request: JSONRPCRequest, headers: SendOptions['headers']): Promise<void> {
    if (isModernRequest(request)) this.#stateless.add(request.id);
    const call = new AbortController();
    this.#awaited.set(request.id, call);
    try {
      const position: Position = {};
      let fault = await this.#read(await this.#post(request, headers, call.signal), position, request.id);
      if (this.#stateless.has(request.id)) position.eventId = undefined;
      // A server that numbers its events may hang up early, and give the rest to a GET.
      while (this.#awaited.has(request.id) && position.eventId !== undefined && fault?.fault !== 'protocol') {
        if (!fault) await sleep(position.retryMs ?? MIN_RETRY_MS, undefined, { signal: call.signal });
        const response = await this.#get(position, call.signal).catch((error) => {
          throw new LinkError('dropped', `the response broke off, and cannot be resumed: ${messageOf(error)}`);
        });
        fault = await this.#read(response, position, request.id);
        if (fault) break;
      }
      if (this.#awaited.has(request.id)) throw fault ?? new LinkError('protocol', 'the response held no reply');
    } catch (error) {
      // An aborted call was cancelled at our end, which says nothing about the server.
      if (!call.signal.aborted) throw error;
    } finally {
      this.#awaited.delete(request.id);
      this.#stateless.delete(request.id);
    }
  }

  /** Keeps the server's own stream open. A server may offer none. */
  async #listen(): Promise<void> {
    const position: Position = {};
    let wasOpen = false;
    for (let failures = 0; !this.failure; failures++) {
      try {
        const fault = await this.#read(await this.#get(position), position);
        if (fault?.fault === 'protocol') this.#end(fault);
        [wasOpen, failures] = [true, 0];
      } catch (error) {
        const { fault, status = 0 } = error as LinkError;
        // 409: the server has yet to notice that the last stream is gone.
        if (wasOpen && status !== 409) this.#end(error as LinkError);
        if (!wasOpen && (fault === 'protocol' || NO_STREAM.includes(status))) return;
      }
      await sleep(position.retryMs ?? REOPEN_MS + backoffMs(failures, MAX_RETRY_MS), undefined, { ref: false });
    }
  }

  async #post(request: JSONRPCRequest, more: SendOptions['headers'], signal: AbortSignal): Promise<IncomingMessage> {
    const post = {
      method: 'POST',
      headers: { ...this.#postHeaders(request), ...more },
      body: writeJson(request),
      signal,
    } as const;
    const { response } = await this.#http.request(this.#options.url, post).catch((error) => this.#refused(error));
    const sessionId = response.headers['mcp-session-id'];
    if (typeof sessionId === 'string' && !isModernRequest(request)) this.#session['Mcp-Session-Id'] ??= sessionId;
    return response;
  }

  #postHeaders(message: JSONRPCMessage): HttpRequest['headers'] {
    const types = { 'Content-Type': 'application/json', Accept: 'application/json, text/event-stream' };
    return { ...this.#options.headers(message), ...types, ...this.#session };
  }

  #refused(error: unknown): never {
    const refusal = this.#session['Mcp-Session-Id'] ? sessionRefusal(error) : error;
    // Deferred, so that this call fails with its own refusal and not as one that was in flight.
    if (endsSession(refusal)) setImmediate(() => this.#end(refusal as LinkError));
    throw refusal;
  }

  async #get({ eventId }: Position, signal?: AbortSignal): Promise<IncomingMessage> {
    const resume = eventId && { 'Last-Event-ID': eventId };
    const headers = { ...this.#options.headers(), Accept: 'text/event-stream', ...resume, ...this.#session };
    const { response } = await this.#http.request(this.#options.url, { method: 'GET', headers, signal });
    if (contentTypeOf(response).startsWith('text/event-stream')) return response;
    response.destroy();
    throw new LinkError('protocol', `the server's stream is ${contentTypeOf(response)}`);
  }

  /** Delivers a response's messages, to its end or to the reply to `until`. Gives the fault that cut it short. */
  async #read(response: IncomingMessage, position: Position, until?: RequestId): Promise<LinkError | undefined> {
    const type = contentTypeOf(response);
    const isStream = type.startsWith('text/event-stream');
    const meter = this.#options.inflow?.meter();
    // A response that is given up while it waits for its turn must let go at once.
    if (meter) response.once('close', () => response.complete || meter.reset());
    const parser = createParser({
      maxBufferSize: MAX_MESSAGE_BYTES,
      onEvent: ({ id, event = 'message', data }) => {
        meter?.reset();
        if (event === 'endpoint') throw new LinkError('protocol', 'the server speaks HTTP+SSE, not Streamable HTTP');
        if (id && /^[ -~]{1,1024}$/.test(id)) position.eventId = id;
        if (event === 'message' && data) this.#deliver(data);
      },
      onRetry(ms: number): void {
        position.retryMs = Math.min(Math.max(ms, MIN_RETRY_MS), MAX_RETRY_MS);
      },
      onError(error: { type: string }): void {
        if (error.type === 'max-buffer-size-exceeded') throw tooLarge();
      },
    });
    const decoder = new TextDecoder();
    let body = '';
    let linger: NodeJS.Timeout | undefined;
    try {
      for await (const bytes of response) {
        const chunk = decoder.decode(bytes, { stream: true });
        if (!isStream && !type.includes('json')) throw new LinkError('protocol', `the server sends ${type}, not MCP`);
        this.onactivity?.();
        if (isStream && endsEvent(chunk)) meter?.reset();
        else await meter?.add(chunk.length);
        if (isStream) parser.feed(chunk);
        else body += chunk;
        if (body.length > MAX_MESSAGE_BYTES) throw tooLarge();
        if (until !== undefined && !this.#awaited.has(until))
          linger ??= setTimeout(() => response.destroy(), LINGER_MS);
      }
    } catch (error) {
      return error instanceof LinkError ? error : new LinkError('dropped', 'the response broke off');
    } finally {
      clearTimeout(linger);
      meter?.reset();
    }
    if (body) this.#deliver(body);
    return undefined;
  }

  #deliver(text: string): void {
    for (const message of [parseMessage(text)].flat().map(readMessage)) {
      const id = message && repliesTo(message);
      if (id !== undefined) this.#awaited.delete(id);
      if (message) this.onmessage?.(message);
      else this.onerror?.(new LinkError('protocol', 'the server sent something that is no JSON-RPC message'));
    }
  }

  #end(cause: LinkError): void {
    if (this.failure) return;
    this.failure = cause;
    this.#http.close();
    this.onclose?.();
  }
}

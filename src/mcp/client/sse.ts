import type { IncomingMessage } from 'node:http';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { EventSource, type FetchLikeResponse } from 'eventsource';
import { messageOf } from '../../base/errors.ts';
import { writeJson } from '../../base/long-integer.ts';
import { LinkError } from '../wire/errors.ts';
import type { Meter } from '../wire/inflow.ts';
import { endsEvent, isRequest, MAX_MESSAGE_BYTES, parseMessage, readMessage, tooLarge } from '../wire/messages.ts';
import type { LinkTransport } from '../wire/transport.ts';
import {
  contentTypeOf,
  endsSession,
  type HttpTransportOptions,
  OriginClient,
  type Poster,
  sessionRefusal,
  withUserAgent,
} from './http.ts';

const OPEN_MS = 10_000;

type Reading = { done: false; value: Buffer } | { done: true };

/** The client side of MCP's HTTP+SSE transport. It lives for one stream and never reconnects: `Link` does that. */
export class SseClientTransport implements LinkTransport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  onactivity?: () => void;
  failure: LinkError | undefined;

  readonly #options: HttpTransportOptions;
  readonly #http: OriginClient;
  readonly #meter: Meter | undefined;
  #source: EventSource | undefined;
  /** The stream's URL after redirects, once the server has answered 200. */
  #streamUrl: URL | undefined;
  #endpoint: URL | undefined;
  #poster: Poster | undefined;
  /** The headers of the last POST, which are most often those of the next. */
  #posting: Record<'given' | 'headers', Record<string, string>> | undefined;
  #unfinishedBytes = 0;
  #opening: { resolve(): void; reject(error: Error): void } | undefined;

  constructor(options: HttpTransportOptions) {
    this.#options = options;
    this.#meter = options.inflow?.meter();
    this.#http = new OriginClient(options.url, options);
  }

  async start(): Promise<void> {
    const deadline = setTimeout(() => this.#end(this.#tooSlow()), this.#options.openMs ?? OPEN_MS);
    await new Promise<void>((resolve, reject) => {
      this.#opening = { resolve, reject };
      const source = new EventSource(this.#options.url, {
        fetch: () => this.#open().catch((error) => this.#abandon(error)),
      });
      source.addEventListener('endpoint', ({ data }) => this.#takeEndpoint(data));
      source.onmessage = ({ data }) => this.#receive(data);
      // Deferred, because EventSource arms its reconnection timer after this event, and closing must clear it.
      source.addEventListener('error', () =>
        queueMicrotask(() => this.#end(new LinkError('dropped', 'the server closed the stream'))),
      );
      this.#source = source;
    }).finally(() => clearTimeout(deadline));
  }

  async send(message: JSONRPCMessage): Promise<void> {
    if (this.failure || !this.#endpoint) throw this.failure ?? new LinkError('dropped', 'the stream is not open');
    const given = this.#options.headers(message);
    if (this.#posting?.given !== given)
      this.#posting = { given, headers: withUserAgent({ ...given, 'Content-Type': 'application/json' }) };
    const { headers } = this.#posting;
    try {
      const body = writeJson(message);
      if (!isRequest(message)) return await this.#http.notify(this.#endpoint, headers, body);
      if (await this.#poster?.post(headers, body)) return;
      (await this.#http.request(this.#endpoint, { method: 'POST', headers, body })).response.resume();
    } catch (error) {
      const refusal = sessionRefusal(error);
      // Deferred, so that this call fails with its own refusal and not as one that was in flight.
      if (endsSession(refusal)) setImmediate(() => this.#end(refusal));
      throw refusal;
    }
  }

  async close(): Promise<void> {
    this.#end(new LinkError('dropped', 'the connection was closed'));
  }

  async #open(): Promise<FetchLikeResponse> {
    const headers = { ...this.#options.headers(), Accept: 'text/event-stream', 'Cache-Control': 'no-cache' };
    const { response, url } = await this.#http.request(this.#options.url, { method: 'GET', headers });
    const type = contentTypeOf(response);
    if (!type.startsWith('text/event-stream')) {
      throw new LinkError('protocol', `${url.origin}${url.pathname} is no MCP event stream: it sends ${type}`);
    }
    this.#streamUrl = url;
    return {
      status: 200,
      url: url.href,
      redirected: false,
      headers: { get: () => type },
      body: this.#bodyOf(response),
    };
  }

  /** Hands over each chunk as it comes. The stream's own async iterator would add promises to every call. */
  #bodyOf(response: IncomingMessage): FetchLikeResponse['body'] {
    const waiting: Reading[] = [];
    let give: ((reading: Reading) => void) | undefined;
    const offer = (reading: Reading): void => {
      const taker = give;
      give = undefined;
      if (taker) taker(reading);
      else waiting.push(reading);
    };
    response.on('data', (value: Buffer) => {
      this.onactivity?.();
      const ready = this.#count(value);
      if (!ready) return offer({ done: false, value });
      response.pause();
      void ready.then(() => {
        offer({ done: false, value });
        response.resume();
      });
    });
    response.on('error', () => {}).once('close', () => offer({ done: true }));
    const read = (): Promise<Reading> =>
      waiting[0] ? Promise.resolve(waiting.shift() as Reading) : new Promise((resolve) => (give = resolve));
    return { getReader: () => ({ read, cancel: () => this.close() }) };
  }

  /** Gives a promise if the reading must wait for memory. */
  #count(chunk: Buffer): Promise<void> | undefined {
    if (endsEvent(chunk)) return void this.#finishMessage();
    this.#unfinishedBytes += chunk.length;
    if (this.#unfinishedBytes > MAX_MESSAGE_BYTES) this.#end(tooLarge());
    return this.failure ? undefined : this.#meter?.add(chunk.length);
  }

  #takeEndpoint(reference: string): void {
    try {
      this.#endpoint = this.#http.resolve(reference, this.#streamUrl ?? this.#options.url, 'endpoint');
      this.#poster?.close();
      // Only node:http turns a URL's user into a header.
      this.#poster = this.#endpoint.username ? undefined : this.#options.createPoster?.(this.#endpoint);
      this.#opening?.resolve();
    } catch (error) {
      this.#end(error);
    }
  }

  #finishMessage(): void {
    this.#unfinishedBytes = 0;
    this.#meter?.reset();
  }

  #receive(text: string): void {
    // The event is counted as finished here too, as its blank line may have been split between two reads.
    this.#finishMessage();
    const message = readMessage(parseMessage(text));
    if (message) this.onmessage?.(message);
    else this.onerror?.(new LinkError('protocol', 'the server sent an event that is no JSON-RPC message'));
  }

  #tooSlow(): LinkError {
    if (!this.#streamUrl) {
      return new LinkError(
        'unreachable',
        `${this.#options.url.origin} did not answer: it is down, or a proxy is buffering`,
      );
    }
    return new LinkError(
      'buffering',
      'the server answered 200 but sent no endpoint event. A proxy is probably buffering the stream: turn that off ' +
        '(nginx: proxy_buffering off)',
    );
  }

  /** Ends the transport with the real cause, which EventSource would flatten to a string, and stops its reading. */
  #abandon(error: unknown): never {
    this.#end(error);
    throw error;
  }

  #end(error: unknown): void {
    if (this.failure) return;
    this.failure = error instanceof LinkError ? error : new LinkError('protocol', messageOf(error));
    this.#source?.close();
    this.#finishMessage();
    this.#http.close();
    this.#poster?.close();
    this.#opening?.reject(this.failure);
    this.onclose?.();
  }
}

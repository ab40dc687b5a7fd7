import { EventEmitter } from 'node:events';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { ServerCapabilities } from '@modelcontextprotocol/sdk/types.js';
import { backoffMs, MAX_BACKOFF_MS } from '../../base/backoff.ts';
import type { JsonObject } from '../../base/json.ts';
import { LinkError } from '../wire/errors.ts';
import type { CallOptions } from '../wire/requests.ts';
import type { LinkTransport } from '../wire/transport.ts';
import { Connection, LINK_TIMINGS, type LinkTimings } from './connection.ts';

export interface LinkOptions {
  /** This and `createTransport` are called for every attempt, so nothing of a dead session is used again. */
  createClient(): Client;
  createTransport(): LinkTransport;
  /** Runs before each attempt, which fails if this throws. It must throw a `LinkError`. */
  prepare?(): Promise<void>;
  timings?: Partial<LinkTimings>;
  maxBackoffMs?: number;
  /**
   * A handshake that takes this long gets a second beside it, and the first to succeed wins. So a reply that was lost
   * costs little, and a slow server still has its whole time.
   */
  secondTryMs?: number;
}

interface LinkEvents {
  up: [];
  /** Emitted after a drop, and after every failed attempt. */
  down: [cause: LinkError];
}

/** An MCP client connection that heals itself: after every drop, a new handshake, retried for ever. */
export class Link extends EventEmitter<LinkEvents> {
  readonly #options: LinkOptions;
  /** The connections that the latest attempt opened. */
  #dialled: Connection[] = [];
  #live: Connection | undefined;
  #attempt: Promise<Connection> | undefined;
  #retry: NodeJS.Timeout | undefined;
  #failures = 0;
  #upSince = 0;
  #closed = false;

  constructor(options: LinkOptions) {
    super();
    this.#options = options;
  }

  get isUp(): boolean {
    return this.#live !== undefined;
  }

  /** Whether the server speaks the modern revision. Undefined while the link is down. */
  get isModern(): boolean | undefined {
    return this.#live?.isModern;
  }

  get capabilities(): ServerCapabilities | undefined {
    return this.#live?.client.getServerCapabilities();
  }

  start(): void {
    this.ready().catch(() => {}); // The 'down' event reports a failure.
  }

  /** Resolves once the link is up. When it is down, this tries now, whatever the backoff, and throws the cause. */
  async ready(): Promise<Connection> {
    if (this.#closed) throw new LinkError('dropped', 'the link is closed');
    if (this.#live) return this.#live;
    this.#attempt ??= this.#connect();
    return this.#attempt;
  }

  /**
   * A call that was in flight at a drop fails, since it may have run. Only one that the server turned away for its
   * forgotten session is sent again, after a new handshake.
   */
  request(method: string, params: JsonObject | undefined, options: CallOptions): Promise<JsonObject> {
    const send = (connection: Connection): Promise<JsonObject> => connection.request(method, params, options);
    const again = (error: unknown): Promise<JsonObject> =>
      error instanceof LinkError && error.fault === 'expired' ? this.ready().then(send) : Promise.reject(error);
    return this.#live
      ? send(this.#live).catch(again)
      : this.ready().then((connection) => send(connection).catch(again));
  }

  /** Sends a notification if the link is up. */
  async notify(method: string, params: JsonObject): Promise<void> {
    await this.#live?.client.notification({ method, params });
  }

  close(): void {
    this.#closed = true;
    clearTimeout(this.#retry);
    this.#endAllBut(undefined);
  }

  async #connect(): Promise<Connection> {
    clearTimeout(this.#retry);
    this.#dialled = [];
    const { secondTryMs, prepare } = this.#options;
    let second: NodeJS.Timeout | undefined;
    let connection: Connection | undefined;
    try {
      if (prepare) await prepare();
      if (this.#closed) throw new LinkError('dropped', 'the link is closed');
      connection = await new Promise<Connection>((resolve, reject) => {
        this.#dial(resolve, reject);
        if (secondTryMs) second = setTimeout(() => this.#dial(resolve, () => {}), secondTryMs);
      });
    } catch (error) {
      this.#attempt = undefined;
      this.#retryLater(error as LinkError);
      throw error;
    } finally {
      clearTimeout(second);
      this.#endAllBut(connection);
    }
    this.#attempt = undefined;
    this.#live = connection;
    this.#upSince = performance.now();
    this.emit('up');
    return connection;
  }

  #dial(opened: (connection: Connection) => void, failed: (error: unknown) => void): void {
    const { createClient, createTransport, timings } = this.#options;
    const connection = new Connection(createClient(), createTransport(), { ...LINK_TIMINGS, ...timings }, (cause) => {
      if (this.#live === connection) this.#lost(cause);
    });
    this.#dialled.push(connection);
    connection.open().then(() => opened(connection), failed);
  }

  #endAllBut(kept: Connection | undefined): void {
    for (const connection of this.#dialled)
      if (connection !== kept) connection.end(new LinkError('dropped', 'the link is closed'));
  }

  #lost(cause: LinkError): void {
    this.#live = undefined;
    // A server that accepts us and drops us at once must not reset the backoff.
    if (performance.now() - this.#upSince > MAX_BACKOFF_MS) this.#failures = 0;
    this.#retryLater(cause);
  }

  #retryLater(cause: LinkError): void {
    if (this.#closed) return;
    this.#retry = setTimeout(() => this.start(), backoffMs(this.#failures++, this.#options.maxBackoffMs));
    this.emit('down', cause);
  }
}

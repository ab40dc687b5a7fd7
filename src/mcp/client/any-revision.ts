import {
  type JSONRPCMessage,
  type JSONRPCRequest,
  type JSONRPCResponse,
  LATEST_PROTOCOL_VERSION,
} from '@modelcontextprotocol/sdk/types.js';
import { isObject, type JsonObject } from '../../base/json.ts';
import { LinkError } from '../wire/errors.ts';
import { isRequest } from '../wire/messages.ts';
import { DISCOVER_METHOD, META, MODERN_VERSION, metaOf, UNSUPPORTED_VERSION } from '../wire/modern.ts';
import type { LinkTransport } from '../wire/transport.ts';
import { Exchanges } from './modern/exchanges.ts';
import { ModernSession, type ToolHeaders } from './modern/session.ts';

/** A legacy server may ignore a request that it does not know. This is how long one is waited for. */
const PROBE_MS = 3000;

/** What is remembered of one HTTP server, from connection to connection. */
export class KnownServer {
  /** It did not answer `server/discover` last time, so `initialize` goes first. */
  isLegacy = false;
  readonly toolHeaders: ToolHeaders = new Map();
}

export interface RevisionOptions {
  /** Absent for stdio and sockets. There `initialize` goes first, as some servers exit on any other first message. */
  server?: KnownServer;
  /** A server of both eras is asked for a legacy session, in which alone its older tools can ask the client things. */
  prefersSession?: boolean;
}

/** Wraps a transport, and answers a legacy client's `initialize` from a server of any revision. */
export class AnyRevisionTransport implements LinkTransport {
  onclose?: () => void;
  onerror?: (error: Error) => void;
  onmessage?: (message: JSONRPCMessage) => void;
  onactivity?: () => void;

  readonly #inner: LinkTransport;
  readonly #options: RevisionOptions;
  /** Undefined once the server is known to be legacy. */
  #exchanges: Exchanges | undefined;
  #modern: ModernSession | undefined;
  #isOpened = false;

  constructor(inner: LinkTransport, options: RevisionOptions = {}) {
    this.#inner = inner;
    this.#options = options;
    inner.onactivity = () => this.onactivity?.();
    inner.onerror = (error) => this.onerror?.(error);
    inner.onclose = () => {
      this.#exchanges?.close(inner.failure ?? new LinkError('dropped', 'the connection was closed'));
      this.onclose?.();
    };
    inner.onmessage = (message) => {
      if (this.#exchanges?.take(message)) return;
      if (this.#modern) this.#modern.receive(message);
      else this.onmessage?.(message);
    };
  }

  get failure(): LinkError | undefined {
    return this.#inner.failure;
  }

  get isModern(): boolean {
    return this.#modern !== undefined;
  }

  start(): Promise<void> {
    return this.#inner.start();
  }

  close(): Promise<void> {
    return this.#inner.close();
  }

  setProtocolVersion(version: string): void {
    if (!this.#modern) this.#inner.setProtocolVersion?.(version);
  }

  send(message: JSONRPCMessage): Promise<void> {
    if (this.#isOpened || !isRequest(message)) return (this.#modern ?? this.#inner).send(message);
    this.#isOpened = true;
    return this.#open(message);
  }

  async #open(initialize: JSONRPCRequest): Promise<void> {
    const { server, prefersSession } = this.#options;
    const exchanges = new Exchanges(this.#inner, initialize.params ?? {});
    this.#exchanges = exchanges;
    const probesFirst = server !== undefined && !server.isLegacy && !prefersSession;
    let discovered = probesFirst ? await discover(exchanges, PROBE_MS) : undefined;
    if (!discovered) {
      const [outcome] = await Promise.allSettled([exchanges.sendAsIs(initialize)]);
      const reply = outcome.status === 'fulfilled' ? outcome.value : undefined;
      const fault = outcome.status === 'rejected' ? outcome.reason : undefined;
      const error = reply && 'error' in reply ? reply.error : fault?.refusal?.rpcError;
      // A server of both eras that keeps no session can tell of changes and ask for input only in the modern one.
      const mayBeBetter = server && !server.isLegacy && reply && !this.#inner.sessionId;
      if (error?.code === UNSUPPORTED_VERSION) discovered = await discover(exchanges);
      else if (!probesFirst && (error || mayBeBetter)) discovered = await discover(exchanges, PROBE_MS);
      if (!discovered) {
        if (!reply) throw fault;
        if (server && (probesFirst || mayBeBetter)) server.isLegacy = true;
        this.#exchanges = undefined;
        this.onmessage?.(reply);
        return;
      }
    }
    if (server) server.isLegacy = false;
    const capabilities = isObject(discovered.capabilities) ? discovered.capabilities : {};
    this.#modern = new ModernSession(exchanges, capabilities, server?.toolHeaders, (each) => this.onmessage?.(each));
    this.onmessage?.({ jsonrpc: '2.0', id: initialize.id, result: welcomeOf(discovered, capabilities) });
  }
}

/** What a modern server says of itself, or undefined if this is none. It throws what `initialize` would meet too. */
async function discover(exchanges: Exchanges, timeoutMs?: number): Promise<JsonObject | undefined> {
  const ask = async (): Promise<JSONRPCResponse | undefined> => {
    const { reply, cancel } = exchanges.send(DISCOVER_METHOD);
    const deadline = timeoutMs === undefined ? undefined : setTimeout(cancel, timeoutMs);
    try {
      return await reply;
    } catch (error) {
      if (error instanceof LinkError && ['http', 'protocol', 'cancelled'].includes(error.fault) && error.status !== 429)
        return undefined;
      throw error;
    } finally {
      clearTimeout(deadline);
    }
  };
  let reply = await ask();
  // Behind a balancer, one server of several may not have been upgraded yet.
  if (reply && 'error' in reply && isObject(reply.error.data) && hasOurVersion(reply.error.data.supported))
    reply = await ask();
  return reply && 'result' in reply && hasOurVersion(reply.result.supportedVersions) ? reply.result : undefined;
}

function hasOurVersion(versions: unknown): boolean {
  return Array.isArray(versions) && versions.includes(MODERN_VERSION);
}

/** The result of `initialize` that says the same as this discovery. */
function welcomeOf(discovered: JsonObject, capabilities: JsonObject): JsonObject {
  const [info, { instructions }] = [metaOf(discovered)[META.server], discovered];
  const { name = 'server', version = '' } = isObject(info) ? info : {};
  return {
    protocolVersion: LATEST_PROTOCOL_VERSION,
    capabilities,
    serverInfo: { name: String(name), version: String(version) },
    ...(typeof instructions === 'string' && { instructions }),
  };
}

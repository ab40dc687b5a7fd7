import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { ErrorCode, McpError } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../base/json.ts';
import { heapSize, isObject } from '../../base/json.ts';
import { shorten } from '../../base/text.ts';
import { LinkError, plainMessage } from '../wire/errors.ts';
import { type CallOptions, Requests } from '../wire/requests.ts';
import type { LinkTransport } from '../wire/transport.ts';

export interface LinkTimings {
  /** For opening and the whole handshake. It is above the transports' own deadlines, whose errors say more. */
  handshakeMs: number;
  /** Silence for this long earns a ping. It is above our servers' heartbeat, so they are never pinged. */
  quietMs: number;
  /** For the answer to that ping. With `quietMs` it must stay within the 45 s in which a dead link is found. */
  pingMs: number;
}

export const LINK_TIMINGS: LinkTimings = { handshakeMs: 15_000, quietMs: 20_000, pingMs: 20_000 };

const MAX_WELCOME_PART = 16 * 1024;
const MAX_INSTRUCTIONS = 8000;

/** One MCP session, from its handshake to its end. It watches its own health, and is never reopened. */
export class Connection {
  readonly client: Client;
  readonly #transport: LinkTransport;
  readonly #requests: Requests;
  readonly #timings: LinkTimings;
  readonly #onEnd: (cause: LinkError) => void;
  #cause: LinkError | undefined;
  #quiet: NodeJS.Timeout | undefined;
  #probing = false;
  #activity = 0;

  constructor(client: Client, transport: LinkTransport, timings: LinkTimings, onEnd: (cause: LinkError) => void) {
    this.client = client;
    this.#transport = transport;
    this.#requests = new Requests(transport);
    this.#timings = timings;
    this.#onEnd = onEnd;
    transport.onactivity = () => this.#heard();
    // The SDK calls this before it reads each message. The only reply that it reads is the handshake's.
    transport.onmessage = (message) => {
      if ('result' in message) trimWelcome(message.result);
    };
    client.onclose = () => this.end(transport.failure ?? new LinkError('dropped', 'the server closed the connection'));
  }

  get isModern(): boolean {
    return this.#transport.isModern === true;
  }

  async open(): Promise<void> {
    const { handshakeMs, quietMs } = this.#timings;
    // The SDK's own timeout covers only `initialize`, and would leave the POST of `initialized` free to hang.
    const deadline = setTimeout(
      () => this.end(new LinkError('silent', 'the server did not answer the handshake')),
      handshakeMs,
    );
    try {
      await this.client.connect(this.#transport, { timeout: 2 * handshakeMs });
    } catch (error) {
      const cause =
        error instanceof LinkError ? error : new LinkError('protocol', `the handshake failed: ${plainMessage(error)}`);
      this.end(cause);
      // When the handshake itself fails, the SDK closes the transport first, and that close is not the cause.
      throw this.#cause?.fault === 'dropped' && !isClosedError(error) ? cause : this.#cause;
    } finally {
      clearTimeout(deadline);
    }
    if (this.#cause) throw this.#cause;
    const toSdk = this.#transport.onmessage;
    this.#transport.onmessage = (message) => {
      this.#heard();
      if (!this.#requests.take(message)) toSdk?.(message);
    };
    this.#quiet = setTimeout(() => void this.#probe(), quietMs).unref();
  }

  /** Sends a request once. Throws an `McpError` that the server sent, or a `LinkError`. */
  request(method: string, params: JsonObject | undefined, options: CallOptions): Promise<JsonObject> {
    return (this.#cause ? Promise.reject(this.#cause) : this.#requests.send(method, params, options)).catch(
      this.#failed,
    );
  }

  readonly #failed = (error: unknown): never => {
    if (!(error instanceof LinkError) || error.fault === 'cancelled') throw error;
    // Only a call's own refusal shows that it did not run.
    if (error.fault === 'expired' && error !== this.#cause) this.end(error);
    else if (this.#cause) throw dropOf(this.#cause);
    else if (error.status !== 429) void this.#probe();
    throw error;
  };

  end(cause: LinkError): void {
    if (this.#cause) return;
    this.#cause = cause;
    clearTimeout(this.#quiet);
    this.#quiet = undefined;
    this.#requests.failAll(cause);
    void this.#transport.close();
    this.#onEnd(cause);
  }

  #heard(): void {
    this.#activity++;
    this.#quiet?.refresh();
  }

  /** Any answer to a ping proves life, even an error: some servers do not know the method. */
  async #probe(): Promise<void> {
    if (this.#probing || this.#cause) return;
    this.#probing = true;
    const before = this.#activity;
    try {
      await this.#requests.send('ping', undefined, { timeoutMs: this.#timings.pingMs });
    } catch (error) {
      // Bytes that arrived meanwhile show a server that is only busy, or a long message on a slow line.
      if (error instanceof LinkError && error.fault !== 'timeout') this.end(error);
      else if (this.#activity === before) this.end(new LinkError('silent', 'the server stopped answering'));
    } finally {
      this.#probing = false;
      this.#quiet?.refresh();
    }
  }
}

function dropOf({ fault, message }: LinkError): LinkError {
  return new LinkError(fault === 'expired' ? 'dropped' : fault, `the link dropped during the call: ${message}`);
}

function isClosedError(error: unknown): boolean {
  return error instanceof McpError && error.code === ErrorCode.ConnectionClosed;
}

/** The SDK keeps a handshake's result for as long as the connection, and a server could make it megabytes. */
function trimWelcome(result: JsonObject): void {
  const { instructions, serverInfo, capabilities } = result;
  // Splitting and joining makes a copy. A slice would keep the whole text in memory.
  if (typeof instructions === 'string') result.instructions = [...shorten(instructions, MAX_INSTRUCTIONS)].join('');
  else delete result.instructions;
  if (isObject(serverInfo) && heapSize(serverInfo) > MAX_WELCOME_PART)
    result.serverInfo = { name: [...String(serverInfo.name).slice(0, 100)].join(''), version: '' };
  if (isObject(capabilities) && heapSize(capabilities) > MAX_WELCOME_PART) {
    const features = ['tools', 'prompts', 'resources', 'logging'].filter((feature) => feature in capabilities);
    result.capabilities = Object.fromEntries(features.map((feature) => [feature, {}]));
  }
}

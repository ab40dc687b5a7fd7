import { setTimeout as sleep } from 'node:timers/promises';
import { backoffMs, MAX_BACKOFF_MS } from '../../src/base/backoff.ts';
import { messageOf } from '../../src/base/errors.ts';
import type { Logger } from '../../src/base/log.ts';
import { LinkError } from '../../src/mcp/wire/errors.ts';
import type { SocketTransport } from '../../src/mcp/wire/socket.ts';
import type { LinkTransport } from '../../src/mcp/wire/transport.ts';
import type { LocalServer } from '../settings/servers-file.ts';
import { dial, isRefusal, type ProxyLocator } from './endpoint.ts';
import { labelOf, openLocal } from './local.ts';
import { relay } from './relay.ts';

const SLOW_MS = 15_000;
const SPARE_MS = 2000;

/** Offers each server on a socket of its own, so that one's fault is no other's. Gives the function that ends all. */
export function offerServers(servers: LocalServer[], endpoint: ProxyLocator, log: Logger): () => Promise<void> {
  const pipes = servers.map((server) => new Pipe(server, endpoint, log));
  return async () => void (await Promise.all(pipes.map((pipe) => pipe.close())));
}

/** Keeps one local server offered through the proxy, for ever. Each socket gets a fresh start of the server. */
class Pipe {
  readonly #server: LocalServer;
  readonly #endpoint: ProxyLocator;
  readonly #log: Logger;
  readonly #running: Promise<void>;
  /** Retries go on for ever, so each fault is logged once in an outage. */
  readonly #logged = new Set<string>();
  /** Aborted, with the cause, when the server is lost or the pipe is closed. */
  #session = new AbortController();
  /**
   * How long a handshake may take before its reply counts as lost. A first start may have a download to do, so only
   * the platform limits it. After that it follows its earlier starts, and doubles whenever it runs out.
   */
  #handshakeTimeoutMs: number | undefined;
  #quickestMs = Number.POSITIVE_INFINITY;
  #failures = 0;
  #closed = false;

  constructor(server: LocalServer, endpoint: ProxyLocator, log: Logger) {
    this.#server = server;
    this.#endpoint = endpoint;
    this.#log = log;
    if (server.ignored) log.warn(`"${labelOf(server)}" has keys that mean nothing here: ${server.ignored.join(', ')}.`);
    this.#running = this.#run();
  }

  close(): Promise<void> {
    this.#closed = true;
    this.#session.abort(new LinkError('dropped', 'the pipe was stopped'));
    return this.#running;
  }

  async #run(): Promise<void> {
    while (!this.#closed) {
      await this.#serve(this.#session).catch((error) => this.#warn(error));
      if (this.#closed) return;
      this.#session = new AbortController();
      await this.#pause(this.#session.signal);
    }
  }

  /** The server starts first: a wrong command is then named at once, and a platform that is down restarts nothing. */
  async #serve(session: AbortController): Promise<never> {
    const startedAt = performance.now();
    const local = await openLocal(this.#server);
    local.onclose = () => session.abort(local.failure ?? new LinkError('dropped', 'the server hung up'));
    try {
      throw await this.#relay(await this.#connect(session.signal), local, session.signal, startedAt);
    } finally {
      await local.close();
    }
  }

  async #connect(signal: AbortSignal): Promise<SocketTransport> {
    while (!signal.aborted) {
      try {
        return await dial(this.#endpoint, this.#server.name, signal);
      } catch (error) {
        if (!signal.aborted) this.#warn(error, isRefusal(error) ? `. ${this.#endpoint.advice}` : '');
      }
      await this.#pause(signal);
    }
    throw signal.reason;
  }

  async #relay(
    socket: SocketTransport,
    local: LinkTransport,
    signal: AbortSignal,
    startedAt: number,
  ): Promise<LinkError> {
    if (signal.aborted) socket.end(signal.reason);
    signal.addEventListener('abort', () => socket.end(signal.reason));
    let upSince = Number.POSITIVE_INFINITY;
    let askedAt = 0;
    let slow: NodeJS.Timeout | undefined;
    const cause = await relay(socket, local, {
      asked: () => {
        clearTimeout(slow);
        askedAt = performance.now();
        slow = setTimeout(() => this.#tooSlow(socket), this.#handshakeTimeoutMs ?? SLOW_MS);
      },
      answered: () => {
        clearTimeout(slow);
        upSince = performance.now();
        this.#quickestMs = Math.min(this.#quickestMs, upSince - startedAt);
        // The whole start includes our own dialling, so it is already more than the server needs.
        this.#handshakeTimeoutMs = SPARE_MS + Math.max(this.#quickestMs, 2 * (upSince - askedAt));
        this.#logged.clear();
        this.#log.info(`Offering "${labelOf(this.#server)}" through the proxy`);
      },
    });
    clearTimeout(slow);
    // A server that starts and dies at once must not reset the backoff.
    if (performance.now() - upSince > MAX_BACKOFF_MS) this.#failures = 0;
    return cause;
  }

  #tooSlow(socket: SocketTransport): void {
    if (this.#handshakeTimeoutMs === undefined) {
      this.#warn('it has not answered the handshake, so check that it is an MCP server');
      return;
    }
    this.#handshakeTimeoutMs *= 2;
    socket.end(new LinkError('silent', 'it did not answer the handshake'));
  }

  #pause(signal: AbortSignal): Promise<void> {
    return sleep(backoffMs(this.#failures++), undefined, { signal }).catch(() => {});
  }

  #warn(error: unknown, advice: string = ''): void {
    const cause = `${messageOf(error).replace(/\.$/, '')}${advice}`;
    if (this.#closed || this.#logged.has(cause)) return;
    this.#logged.add(cause);
    this.#log.warn(`"${labelOf(this.#server)}" is not offered: ${cause}. The pipe keeps trying.`);
  }
}

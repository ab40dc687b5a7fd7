import { request as httpRequest, type Server } from 'node:http';
import { type Duplex, duplexPair, pipeline } from 'node:stream';
import type { TLSSocket } from 'node:tls';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { writeJson } from '../../src/base/long-integer.ts';
import { nodeLost } from '../base/errors.ts';
import { type FarEnd, type Origin, RelayedSocket } from '../http/relayed-socket.ts';
import { headOf } from '../http/upgrades.ts';
import type { Cluster, Service } from './cluster.ts';

/** These describe one hop, or the body as the client framed it. */
const OF_ONE_HOP = ['connection', 'keep-alive', 'transfer-encoding', 'content-length', 'expect', 'upgrade'];

/** Hands a request to the node that holds what it is about, which serves it as if its client had come there. */
export class Relay {
  readonly #others: Service<{ connect(origin: Origin, far: FarEnd, signal: AbortSignal): Promise<void> }>;

  constructor(cluster: Cluster, server: Server) {
    this.#others = cluster.offer('relay', {
      connect(origin: Origin, far: FarEnd, signal: AbortSignal): Promise<void> {
        const socket = new RelayedSocket(origin, far);
        signal.addEventListener('abort', () => socket.destroy());
        server.emit('connection', socket);
        return new Promise((resolve) => socket.once('close', () => resolve()));
      },
    });
  }

  /** A request is relayed once at most, so none goes round in circles. */
  mayRelay(request: FastifyRequest): boolean {
    return !(request.socket instanceof RelayedSocket);
  }

  /** Resolves once the answer has ended. The request's body, if any, must have been read. */
  request(node: string, request: FastifyRequest, reply: FastifyReply): Promise<void> {
    const [near, far] = duplexPair();
    const body = request.body === undefined ? undefined : writeJson(request.body);
    const options = { method: request.method, path: request.url, headers: endToEnd(request.headers) };
    return new Promise((resolve, reject) => {
      const sent = httpRequest({ ...options, createConnection: () => near }, (answer) => {
        const { raw } = reply.hijack();
        const { 'content-length': length } = answer.headers;
        raw.writeHead(answer.statusCode ?? 502, {
          ...endToEnd(answer.headers),
          ...(length && { 'content-length': length }),
        });
        raw.flushHeaders();
        pipeline(answer, raw, () => resolve());
      });
      sent.on('error', () => (reply.sent ? resolve() : reject(nodeLost())));
      sent.end(body);
      const hangUp = (): void => void [near, far].map((end) => end.destroy());
      if (reply.raw.destroyed) hangUp();
      reply.raw.once('close', hangUp);
      void this.#carry(node, request, far).catch(() => near.destroy());
    });
  }

  /** For a WebSocket's handshake, which the other node answers. */
  upgrade(node: string, request: FastifyRequest, reply: FastifyReply): void {
    const { socket, rawHeaders } = request.raw;
    const lines = rawHeaders.map((text, at) => (at % 2 ? `${text}\r\n` : `${text}: `)).join('');
    reply.hijack().raw.detachSocket(socket);
    socket.unshift(
      Buffer.concat([Buffer.from(`GET ${request.url} HTTP/1.1\r\n${lines}\r\n`, 'latin1'), headOf(request)]),
    );
    void this.#carry(node, request, socket)
      .catch(() => {})
      .then(() => socket.destroySoon());
  }

  async #carry(node: string, request: FastifyRequest, stream: Duplex): Promise<void> {
    const { remoteAddress, encrypted, servername } = request.socket as Partial<TLSSocket>;
    const [chunks, closed] = [stream.iterator({ destroyOnReturn: false }), new AbortController()];
    stream.once('close', () => closed.abort());
    if (stream.destroyed) closed.abort();
    const far: FarEnd = {
      read: async () => (await chunks.next()).value?.toString('base64'),
      write: (chunk) =>
        new Promise((resolve, reject) => stream.write(chunk, 'base64', (error) => (error ? reject(error) : resolve()))),
    };
    await this.#others.at(node).connect({ remoteAddress, encrypted, servername }, far, closed.signal);
    stream.end();
  }
}

function endToEnd<Headers extends object>(headers: Headers): Headers {
  return Object.fromEntries(Object.entries(headers).filter(([name]) => !OF_ONE_HOP.includes(name))) as Headers;
}

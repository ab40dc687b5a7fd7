import { createPrivateKey, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { Server as HttpServer } from 'node:http';
import type { AddressInfo, Socket } from 'node:net';
import { createSecureContext, createServer, type Server } from 'node:tls';
import { codeOf, messageOf, UserError } from '../../src/base/errors.ts';
import { readText } from '../../src/base/files.ts';
import type { Logger } from '../../src/base/log.ts';
import { PINNED_NAME, type PlatformIdentity, pinOf } from '../../src/linx/tls.ts';
import { type PlatformSettings, tlsPortOf } from '../base/settings.ts';
import { BACKLOG, listenError } from './listen.ts';

const HANDSHAKE_MS = 20_000;

/** A private key and its certificate, both in PEM. */
interface KeyPair {
  cert: string;
  key: string;
}

/** The TLS port. It hands each connection to the HTTP server, so both ports serve the same routes under the same limits. */
export class TlsListener {
  /** The certificate that browsers are shown. Undefined when TLS is off. */
  certificate: X509Certificate | undefined;
  readonly #settings: PlatformSettings;
  readonly #sockets = new Set<Socket>();
  #server: Server | undefined;
  #pin: string | null = null;
  #port: number | null = null;

  constructor(settings: PlatformSettings) {
    this.#settings = settings;
  }

  get identity(): PlatformIdentity {
    return { pin: this.#pin, tls_port: this.#port, public_url: this.#settings.publicUrl ?? null };
  }

  /** The https URL of this port, at the host of `url`. Undefined with no TLS. */
  urlAt(url: string): string | undefined {
    return this.#port === null ? undefined : new URL(`https://${new URL(url).hostname}:${this.#port}`).origin;
  }

  async start(ownCertificate: () => Promise<KeyPair>, http: HttpServer, log: Logger): Promise<void> {
    const port = tlsPortOf(this.#settings);
    if (port === undefined) return;
    const own = await ownCertificate();
    const [shown, pinned] = [operatorsCertificate(this.#settings) ?? own, createSecureContext(own)];
    const server = createServer({
      ...shown,
      SNICallback: (name, done) => done(null, name === PINNED_NAME ? pinned : undefined),
      ALPNProtocols: ['http/1.1'],
      handshakeTimeout: HANDSHAKE_MS,
      noDelay: true,
    });
    server.on('connection', (socket: Socket) => {
      this.#sockets.add(socket);
      socket.once('close', () => this.#sockets.delete(socket));
    });
    server.on('secureConnection', (socket) => http.emit('connection', socket));
    server.on('tlsClientError', (_error, socket) => socket.destroy());
    this.#server = server;
    await this.#listen(server, port, log);
    this.certificate = new X509Certificate(shown.cert);
    this.#pin = pinOf(new X509Certificate(own.cert));
    this.#port = (server.address() as AddressInfo).port;
  }

  close(): void {
    this.#server?.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  /** A default port that is taken does not stop the platform, as speakers ask where the port is. */
  async #listen(server: Server, port: number, log: Logger): Promise<void> {
    const { host, tlsPort } = this.#settings;
    try {
      await once(server.listen({ host, port, backlog: BACKLOG }), 'listening');
    } catch (error) {
      if (tlsPort !== undefined || codeOf(error) !== 'EADDRINUSE') throw listenError(error, '--tls-port', host, port);
      log.warn(`Port ${port} is in use, so HTTPS takes a free one. Give it a port of its own with --tls-port.`);
      await this.#listen(server, 0, log);
    }
  }
}

function operatorsCertificate({ tlsCert, tlsKey }: PlatformSettings): KeyPair | undefined {
  if (!tlsCert || !tlsKey) return undefined;
  const pair = { cert: readText(tlsCert), key: readText(tlsKey) };
  const parsed = <Value>(flag: string, what: string, parse: () => Value): Value => {
    try {
      return parse();
    } catch (error) {
      throw new UserError(`${flag} must hold ${what} in PEM (${messageOf(error)}).`);
    }
  };
  const certificate = parsed(`--tls-cert ${tlsCert}`, 'a certificate', () => new X509Certificate(pair.cert));
  const key = parsed(`--tls-key ${tlsKey}`, 'a private key with no passphrase,', () => createPrivateKey(pair.key));
  if (!certificate.checkPrivateKey(key)) throw new UserError(`--tls-key ${tlsKey} is not the key of ${tlsCert}.`);
  parsed(`--tls-cert ${tlsCert}`, 'a certificate that TLS accepts', () => createSecureContext(pair));
  return pair;
}

import { setMaxListeners } from 'node:events';
import type { ClientRequestArgs } from 'node:http';
import { Agent, type AgentOptions } from 'node:https';
import type { Duplex } from 'node:stream';
import { connect, type TLSSocket } from 'node:tls';
import { PINNED_NAME, pinOf } from '../../linx/tls.ts';
import { LinkError } from '../wire/errors.ts';

const HANDSHAKE_MS = 10_000;

/**
 * A TLS connection to the holder of one key. Names and dates are not checked: an address can change, and a Pi starts
 * with no clock. The socket is handed out only after the check, so nothing can be written to a stranger.
 */
export function connectPinned(url: URL, pin: string, signal?: AbortSignal): Promise<TLSSocket> {
  return new Promise((resolve, reject) => {
    const socket = connect({
      host: url.hostname.replace(/^\[|\]$/g, ''),
      port: Number(url.port || 443),
      servername: PINNED_NAME,
      // A server that also has an operator's RSA certificate must choose the pinned one.
      sigalgs: 'ecdsa_secp256r1_sha256',
      rejectUnauthorized: false,
      // An empty list keeps Node from loading the system's roots, which costs megabytes.
      ca: [],
    });
    const abort = (): void => void socket.destroy(new Error('the TLS handshake did not finish'));
    const deadline = setTimeout(abort, HANDSHAKE_MS);
    const settle = (): void => {
      clearTimeout(deadline);
      signal?.removeEventListener('abort', abort);
    };
    signal?.addEventListener('abort', abort);
    socket.setNoDelay().on('error', (error) => {
      settle();
      reject(/signature algorithm|alert handshake failure/.test(error.message) ? wrongCertificate(url) : error);
    });
    socket.once('secureConnect', () => {
      settle();
      const certificate = socket.getPeerX509Certificate();
      if (certificate && pinOf(certificate) === pin) resolve(socket);
      else socket.destroy(wrongCertificate(url));
    });
  });
}

/** An agent whose every connection is to the holder of one key. */
export class PinnedAgent extends Agent {
  readonly #url: URL;
  readonly #pin: string;
  readonly #destroyed = new AbortController();

  constructor(url: URL, pin: string, options?: AgentOptions) {
    super(options);
    this.#url = url;
    this.#pin = pin;
    // Each handshake that is under way adds a listener to this signal.
    setMaxListeners(0, this.#destroyed.signal);
  }

  override createConnection(
    _options: ClientRequestArgs,
    done?: (error: Error | null, socket: Duplex) => void,
  ): undefined {
    connectPinned(this.#url, this.#pin, this.#destroyed.signal).then(
      (socket) => done?.(null, socket),
      (error) => done?.(error, undefined as never),
    );
  }

  override destroy(): void {
    this.#destroyed.abort();
    super.destroy();
  }
}

function wrongCertificate({ host }: URL): LinkError {
  return new LinkError('wrong-certificate', `${host} does not have the platform's certificate, so nothing was sent`);
}

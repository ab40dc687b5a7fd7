import { Duplex } from 'node:stream';
import type { TLSSocket } from 'node:tls';

/** What routes may ask of a client's connection. */
export type Origin = Partial<Pick<TLSSocket, 'remoteAddress' | 'encrypted' | 'servername'>>;

/** The client's connection, on the node that it came to. Chunks are in base64, and one at a time is under way. */
export interface FarEnd {
  /** Undefined at the end. */
  read(): Promise<string | undefined>;
  write(chunk: string): Promise<void>;
}

/** A client's connection to another node, with as much of a socket as the HTTP server and `ws` use. */
export class RelayedSocket extends Duplex {
  readonly #far: FarEnd;

  constructor(origin: Origin, far: FarEnd) {
    super();
    Object.assign(this, origin);
    this.#far = far;
    this.on('error', () => {}).once('finish', () => this.destroy());
  }

  override _read(): void {
    this.#far.read().then(
      (chunk) => this.push(chunk === undefined ? null : Buffer.from(chunk, 'base64')),
      () => this.destroy(),
    );
  }

  override _writev(chunks: { chunk: Buffer }[], done: (error?: Error) => void): void {
    this.#far.write(Buffer.concat(chunks.map(({ chunk }) => chunk)).toString('base64')).then(() => done(), done);
  }

  destroySoon(): void {
    this.end();
  }

  /** The client's own node times its connection. */
  setTimeout(): this {
    return this;
  }
}

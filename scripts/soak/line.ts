import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { Transform } from 'node:stream';

const BAD_GATEWAY = 'HTTP/1.1 502 Bad Gateway\r\nConnection: close\r\nContent-Length: 16\r\n\r\n<h1>Sorry.</h1>\n';

/** The network between a client and a server on loopback, as a TCP relay that can go wrong. */
export class Line {
  /** Each chunk waits this long, in each direction. */
  delayMs = 0;
  /** Whether a proxy answers in the server's place. */
  isRefusing = false;
  readonly #server = createServer({ noDelay: true }, (client) => this.#accept(client));
  /** The server's socket for each client's. */
  readonly #pairs = new Map<Socket, Socket>();
  readonly #port: number;
  readonly #protocol: string;

  static async to(url: string): Promise<Line> {
    const line = new Line(new URL(url));
    await once(line.#server.listen(0, '127.0.0.1'), 'listening');
    return line;
  }

  private constructor({ port, protocol }: URL) {
    this.#port = Number(port);
    this.#protocol = protocol;
  }

  get url(): string {
    return `${this.#protocol}//127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
  }

  cut(): void {
    for (const pair of this.#pairs) for (const socket of pair) socket.destroy();
  }

  /**
   * As when a router forgets its connections: the open ones swallow everything, and neither end is told. New ones work.
   * Resolves when the client has given them all up.
   */
  async strand(): Promise<void> {
    const pairs = [...this.#pairs];
    this.#pairs.clear();
    for (const socket of pairs.flat()) socket.unpipe().resume();
    await Promise.all(pairs.map(([client]) => new Promise((resolve) => client.once('close', resolve))));
  }

  #accept(client: Socket): void {
    client.on('error', () => {});
    if (this.isRefusing) {
      client.once('data', () => client.end(BAD_GATEWAY));
      return;
    }
    const server = connect({ port: this.#port, host: '127.0.0.1', noDelay: true }).on('error', () => {});
    this.#pairs.set(client, server);
    this.#carry(client, server, () => this.#pairs.has(client));
    this.#carry(server, client, () => this.#pairs.has(client));
    client.on('close', () => this.#pairs.delete(client) && server.destroy());
  }

  #carry(from: Socket, to: Socket, isJoined: () => boolean): void {
    const slow = new Transform({
      transform: (chunk, _encoding, done) => {
        const pass = (): void => done(null, isJoined() ? chunk : undefined);
        if (this.delayMs) setTimeout(pass, this.delayMs).unref();
        else pass();
      },
    });
    from.pipe(slow).pipe(to, { end: false });
    slow.on('end', () => isJoined() && to.end());
    from.on('error', () => isJoined() && to.destroy());
  }
}

import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { pipeline } from 'node:stream';
import { connectPinned } from '../../src/mcp/client/pinned.ts';

/** Where the platform is now, and the pin of its certificate. It changes when the device pairs. */
interface PlatformLocation {
  readonly address: { base: string; pin?: string } | undefined;
}

/**
 * Lets a player fetch the platform's music over the pinned connection. mpv can check a certificate only against an
 * authority and a host name, so it is given a port on loopback. The relay adds no credentials.
 */
export class MediaRelay {
  readonly #platform: PlatformLocation;
  readonly #sockets = new Set<Socket>();
  #server: Server | undefined;

  constructor(platform: PlatformLocation) {
    this.#platform = platform;
  }

  /** Listens, if the platform is pinned. Call it before that can send a URL. */
  open(): void {
    if (this.#server || !this.#platform.address?.pin) return;
    // With no port, the player is given the URL itself, and reports that it cannot play it.
    this.#server = createServer((socket) => this.#relay(socket)).on('error', () => {});
    this.#server.listen(0, '127.0.0.1');
  }

  /** What the player should fetch for `href`. */
  urlFor(href: string): string {
    const [url, { address }] = [new URL(href), this.#platform];
    const port = (this.#server?.address() as AddressInfo | null | undefined)?.port;
    const isPinned = address?.pin && url.origin === new URL(address.base).origin;
    return port && isPinned ? `http://127.0.0.1:${port}${url.pathname}${url.search}` : href;
  }

  close(): void {
    this.#server?.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  #relay(player: Socket): void {
    this.#sockets.add(player);
    player.on('error', () => {}).once('close', () => this.#sockets.delete(player));
    const { base = '', pin } = this.#platform.address ?? {};
    if (!pin) return void player.destroy();
    connectPinned(new URL(base), pin).then(
      (platform) => {
        player.once('close', () => platform.destroy());
        if (player.destroyed) return void platform.destroy();
        player.pipe(platform);
        pipeline(platform, player, () => {});
      },
      () => player.end('HTTP/1.1 502 The platform cannot be reached\r\nContent-Length: 0\r\n\r\n'),
    );
  }
}

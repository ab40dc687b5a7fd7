import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type Server } from 'node:http';
import type { AddressInfo } from 'node:net';

/**
 * Hands the player one clip at a time from memory, on loopback. A temporary file would wear the SD card, and mpv
 * trusts files: a "clip" that was really a playlist could make it open anything on this machine.
 */
export class ClipServer {
  #server: Promise<Server> | undefined;
  #clip: { path: string; bytes: Buffer } | undefined;

  /** Returns the URL of these bytes. It works until the next clip is offered. */
  async offer(bytes: Buffer): Promise<string> {
    const path = `/${randomUUID()}`;
    this.#clip = { path, bytes };
    this.#server ??= this.#listen().catch((error) => {
      this.#server = undefined;
      throw error;
    });
    const { port } = (await this.#server).address() as AddressInfo;
    return `http://127.0.0.1:${port}${path}`;
  }

  async close(): Promise<void> {
    (await this.#server?.catch(() => undefined))?.close().closeAllConnections();
  }

  async #listen(): Promise<Server> {
    const server = createServer((request, response) => {
      const clip = this.#clip;
      if (!clip || request.url !== clip.path) response.writeHead(404).end();
      else response.writeHead(200, { 'Content-Length': clip.bytes.length }).end(clip.bytes);
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return server;
  }
}

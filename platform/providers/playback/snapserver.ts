import { type ChildProcessWithoutNullStreams, execFile } from 'node:child_process';
import { once } from 'node:events';
import { constants, mkdtempSync, openSync, rmSync } from 'node:fs';
import { type AddressInfo, connect, createServer, Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { promisify } from 'node:util';
import { spawnTied } from '../../../src/base/launch.ts';
import type { Logger } from '../../../src/base/log.ts';
import { SupervisedProcess } from '../../../src/base/supervised-process.ts';
import { STEREO } from './decoder.ts';

/** How far ahead of their time clients get samples, and so the longest stall of a link that is not heard. */
const BUFFER_MS = 1000;
/** From `input` to the ear. The pipe holds 64 KiB. */
export const DELAY_SECONDS = BUFFER_MS / 1000 + 0.35;
const START_TRIES = 100;

/** A port is free until its server has started, and must not be given to another group meanwhile. */
const takenPorts = new Set<number>();

/** Snapcast's server for one stream. It listens on loopback alone, and has no control ports. */
export class Snapserver {
  /** It takes samples as fast as they sound. */
  readonly input: Socket;
  readonly #dir: string;
  readonly #port: number;
  readonly #process: SupervisedProcess;
  #failure: string | undefined;

  static async start(log: Logger): Promise<Snapserver> {
    const port = await freePort();
    const dir = mkdtempSync(join(tmpdir(), 'linx-group-'));
    let server: Snapserver | undefined;
    try {
      await promisify(execFile)('mkfifo', [join(dir, 'samples')]);
      server = new Snapserver(dir, port, log);
      await server.#untilListening();
      return server;
    } catch (error) {
      await server?.close();
      takenPorts.delete(port);
      rmSync(dir, { recursive: true, force: true });
      throw error;
    }
  }

  private constructor(dir: string, port: number, log: Logger) {
    this.#dir = dir;
    this.#port = port;
    // Opened for reading too, so that it stays open while the server is restarted.
    const fd = openSync(join(dir, 'samples'), constants.O_RDWR | constants.O_NONBLOCK);
    this.input = new Socket({ fd, readable: false }).on('error', () => {});
    this.#process = new SupervisedProcess({
      name: 'snapserver',
      aptPackage: 'util-linux',
      launch: () => this.#launch(),
      onOutput: () => {},
      onFailure: (cause) => {
        if (cause !== this.#failure) log.warn(`A group's snapserver is started again: ${cause}`);
        this.#failure = cause;
      },
    });
    this.#process.start();
  }

  /** A client's connection. */
  connect(): Socket {
    return connect({ host: '127.0.0.1', port: this.#port, noDelay: true });
  }

  async close(): Promise<void> {
    this.input.destroy();
    await this.#process.stop();
    takenPorts.delete(this.#port);
    rmSync(this.#dir, { recursive: true, force: true });
  }

  async #untilListening(): Promise<void> {
    for (let tries = 0; tries < START_TRIES && !this.#failure; tries++, await sleep(50)) {
      const probe = this.connect();
      const isUp = await once(probe, 'connect').then(Boolean, () => false);
      probe.destroy();
      if (isUp) return;
    }
    throw new Error(this.#failure ?? 'it does not listen');
  }

  #launch(): ChildProcessWithoutNullStreams {
    // Long chunks leave the link free for the clients' time requests.
    const source = `pipe://${this.#dir}/samples?name=group&mode=read&sampleformat=${STEREO.rate}:16:${STEREO.channels}&codec=flac&chunk_ms=50`;
    const settings = {
      config: '/dev/null',
      'server.datadir': this.#dir,
      'server.threads': 0,
      'http.enabled': false,
      'tcp.enabled': false,
      'stream.bind_to_address': '127.0.0.1',
      'stream.port': this.#port,
      'stream.source': source,
      'stream.buffer': BUFFER_MS,
      'logging.sink': 'stderr',
      'logging.filter': '*:fatal',
    };
    const args = Object.entries(settings).map(([name, value]) => `--${name}=${value}`);
    // With no way to Avahi, it does not announce itself to the network's own Snapcast clients.
    const env = { PATH: process.env.PATH, HOME: this.#dir, DBUS_SYSTEM_BUS_ADDRESS: `unix:path=${this.#dir}/none` };
    return spawnTied('snapserver', args, env);
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  if (takenPorts.has(port)) return freePort();
  takenPorts.add(port);
  return port;
}

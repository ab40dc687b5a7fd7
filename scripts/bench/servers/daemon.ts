import { type ChildProcess, type SpawnOptions, spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export interface DaemonOptions {
  command: string;
  args: string[];
  /** The Debian package that has it. */
  from: string;
  isReady(): Promise<unknown>;
  /** Ends it at once, as a crash would. */
  crashSignal?: NodeJS.Signals;
  spawning?: SpawnOptions;
}

/** One of Debian's servers, run on loopback for a test or a measurement. It ends with us at the latest. */
export class Daemon {
  readonly #options: DaemonOptions;
  readonly #crash = (): unknown => this.#child?.kill(this.#options.crashSignal ?? 'SIGKILL');
  #child: ChildProcess | undefined;

  constructor(options: DaemonOptions) {
    this.#options = options;
  }

  get pid(): number {
    return this.#child?.pid ?? Number.NaN;
  }

  async start(): Promise<this> {
    const { command, args, from, isReady, spawning } = this.#options;
    const child = spawn(command, args, {
      env: { PATH: `${process.env.PATH}:/usr/sbin` },
      stdio: 'ignore',
      ...spawning,
    });
    await once(child, 'spawn').catch(() => {
      throw new Error(`This needs \`sudo apt install ${from}\`.`);
    });
    this.#child = child;
    process.once('exit', this.#crash);
    child.once('exit', () => {
      this.#child = undefined;
      process.off('exit', this.#crash);
    });
    while (!(await isReady().catch(() => false))) {
      if (!this.#child) throw new Error(`${command} did not start.`);
      await sleep(30);
    }
    return this;
  }

  signal(name: NodeJS.Signals): void {
    this.#child?.kill(name);
  }

  async stop(): Promise<void> {
    if (this.#child && this.#crash()) await once(this.#child, 'exit');
  }
}

export async function isListening(port: number): Promise<boolean> {
  const socket = connect(port, '127.0.0.1');
  await once(socket, 'connect').finally(() => socket.destroy());
  return true;
}

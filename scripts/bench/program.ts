import { type ChildProcess, type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { until } from './harness.ts';

const KEPT_LINES = 50;

const running = new Set<ChildProcess>();
process.prependOnceListener('exit', () => {
  for (const child of running) child.kill('SIGKILL');
});
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1));

export interface ProgramOptions {
  /** By default, this Node. */
  command?: string;
  env?: NodeJS.ProcessEnv;
  /** Another checkout, whose build is to run. */
  cwd?: string;
  /** Takes what it prints on stdout. */
  onLine?(line: string): void;
  /** Also gets what it prints on stderr. */
  onLog?(line: string): void;
  /** A module that runs in it first, and that `child.send` talks to. */
  preload?: string;
}

/** A child process, which ends with us at the latest. */
export class Program {
  readonly child: ChildProcess;
  /** The last of its output. */
  readonly lines: string[] = [];
  readonly #closed: Promise<unknown>;

  constructor(args: string[], { command = process.execPath, env, cwd, onLine, onLog, preload }: ProgramOptions = {}) {
    const inherited = Object.entries(process.env).filter(([name]) => !name.startsWith('LINX_'));
    const child = spawn(command, preload ? ['--expose-gc', `--import=${preload}`, ...args] : args, {
      env: { ...Object.fromEntries(inherited), ...env },
      cwd,
      stdio: ['pipe', 'pipe', 'pipe', preload ? 'ipc' : 'ignore'],
    }) as ChildProcessWithoutNullStreams;
    const keep = (line: string): unknown => this.lines.push(line) > KEPT_LINES && this.lines.shift();
    createInterface({ input: child.stdout }).on('line', onLine ?? keep);
    createInterface({ input: child.stderr }).on('line', (line) => {
      keep(line);
      onLog?.(line);
    });
    running.add(child);
    this.child = child;
    this.#closed = Promise.all([once(child, 'exit'), once(child.stdout, 'close')]).then(() => running.delete(child));
  }

  get pid(): number {
    return this.child.pid ?? Number.NaN;
  }

  get isRunning(): boolean {
    return running.has(this.child);
  }

  /** Waits for the first URL that it prints. */
  async url(): Promise<string> {
    const find = (): string | undefined => /http:\/\/127\.0\.0\.1:\d+[\w/]*/.exec(this.lines.join('\n'))?.[0];
    await until(`${this.child.spawnargs[1]} to serve`, () => find() || !this.isRunning);
    const url = find();
    if (!url) throw new Error(`${this.child.spawnargs[1]} did not start:\n${this.lines.join('\n')}`);
    return url;
  }

  async stop(signal: NodeJS.Signals = 'SIGTERM'): Promise<void> {
    this.child.kill(signal);
    await this.#closed;
  }
}

import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { backoffMs } from './backoff.ts';
import { codeOf, messageOf } from './errors.ts';
import { tryLaunch } from './launch.ts';
import { printable, shorten } from './text.ts';

export interface Program {
  name: string;
  launch(): ChildProcessWithoutNullStreams;
  /** The Debian package that installs it. */
  aptPackage: string;
  /** It is hung if it writes nothing for this long. */
  quietMs?: number;
  onOutput(chunk: Buffer): void;
  onFailure(cause: string): void;
}

/** After this long, a run counts as good, and the backoff starts again. */
const STEADY_MS = 10_000;

/** Keeps one instance of a program running. The next starts only when the last has let go of its hardware. */
export class SupervisedProcess {
  readonly #program: Program;
  #run: { child: ChildProcessWithoutNullStreams; exited: Promise<void>; isOver: boolean } | undefined;
  #retry: NodeJS.Timeout | undefined;
  #isWanted = false;
  #failures = 0;

  constructor(program: Program) {
    this.#program = program;
  }

  start(): void {
    this.#isWanted = true;
    if (!this.#run) this.#launch();
  }

  /** No more output is passed on. Resolves when the process is gone. */
  async stop(): Promise<void> {
    this.#isWanted = false;
    clearTimeout(this.#retry);
    if (!this.#run) return;
    this.#run.isOver = true;
    this.#run.child.kill('SIGKILL');
    await this.#run.exited;
  }

  #launch(): void {
    clearTimeout(this.#retry);
    const { child, failure } = tryLaunch(this.#program.launch);
    if (child) {
      this.#watch(child);
      return;
    }
    const { name, aptPackage, onFailure } = this.#program;
    this.#retry = setTimeout(() => this.#launch(), backoffMs(this.#failures++));
    void failure.then((error) => {
      const missing = `${name} is not installed: run \`sudo apt install ${aptPackage}\``;
      if (this.#isWanted) onFailure(codeOf(error) === 'ENOENT' ? missing : messageOf(error));
    });
  }

  #watch(child: ChildProcessWithoutNullStreams): void {
    const { name, quietMs, onOutput, onFailure } = this.#program;
    const since = performance.now();
    let cause: string | undefined;
    let lastErrorLine = '';
    let killIfHung: NodeJS.Immediate | undefined;
    const hung = (): void => {
      cause = `${name} sent nothing for ${(quietMs ?? 0) / 1000} s`;
      child.kill('SIGKILL');
    };
    // If this process stalled and the child did not, the child's output is read before an immediate runs.
    const onQuiet = (): void => {
      killIfHung = setImmediate(hung);
    };
    const quiet = quietMs === undefined ? undefined : setTimeout(onQuiet, quietMs);
    child.on('error', (error) => {
      cause = messageOf(error);
    });
    child.stderr.setEncoding('utf8').on('data', (text: string) => {
      lastErrorLine = shorten(printable(text).trim().split('\n').at(-1) ?? '', 200);
    });
    // node-record-lpcm16 reports every exit here too.
    child.stdout.on('error', () => {});
    child.stdout.on('data', (chunk: Buffer) => {
      clearImmediate(killIfHung);
      quiet?.refresh();
      if (!run.isOver) onOutput(chunk);
    });
    const exited = new Promise<void>((resolve) =>
      child.on('close', (code, signal) => {
        clearTimeout(quiet);
        this.#run = undefined;
        if (run.isOver || performance.now() - since > STEADY_MS) this.#failures = 0;
        if (this.#isWanted) this.#retry = setTimeout(() => this.#launch(), backoffMs(this.#failures++));
        if (!run.isOver) onFailure(cause ?? (lastErrorLine || `${name} ended (${signal ?? `exit code ${code}`})`));
        resolve();
      }),
    );
    const run = { child, exited, isOver: false };
    this.#run = run;
  }
}

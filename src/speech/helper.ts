import { type ChildProcess, type ForkOptions, fork } from 'node:child_process';
import { createRequire } from 'node:module';
import { messageOf, UserError } from '../base/errors.ts';
import { tryLaunch } from '../base/launch.ts';

// biome-ignore lint/suspicious/noExplicitAny: it only constrains, so that each method keeps its own types.
type Methods = Record<string, (...args: any[]) => Promise<unknown>>;
type Answer = { id: number; value?: unknown; error?: string };

/**
 * A child process that runs models or codecs. They block, may crash in native code and never give memory back, so they are kept
 * out of the process that holds the links. A helper ends with its parent.
 */
export class Helper<Api extends Methods> {
  /** Resolves when the process has ended, with the reason. */
  readonly exited: Promise<string>;
  readonly #child: ChildProcess | undefined;
  readonly #waiting = new Map<number, (answer: Omit<Answer, 'id'>) => void>();
  #nextId = 1;
  #endedFor: string | undefined;

  /** `entry` is a name under "imports" in package.json, so that it is found from the source and from a bundle. */
  constructor(
    entry: '#wake' | '#speech' | '#embedding' | '#board-audio',
    { execArgv = [], env }: Pick<ForkOptions, 'execArgv' | 'env'> = {},
  ) {
    const { child, failure } = tryLaunch(() =>
      fork(createRequire(import.meta.url).resolve(entry), {
        serialization: 'advanced',
        execArgv,
        env: { ...process.env, ...env },
        stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
      }),
    );
    this.#child = child;
    child?.on('message', (answer: Answer) => this.#waiting.get(answer.id)?.(answer));
    this.exited = (child ? deathOf(child) : failure.then(messageOf)).then((cause) => {
      this.#endedFor ??= cause;
      for (const settle of this.#waiting.values()) settle({ error: this.#endedFor });
      return this.#endedFor;
    });
  }

  /** A helper that takes longer than `timeoutMs` is hung, and is killed. */
  call<Name extends keyof Api>(
    timeoutMs: number,
    method: Name,
    ...args: Parameters<Api[Name]>
  ): Promise<Awaited<ReturnType<Api[Name]>>> {
    if (this.#endedFor) return Promise.reject(new UserError(this.#endedFor));
    const id = this.#nextId++;
    const deadline = setTimeout(() => void this.end(`it gave no answer in ${timeoutMs / 1000} s`), timeoutMs);
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ value, error }) => {
        clearTimeout(deadline);
        this.#waiting.delete(id);
        if (error === undefined) resolve(value as never);
        else reject(new UserError(error));
      });
      this.#child?.send({ id, method, args });
    });
  }

  async end(cause: string): Promise<void> {
    this.#endedFor ??= cause;
    this.#child?.kill('SIGKILL');
    await this.exited;
  }
}

function deathOf(child: ChildProcess): Promise<string> {
  // A message that cannot be sent means a dead child, which 'exit' reports.
  child.on('error', () => {});
  return new Promise((resolve) =>
    child.on('exit', (code, signal) => resolve(`its process died (${signal ?? `exit code ${code}`})`)),
  );
}

/** Runs in the helper process, and answers the parent's `Helper.call` with these methods. */
export function serveParent(methods: Methods): void {
  // Ctrl-C and systemd signal the whole group. The parent ends us, and would otherwise report a death.
  for (const signal of ['SIGINT', 'SIGTERM']) process.on(signal, () => {});
  process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'));
  process.on('message', async ({ id, method, args }: { id: number; method: string; args: unknown[] }) => {
    const answer = await methods[method]?.(...args).then(
      (value) => ({ id, value }),
      (error) => ({ id, error: messageOf(error) }),
    );
    process.send?.(answer, undefined, {}, () => {});
  });
}

import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';

const RUN_MS = 5000;

/** Runs the user's `--on-state` command, one at a time. States that pass while it runs are skipped, but never the last. */
export class StateCommand {
  readonly #command: string;
  readonly #log: Logger;
  #next: string | undefined;
  #isRunning = false;
  #hasFailed = false;

  constructor(command: string, log: Logger) {
    this.#command = command;
    this.#log = log;
  }

  show(state: string): void {
    this.#next = state;
    if (!this.#isRunning) this.#run();
  }

  #run(): void {
    const env = { ...process.env, LINX_STATE: this.#next };
    this.#next = undefined;
    this.#isRunning = true;
    void runToEnd(this.#command, env)
      .catch(messageOf)
      .then((fault) => {
        if (fault && !this.#hasFailed) this.#log.warn(`The --on-state command failed: ${fault}.`);
        this.#hasFailed ||= fault !== undefined;
        this.#isRunning = false;
        if (this.#next) this.#run();
      });
  }
}

/** Gives the fault, if there is one. */
async function runToEnd(command: string, env: NodeJS.ProcessEnv): Promise<string | undefined> {
  // In a group of its own, so that what the shell started ends with it.
  const child = spawn(command, { shell: true, env, stdio: 'ignore', detached: true });
  const signal = AbortSignal.timeout(RUN_MS);
  try {
    const [code] = await once(child, 'close', { signal });
    return code === 0 ? undefined : `exit code ${code}`;
  } catch (error) {
    if (!signal.aborted || !child.pid) throw error;
    process.kill(-child.pid, 'SIGKILL');
    return `it ran for over ${RUN_MS / 1000} s`;
  }
}

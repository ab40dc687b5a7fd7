import { messageOf, UserError } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import { newSuspects } from '../cooldown.ts';

export interface BackEnd<T> {
  name: string;
  run(): Promise<T>;
}

/** Tries back ends in order until one answers. */
export class Fallback {
  readonly #job: string;
  readonly #log: Logger;
  /** These go last, and their further failures are not logged. */
  readonly #suspects = newSuspects();

  constructor(job: string, log: Logger) {
    this.#job = job;
    this.#log = log;
  }

  async first<T>(backEnds: BackEnd<T>[], signal?: AbortSignal): Promise<T> {
    const isSuspect = ({ name }: BackEnd<T>): boolean => this.#suspects.has(name);
    for (const backEnd of backEnds.toSorted((a, b) => Number(isSuspect(a)) - Number(isSuspect(b)))) {
      try {
        return await backEnd.run();
      } catch (error) {
        signal?.throwIfAborted();
        if (!isSuspect(backEnd)) this.report(backEnd.name, error);
      }
    }
    throw new UserError(`${this.#job} failed. The platform's log has the cause`);
  }

  report(name: string, error: unknown): void {
    this.#suspects.set(name, true);
    this.#log.warn(`${this.#job} by ${name} failed: ${messageOf(error)}`);
  }
}

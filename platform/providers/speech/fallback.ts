import { messageOf, UserError } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import { newFailureCooldown } from '../cooldown.ts';
import type { SpeechModel } from './engine.ts';

type AnyModel = SpeechModel<never, unknown>;

/** Tries models in order until one answers. */
export class Fallback {
  readonly #job: string;
  readonly #log: Logger;
  /** By name. A model that is cooling down is tried last, and its further failures are not logged. */
  readonly #cooldown = newFailureCooldown();

  constructor(job: string, log: Logger) {
    this.#job = job;
    this.#log = log;
  }

  async first<Model extends AnyModel, T>(
    models: Model[],
    run: (model: Model) => Promise<T>,
    signal?: AbortSignal,
  ): Promise<T> {
    const isCoolingDown = ({ name }: Model): boolean => this.#cooldown.has(name);
    for (const model of models.toSorted((a, b) => Number(isCoolingDown(a)) - Number(isCoolingDown(b)))) {
      try {
        return await run(model);
      } catch (error) {
        signal?.throwIfAborted();
        if (!isCoolingDown(model)) this.#report(model, error);
      }
    }
    throw new UserError(`${this.#job} failed. The platform's log has the cause`);
  }

  /** Starts loading the first model, so that the first request does not wait for that. Gives whether it loaded one. */
  async preload([first]: AnyModel[]): Promise<boolean> {
    if (!first?.preload) return false;
    try {
      await first.preload();
      return true;
    } catch (error) {
      this.#report(first, error);
      return false;
    }
  }

  #report({ name }: AnyModel, error: unknown): void {
    this.#cooldown.set(name, true);
    this.#log.warn(`${this.#job} by ${name} failed: ${messageOf(error)}`);
  }
}

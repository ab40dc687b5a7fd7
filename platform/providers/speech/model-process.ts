import { UserError } from '../../../src/base/errors.ts';
import { Helper } from '../../../src/speech/helper.ts';
import type { SpeechApi } from './helper-main.ts';

/** Converting a large Whisper on a Pi takes minutes. */
const OPEN_MS = 20 * 60_000;
const JOB_MS = 120_000;
const MAX_WAITING = 32;
/** A model that cannot be loaded is not tried again for this long. */
const RETRY_MS = 30_000;

const OPENERS = { recognise: 'openRecogniser', synthesise: 'openVoice' } as const;
type Result<Job extends keyof typeof OPENERS> = Awaited<ReturnType<SpeechApi[Job]>>;

/** Models in a helper process, which does one job at a time and is started again if it dies. */
export class ModelProcess<Job extends keyof typeof OPENERS> {
  readonly #job: Job;
  /** The models that are loaded or loading, by path. */
  readonly #opened = new Map<string, Promise<Helper<SpeechApi>>>();
  #helper: Helper<SpeechApi> | undefined;
  #last: Promise<unknown> = Promise.resolve();
  #waiting = 0;
  #closed = false;

  constructor(job: Job) {
    this.#job = job;
  }

  /** Loads the model now, so that the first job does not wait for that. */
  open(path: string): Promise<Helper<SpeechApi>> {
    if (this.#closed) return Promise.reject(new UserError('the platform is stopping'));
    const opened = this.#opened.get(path) ?? this.#load(path);
    this.#opened.set(path, opened);
    return opened;
  }

  /** A job that is cancelled while it waits is never begun, and a recognition that has begun stops at its next step. */
  run(input: Parameters<SpeechApi[Job]>, signal?: AbortSignal): Promise<Result<Job>> {
    if (this.#waiting >= MAX_WAITING) return Promise.reject(new UserError(`${MAX_WAITING} others are waiting for it`));
    this.#waiting++;
    const done = this.#last.then(async () => {
      const helper = await this.open(input[0]);
      signal?.throwIfAborted();
      const abandon = (): void => void helper.call(JOB_MS, 'abandon').catch(() => {});
      signal?.addEventListener('abort', abandon);
      return helper.call(JOB_MS, this.#job, ...input).finally(() => signal?.removeEventListener('abort', abandon));
    });
    this.#last = done.catch(() => {}).then(() => this.#waiting--);
    return done as Promise<Result<Job>>;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#helper?.end('the platform is stopping');
  }

  async #load(path: string): Promise<Helper<SpeechApi>> {
    const helper = this.#helper ?? this.#start();
    const forget = (): void => void this.#opened.delete(path);
    try {
      await helper.call<'openRecogniser' | 'openVoice'>(OPEN_MS, OPENERS[this.#job], path);
    } catch (error) {
      setTimeout(forget, RETRY_MS).unref();
      throw error;
    }
    void helper.exited.then(forget);
    return helper;
  }

  #start(): Helper<SpeechApi> {
    this.#helper = new Helper<SpeechApi>('#speech');
    void this.#helper.exited.then(() => {
      this.#helper = undefined;
    });
    return this.#helper;
  }
}

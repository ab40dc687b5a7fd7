import { backoffMs } from '../../../src/base/backoff.ts';
import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { Language } from '../../../src/language/languages.ts';
import { Helper } from '../../../src/speech/helper.ts';
import type { Spot } from './whisper-wake-engine.ts';
import type { EarsApi } from './wake-main.ts';

const OPEN_MS = 10 * 60_000;
const ANSWER_MS = 15_000;
const MAX_RETRY_MS = 60_000;
/** Makes V8 and glibc give freed memory back, at some cost in speed. */
const LEAN = {
  execArgv: ['--expose-gc', '--max-semi-space-size=1'],
  env: { MALLOC_MMAP_THRESHOLD_: '1048576', MALLOC_ARENA_MAX: '1' },
};

export interface EarModels {
  /** Paths. Either may be missing. */
  vad: string | undefined;
  wake: string | undefined;
  phrases: string[];
}

/** The device's models, in a helper that is started again if it dies. While one cannot answer, its methods give undefined. */
export class Ears {
  /** Settles when the first try to load them is over. */
  readonly opened: Promise<void>;
  readonly #models: EarModels;
  readonly #log: Logger;
  readonly #onWakeChange: ((fault: string | undefined) => void) | undefined;
  /** Retries go on for ever, so each fault is told once in an outage. */
  readonly #told = new Set<string>();
  #fault: string | undefined;
  #helper: Helper<EarsApi> | undefined;
  #loaded = { vad: false, wake: false };
  #retry: NodeJS.Timeout | undefined;
  #deaths = 0;
  #closed = false;

  /** `onWakeChange` gets the cause when the wake phrase stops working, and nothing when it starts. */
  constructor(models: EarModels, log: Logger, onWakeChange?: (fault: string | undefined) => void) {
    this.#onWakeChange = models.wake ? onWakeChange : undefined;
    this.#models = models;
    this.#log = log;
    this.opened = models.vad || models.wake ? this.#open() : Promise.resolve();
  }

  /** Why a model is not loaded, if that is known. */
  get fault(): string | undefined {
    return this.#isLoaded ? undefined : this.#fault;
  }

  get canWake(): boolean {
    return this.#loaded.wake;
  }

  /** How likely the frame is to be speech. */
  async judge(frame: Int16Array): Promise<number | undefined> {
    return this.#loaded.vad ? this.#helper?.call(ANSWER_MS, 'judge', frame).catch(this.#complain) : undefined;
  }

  async spot(samples: Int16Array): Promise<Spot | undefined> {
    return this.canWake ? this.#helper?.call(ANSWER_MS, 'spot', samples).catch(this.#complain) : undefined;
  }

  /** The wake model's reading of a few words. It is only good enough for "stop". */
  async transcribe(samples: Int16Array, language: Language, phrase: string | undefined): Promise<string | undefined> {
    if (!this.canWake) return undefined;
    return this.#helper?.call(4 * ANSWER_MS, 'transcribe', samples, language, phrase).catch(this.#complain);
  }

  async close(): Promise<void> {
    this.#closed = true;
    clearTimeout(this.#retry);
    await this.#helper?.end('closed');
  }

  get #isLoaded(): boolean {
    const { vad, wake } = this.#models;
    return (!wake || this.#loaded.wake) && (!vad || this.#loaded.vad);
  }

  /** Starts a helper, and another whenever that one ends. */
  async #open(): Promise<void> {
    const since = performance.now();
    const again = (cause: string): void => {
      clearTimeout(this.#retry);
      this.#loaded = { vad: false, wake: false };
      if (this.#closed) return;
      this.#complain(cause);
      this.#onWakeChange?.(cause);
      if (performance.now() - since > MAX_RETRY_MS) this.#deaths = 0;
      this.#retry = setTimeout(() => void this.#open(), backoffMs(this.#deaths++, MAX_RETRY_MS));
    };
    this.#helper = new Helper<EarsApi>('#ears', LEAN);
    void this.#helper.exited.then(again);
    await this.#load(this.#helper, this.#loaded);
  }

  /** Loads what is missing, and goes on trying: a mount may come late. */
  async #load(helper: Helper<EarsApi>, loaded: { vad: boolean; wake: boolean }): Promise<void> {
    const { vad, wake, phrases } = this.#models;
    const succeeds = (opening: Promise<void>): Promise<boolean> =>
      opening.then(
        () => true,
        (error) => this.#complain(error) ?? false,
      );
    const couldWake = loaded.wake;
    // The VAD goes last, since frames would pile up behind the wake model's load.
    if (wake) loaded.wake ||= await succeeds(helper.call(OPEN_MS, 'openWake', wake, phrases));
    if (vad) loaded.vad ||= await succeeds(helper.call(OPEN_MS, 'openVad', vad));
    if (loaded !== this.#loaded || this.#closed) return;
    if (loaded.wake && !couldWake) this.#onWakeChange?.(undefined);
    if (this.#isLoaded) this.#told.clear();
    else this.#retry = setTimeout(() => void this.#load(helper, loaded), MAX_RETRY_MS);
  }

  readonly #complain = (error: unknown): undefined => {
    const cause = messageOf(error);
    if (!this.#closed && !this.#told.has(cause)) this.#log.warn(`The listening models failed: ${cause}.`);
    this.#told.add(cause);
    this.#fault = cause;
    return undefined;
  };
}

import { backoffMs } from '../../../src/base/backoff.ts';
import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { Language } from '../../../src/language/languages.ts';
import { LoudnessVad } from '../../../src/listening/loudness-vad.ts';
import { levelOf } from '../../../src/listening/ring-buffer.ts';
import type { VadEngine } from '../../../src/listening/vad-engine.ts';
import { Helper } from '../../../src/speech/helper.ts';
import { QuietGate } from '../vad/quiet-gate.ts';
import type { WakeMatch } from './wake-engine.ts';
import type { EngineApi } from './wake-main.ts';

const OPEN_MS = 10 * 60_000;
const ANSWER_MS = 15_000;
const MAX_RETRY_MS = 60_000;
/** Makes V8 and glibc give freed memory back, at some cost in speed. */
const LEAN = {
  execArgv: ['--expose-gc', '--max-semi-space-size=1', '--optimize-for-size'],
  env: { MALLOC_MMAP_THRESHOLD_: '1048576', MALLOC_TRIM_THRESHOLD_: '8388608', MALLOC_ARENA_MAX: '1' },
};

export interface EngineModels {
  /** The models' paths. Each is undefined if its model is not installed or not wanted. */
  vad: string | undefined;
  wake: string | undefined;
  phrases: string[];
}

/**
 * Runs the wake and VAD engines in a helper process, which it starts again if it dies. While an engine cannot answer,
 * loudness stands in for the VAD, and the wake engine's methods give undefined.
 */
export class EngineHost implements VadEngine {
  /** Settles when the first try to load them is over. */
  readonly opened: Promise<void>;
  readonly #models: EngineModels;
  readonly #log: Logger;
  readonly #fallbackVad = new LoudnessVad();
  readonly #gate = new QuietGate();
  readonly #onWakeChange: ((fault: string | undefined) => void) | undefined;
  /** Retries go on for ever, so each fault is logged once in an outage. */
  readonly #logged = new Set<string>();
  #fault: string | undefined;
  #helper: Helper<EngineApi> | undefined;
  #loaded = { vad: false, wake: false };
  #retry: NodeJS.Timeout | undefined;
  #deaths = 0;
  #closed = false;

  /** `onWakeChange` gets the cause when the wake phrase stops working, and undefined when it starts. */
  constructor(models: EngineModels, log: Logger, onWakeChange?: (fault: string | undefined) => void) {
    this.#onWakeChange = models.wake ? onWakeChange : undefined;
    this.#models = models;
    this.#log = log;
    this.opened = models.vad || models.wake ? this.#open() : Promise.resolve();
  }

  /** Why a model is not loaded, if that is known. */
  get fault(): string | undefined {
    return this.#isLoaded ? undefined : this.#fault;
  }

  /** The latest failure, even of a single frame or check. */
  get lastFault(): string | undefined {
    return this.#fault;
  }

  get canWake(): boolean {
    return this.#loaded.wake;
  }

  async speechProbability(frame: Int16Array): Promise<number> {
    // The fallback gets every frame, so that it knows the room's noise when it is needed.
    const byLoudness = this.#fallbackVad.speechProbability(frame);
    if (!this.#loaded.vad) return byLoudness;
    if (this.#gate.isQuiet(levelOf(frame))) return 0;
    return (await this.#helper?.call(ANSWER_MS, 'speechProbability', frame).catch(this.#recordFault)) ?? byLoudness;
  }

  async detect(samples: Int16Array, isOnset: boolean): Promise<WakeMatch | undefined> {
    return this.canWake
      ? this.#helper?.call(ANSWER_MS, 'detect', samples, isOnset).catch(this.#recordFault)
      : undefined;
  }

  /** The wake model's reading of a few words. It is only good enough for "stop". */
  async transcribe(samples: Int16Array, language: Language, phrase: string | undefined): Promise<string | undefined> {
    if (!this.canWake) return undefined;
    return this.#helper?.call(4 * ANSWER_MS, 'transcribe', samples, language, phrase).catch(this.#recordFault);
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
      this.#recordFault(cause);
      this.#onWakeChange?.(cause);
      if (performance.now() - since > MAX_RETRY_MS) this.#deaths = 0;
      this.#retry = setTimeout(() => void this.#open(), backoffMs(this.#deaths++, MAX_RETRY_MS));
    };
    this.#helper = new Helper<EngineApi>('#wake', LEAN);
    void this.#helper.exited.then(again);
    await this.#load(this.#helper, this.#loaded);
  }

  /** Loads what is missing, and goes on trying: a mount may come late. */
  async #load(helper: Helper<EngineApi>, loaded: { vad: boolean; wake: boolean }): Promise<void> {
    const { vad, wake, phrases } = this.#models;
    const succeeds = (opening: Promise<void>): Promise<boolean> =>
      opening.then(
        () => true,
        (error) => this.#recordFault(error) ?? false,
      );
    const couldWake = loaded.wake;
    // The VAD goes last, since frames would pile up behind the wake model's load.
    if (wake) loaded.wake ||= await succeeds(helper.call(OPEN_MS, 'openWake', wake, phrases));
    if (vad) loaded.vad ||= await succeeds(helper.call(OPEN_MS, 'openVad', vad));
    if (loaded !== this.#loaded || this.#closed) return;
    if (loaded.wake && !couldWake) this.#onWakeChange?.(undefined);
    if (this.#isLoaded) this.#logged.clear();
    else this.#retry = setTimeout(() => void this.#load(helper, loaded), MAX_RETRY_MS);
  }

  readonly #recordFault = (error: unknown): undefined => {
    const cause = messageOf(error);
    if (!this.#closed && !this.#logged.has(cause)) this.#log.warn(`The listening models failed: ${cause}.`);
    this.#logged.add(cause);
    this.#fault = cause;
    return undefined;
  };
}

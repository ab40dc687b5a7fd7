import { RATE, toIntegers } from '../../src/audio/wav.ts';
import { UserError } from '../../src/base/errors.ts';
import { createLogger } from '../../src/base/log.ts';
import { FRAME_SAMPLES } from '../../src/listening/ring-buffer.ts';
import { SpeechDetector, type SpeechDetectorOptions } from './turn/speech-detector.ts';
import { EngineHost, type EngineModels } from './wake/engine-host.ts';

/** A phrase at the very end of a recording is known only after a pause. */
const TAIL = new Float32Array(RATE);

export type ReplayOptions = Omit<SpeechDetectorOptions, 'engines' | 'phrases' | 'isSayingOwnName'>;

/** Feeds recordings through the device's listening path, as fast as the models go. */
export class Replay {
  readonly #engines: EngineHost;
  readonly #phrases: string[];

  static async open(models: EngineModels): Promise<Replay> {
    const replay = new Replay(new EngineHost(models, createLogger('silent')), models.phrases);
    await replay.#engines.opened;
    await replay.#checkEngines();
    return replay;
  }

  private constructor(engines: EngineHost, phrases: string[]) {
    this.#engines = engines;
    this.#phrases = phrases;
  }

  detector(options: ReplayOptions): SpeechDetector {
    return new SpeechDetector({
      ...options,
      engines: this.#engines,
      phrases: this.#phrases,
      isSayingOwnName: () => false,
    });
  }

  async play(sound: Float32Array, detector: SpeechDetector): Promise<void> {
    for (const part of [sound, TAIL]) {
      for (let at = 0; at < part.length; at += FRAME_SAMPLES) {
        detector.write(Buffer.from(toIntegers(part.subarray(at, at + FRAME_SAMPLES)).buffer));
        await detector.settled();
        // The device would go on without its models, but a count of wakes would then be wrong.
        await this.#checkEngines();
      }
    }
  }

  close(): Promise<void> {
    return this.#engines.close();
  }

  async #checkEngines(): Promise<void> {
    const fault = this.#engines.lastFault;
    if (!fault) return;
    await this.close();
    throw new UserError(`The listening models failed: ${fault}.`);
  }
}

import { levelOf } from './ring-buffer.ts';
import type { VadEngine } from './vad-engine.ts';

/** Speech is at least this many times the noise floor, and louder than this level. */
const [OVER_NOISE, MIN_SPEECH_LEVEL] = [3, 150];
/** The noise floor falls at once, and rises by this factor a frame: it doubles in about two seconds. */
const NOISE_RISE = 1.01;

/** The fallback that needs no model: whatever is much louder than the room counts as speech. */
export class LoudnessVad implements VadEngine {
  #noiseFloor = MIN_SPEECH_LEVEL;

  speechProbability(frame: Int16Array): number {
    const level = levelOf(frame);
    this.#noiseFloor = Math.max(MIN_SPEECH_LEVEL / OVER_NOISE, Math.min(level, this.#noiseFloor * NOISE_RISE));
    return level > this.#noiseFloor * OVER_NOISE ? 1 : 0;
  }
}

import { frames } from '../capture/ring-buffer.ts';

/** Speech that is as loud as the room's noise raises the level by 1.4. */
const OVER_NOISE = 1.3;
/** The noise floor falls at once, and rises by this factor a frame: it doubles in about two seconds. */
const NOISE_RISE = 1.01;
/** The soft end of a word, and the pause after it, are still the model's to judge. */
const HANGOVER = frames(0.5);

/** Tells the frames that are only the room's steady noise. They need no model, which is what makes a quiet room cheap. */
export class QuietGate {
  #floor = 1;
  #quietFor = 0;

  /** Takes each frame's level in turn. */
  isQuiet(level: number): boolean {
    this.#quietFor = level > this.#floor * OVER_NOISE ? 0 : this.#quietFor + 1;
    this.#floor = Math.max(1, Math.min(level, this.#floor * NOISE_RISE));
    return this.#quietFor > HANGOVER;
  }
}

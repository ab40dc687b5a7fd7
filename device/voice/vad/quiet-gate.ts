import { frames } from '../../../src/listening/ring-buffer.ts';

/** Speech that is as loud as the room's noise raises the level by 1.4. */
const OVER_NOISE = 1.3;
/** The room's noise is the softest frame in this many. Speech always has a gap in them. */
const REMEMBERED = frames(2);
/** The soft end of a word, and the pause after it, are still the model's to judge. */
const HANGOVER = frames(0.5);

/** Tells the frames that are only the room's steady noise. They need no model, which is what makes a quiet room cheap. */
export class QuietGate {
  readonly #levels = new Float32Array(REMEMBERED);
  #count = 0;
  #quietFor = 0;

  /** Takes each frame's level in turn. */
  isQuiet(level: number): boolean {
    const noise = Math.max(1, Math.min(...this.#levels));
    this.#levels[this.#count++ % REMEMBERED] = level;
    this.#quietFor = level > noise * OVER_NOISE ? 0 : this.#quietFor + 1;
    return this.#quietFor > HANGOVER;
  }
}

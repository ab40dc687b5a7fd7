import Fft from 'fft.js';
import { RATE } from '../../../src/audio/wav.ts';

/** The samples of what was played that are searched, and of the microphone that are looked for in them. */
export const [SEARCHED, SOUGHT] = [32_768, 16_384];
/** The band that even a small loudspeaker passes, in Hz. */
const [LOW, HIGH] = [150, 6000];
/** A frequency this far under the mean holds only noise, and is not brought up to the others' level. */
const FAINT = 0.001;
/** Chance alone gives peaks of about five times the root mean square. */
const CLEAR_PEAK = 9;
/** A peak this many samples from the expected one is taken for it, if it has `NEAR_SHARE` of the highest. */
export const NEAR = 12;
const NEAR_SHARE = 0.5;

/** Finds an echo by cross-correlation, with every frequency given the same weight, so that bass does not blur the peak. */
export class Correlator {
  readonly #fft = new Fft(SEARCHED);
  readonly #real = new Float32Array(SEARCHED);
  readonly #spectra = [new Float32Array(2 * SEARCHED), new Float32Array(2 * SEARCHED)] as const;

  /** Where in `played` the sound of `heard` begins, to a fraction of a sample. Undefined if it is not clearly there. */
  find(heard: Int16Array, played: Int16Array, expected: number | undefined): number | undefined {
    const likeness = this.#correlate(heard, played);
    const peakIn = (from: number, to: number): number => {
      let best = from;
      for (let at = from; at < to; at++) if (likeness(at) > likeness(best)) best = at;
      return best;
    };
    const lags = SEARCHED - SOUGHT;
    let squares = 0;
    for (let at = 0; at < lags; at++) squares += likeness(at) ** 2;
    const highest = peakIn(1, lags);
    if (!(likeness(highest) > CLEAR_PEAK * Math.sqrt(squares / lags))) return undefined;
    // Two loudspeakers, or a wall, give several peaks of much the same height. It keeps to one of them.
    const near = expected === undefined ? highest : peakIn(Math.round(expected) - NEAR, Math.round(expected) + NEAR);
    const peak = likeness(near) >= NEAR_SHARE * likeness(highest) ? near : highest;
    const [before, top, after] = [likeness(peak - 1), likeness(peak), likeness(peak + 1)];
    return peak + Math.max(-0.5, Math.min(0.5, (before - after) / (2 * (before - 2 * top + after)) || 0));
  }

  /** The sign is dropped, since a loudspeaker may be wired either way round. */
  #correlate(heard: Int16Array, played: Int16Array): (lag: number) => number {
    const [ofHeard, cross] = this.#spectra;
    this.#transform(ofHeard, heard);
    this.#transform(cross, played);
    const [low, high] = [LOW, HIGH].map((hz) => 2 * Math.round((hz * SEARCHED) / RATE)) as [number, number];
    let total = 0;
    for (let at = low; at < high; at += 2) {
      const [a, b, c, d] = [cross[at] ?? 0, cross[at + 1] ?? 0, ofHeard[at] ?? 0, ofHeard[at + 1] ?? 0];
      cross[at] = a * c + b * d;
      cross[at + 1] = b * c - a * d;
      total += Math.sqrt((a * a + b * b) * (c * c + d * d));
    }
    const floor = (FAINT * total) / ((high - low) / 2);
    for (let at = low; at < high; at += 2) {
      const [real, imaginary] = [cross[at] ?? 0, cross[at + 1] ?? 0];
      const size = Math.sqrt(real * real + imaginary * imaginary) + floor;
      cross[at] = real / size;
      cross[at + 1] = imaginary / size;
    }
    this.#fft.inverseTransform(ofHeard, cross.fill(0, 0, low).fill(0, high));
    return (lag) => Math.abs(ofHeard[2 * lag] ?? 0);
  }

  /** The ends are faded, or they would match each other. */
  #transform(spectrum: Float32Array, samples: Int16Array): void {
    const [real, fade] = [this.#real.fill(0), 1024];
    for (let at = 0; at < samples.length; at++)
      real[at] = (samples[at] ?? 0) * Math.min(1, at / fade, (samples.length - at) / fade);
    this.#fft.realTransform(spectrum, real);
  }
}

import { RATE } from '../../../src/audio/wav.ts';

const KEPT = 4 * RATE;
/** Half the length of the filter that reads between samples. */
export const REACH = 12;

/** The last seconds of a stream, by position. What has not come yet, or is no longer kept, reads as silence. */
export class History {
  readonly #ring = new Int16Array(KEPT);
  #end = 0;
  #lastSound = Number.NEGATIVE_INFINITY;

  /** The position of the next sample. */
  get end(): number {
    return this.#end;
  }

  /** The position of the last sample that was more than dither. */
  get lastSound(): number {
    return this.#lastSound;
  }

  add(samples: Int16Array): void {
    for (let at = 0; at < samples.length; at++, this.#end++) {
      const sample = samples[at] ?? 0;
      this.#ring[this.#end % KEPT] = sample;
      if (sample > 1 || sample < -1) this.#lastSound = this.#end;
    }
  }

  read(from: number, length: number): Int16Array {
    const samples = new Int16Array(length);
    const end = Math.min(from + length, this.#end);
    for (let at = Math.max(from, this.#end - KEPT, 0); at < end; at++) samples[at - from] = this.#ring[at % KEPT] ?? 0;
    return samples;
  }

  /** Like `read`, from a position between two samples. */
  readBetween(from: number, length: number): Int16Array {
    const whole = Math.floor(from);
    const taps = Float64Array.from({ length: 2 * REACH }, (_, tap) => windowedSinc(tap - REACH + 1 - (from - whole)));
    const source = this.read(whole - REACH + 1, length + taps.length);
    const samples = new Int16Array(length);
    for (let at = 0; at < length; at++) {
      let sum = 0;
      for (let tap = 0; tap < taps.length; tap++) sum += (taps[tap] ?? 0) * (source[at + tap] ?? 0);
      samples[at] = Math.max(-32_768, Math.min(32_767, Math.round(sum)));
    }
    return samples;
  }
}

function windowedSinc(distance: number): number {
  const angle = Math.PI * distance;
  return angle === 0 ? 1 : ((Math.sin(angle) / angle) * (1 + Math.cos(angle / REACH))) / 2;
}

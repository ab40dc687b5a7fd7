import { RATE } from '../audio/wav.ts';

/** Silero VAD judges this many samples at a time. Positions in the ring buffer are counted in such frames. */
export const FRAME_SAMPLES = 512;
export const FRAME_MS = (1000 * FRAME_SAMPLES) / RATE;

export function frames(seconds: number): number {
  return Math.round((seconds * 1000) / FRAME_MS);
}

/** Enough for a whole request that was said while a slow platform was still working on the wake phrase. */
const CAPACITY = frames(60);

export interface Frame {
  samples: Int16Array;
  /** Root mean square. */
  level: number;
  isSpeech: boolean;
  /** The speaker was saying its own name. */
  isOwnName: boolean;
}

/** The last minute of the microphone, in memory only. It is what lets listening begin in the past. */
export class RingBuffer {
  #frames: Frame[] = [];
  #end = 0;

  /** The position of the next frame. */
  get end(): number {
    return this.#end;
  }

  add(frame: Frame): void {
    this.#end++;
    if (this.#frames.push(frame) > CAPACITY) this.#frames.shift();
  }

  /** The frames between two positions, less any that have been dropped. */
  between(from: number, to: number = this.#end): Frame[] {
    const first = this.#end - this.#frames.length;
    return this.#frames.slice(Math.max(0, from - first), Math.max(0, to - first));
  }

  erase(): void {
    this.#frames = [];
  }
}

export function joined(stretch: Frame[]): Int16Array {
  const samples = new Int16Array(stretch.length * FRAME_SAMPLES);
  for (const [index, frame] of stretch.entries()) samples.set(frame.samples, index * FRAME_SAMPLES);
  return samples;
}

/** Root mean square. */
export function levelOf(samples: Int16Array): number {
  let sum = 0;
  for (let at = 0; at < samples.length; at++) sum += (samples[at] ?? 0) ** 2;
  return Math.sqrt(sum / samples.length);
}

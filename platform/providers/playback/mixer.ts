import { toIntegers } from '../../../src/audio/wav.ts';
import type { PcmFormat } from './decoder.ts';

/** What a board is sent. The firmware's own default, and a rate that Opus takes. */
export const MONO: PcmFormat = { rate: 24_000, channels: 1 };
/** The longest frame that is taken, of 60 ms. */
const FRAME_BYTES = 2880;
/** A writer waits while an input holds more than this. */
const HELD_BYTES = 2 * FRAME_BYTES;

/** The samples of one source that wait to be mixed. */
export class MixerInput {
  /** From 0 to 100. */
  level = 100;
  readonly #onSamples: () => void;
  #held: Buffer = Buffer.alloc(0);
  #writers: { done(): void; untilBytes: number }[] = [];

  constructor(onSamples: () => void) {
    this.#onSamples = onSamples;
  }

  get bytes(): number {
    return this.#held.length;
  }

  /** Its writer has no more, and waits for the last sample to be taken. */
  get isEnding(): boolean {
    return this.#writers.some(({ untilBytes }) => untilBytes === 0);
  }

  /** `done` is called once no more than `untilBytes` are left. */
  write(samples: Buffer, done: () => void, untilBytes: number = HELD_BYTES): void {
    this.#held = Buffer.concat([this.#held, samples]);
    this.#writers.push({ done, untilBytes });
    this.take(0);
    this.#onSamples();
  }

  take(bytes: number): Buffer {
    const taken = this.#held.subarray(0, bytes);
    this.#held = this.#held.subarray(bytes);
    const writers = this.#writers;
    this.#writers = writers.filter(({ untilBytes }) => this.bytes > untilBytes);
    for (const { done, untilBytes } of writers) if (this.bytes <= untilBytes) done();
    return taken;
  }

  clear(): void {
    this.take(this.bytes);
  }
}

/** Puts a board's speech over its music. */
export class Mixer {
  onSamples: (() => void) | undefined;
  readonly music = new MixerInput(() => this.onSamples?.());
  readonly speech = new MixerInput(() => this.onSamples?.());
  /** The board turns itself up to the speech's level. So here the music is only lowered beside that. */
  hasOwnVolume = false;

  /** Fills the music's last frame with silence. */
  endMusic(): void {
    this.music.write(Buffer.alloc((FRAME_BYTES - (this.music.bytes % FRAME_BYTES)) % FRAME_BYTES), () => {});
  }

  /** The next frame, if there is one. Only an input that is ending gives part of one, as silence fills the rest. */
  take(samples: number): Int16Array | undefined {
    const inputs = [this.speech, this.music].filter(({ bytes, isEnding }) => bytes >= 2 * samples || isEnding);
    if (inputs.length === 0) return undefined;
    const [sum, full] = [new Float32Array(samples), this.hasOwnVolume ? this.speech.level : 100];
    for (const input of inputs) {
      // The scale is cubic, as mpv's is on our own device.
      const [bytes, gain] = [input.take(2 * samples), full > 0 ? (input.level / full) ** 3 : 0];
      for (let at = 0; at < bytes.length >> 1; at++)
        sum[at] = (sum[at] ?? 0) + (gain * bytes.readInt16LE(2 * at)) / 32_767;
    }
    return toIntegers(sum);
  }
}

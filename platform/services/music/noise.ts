import { Readable } from 'node:stream';
import { wavOf } from '../../../src/audio/wav.ts';

export const NOISES = ['white', 'pink', 'brown'] as const;
export type Noise = (typeof NOISES)[number];

const RATE = 22_050;
const LOOP_SECONDS = 20;
/** A night's sleep, and well within the 4 GiB that a WAV can declare. */
const LOOPS = (12 * 3600) / LOOP_SECONDS;
const HEADER_BYTES = 44;
const LOUDNESS = 2500;
/** Each noise is white noise through a sum of low-pass filters, whose corners are these, in Hz. */
const CORNERS: Record<Noise, number[]> = { white: [RATE], pink: [30, 120, 480, 1920, 7680], brown: [60] };

const loops = new Map<Noise, Buffer>();

/** Twelve hours of noise as one WAV, since a track that repeats has a gap that would wake a sleeper. */
export function noiseStream(noise: Noise): Readable {
  const wav = loops.get(noise) ?? Buffer.from(wavOf(synthesise(noise), RATE));
  loops.set(noise, wav);
  const [header, loop] = [Buffer.from(wav.subarray(0, HEADER_BYTES)), wav.subarray(HEADER_BYTES)];
  header.writeUInt32LE(HEADER_BYTES - 8 + loop.length * LOOPS, 4);
  header.writeUInt32LE(loop.length * LOOPS, HEADER_BYTES - 4);
  return Readable.from([header, ...Array<Buffer>(LOOPS).fill(loop)], { objectMode: false });
}

function synthesise(noise: Noise): Int16Array {
  const white = Float32Array.from({ length: RATE * LOOP_SECONDS }, () => Math.random() - 0.5);
  const sum = new Float32Array(white.length);
  for (const corner of CORNERS[noise]) {
    const step = 1 - Math.exp((-2 * Math.PI * corner) / RATE);
    // The filter first runs over the loop's end, so that its start follows on from that with no click.
    for (let at = -RATE, level = 0; at < white.length; at++) {
      level += step * ((white.at(at) as number) - level);
      if (at >= 0) sum[at] = (sum[at] as number) + level / Math.sqrt(corner);
    }
  }
  const rms = Math.sqrt(sum.reduce((total, sample) => total + sample ** 2, 0) / sum.length);
  return Int16Array.from(sum, (sample) => (sample / rms) * LOUDNESS);
}

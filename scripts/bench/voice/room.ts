import { RATE } from '../../../src/audio/wav.ts';

/** Reflections within 0.3 s, together 6 dB under the direct sound. */
const [ECHOES, ECHO_SECONDS, ECHO_LEVEL] = [60, 0.3, 0.5];
const FRAME = 512;

export interface Reflection {
  /** In samples. */
  delay: number;
  gain: number;
}

/** Numbers from 0 to 1 that are the same in every run. */
export function seeded(seed: number): () => number {
  let state = seed * 7919 + 104_729;
  return () => {
    state = (state * 48_271) % 2_147_483_647;
    return state / 2_147_483_647;
  };
}

/** Root mean square of the part that sounds. */
export function levelOf(samples: Float32Array): number {
  const sounding = samples.filter((sample) => sample !== 0);
  return Math.sqrt(sounding.reduce((sum, sample) => sum + sample * sample, 0) / (sounding.length || 1));
}

/** Root mean square of the frames within 20 dB of the loudest, so that a recording's pauses do not count. */
export function speechLevelOf(samples: Float32Array): number {
  const levels = Float32Array.from({ length: samples.length / FRAME }, (_, index) =>
    levelOf(samples.subarray(index * FRAME, (index + 1) * FRAME)),
  );
  const loudest = Math.max(...levels);
  return levelOf(levels.filter((level) => level > loudest / 10));
}

export function reflections(random: () => number, count: number = ECHOES): Reflection[] {
  const echoes = Array.from({ length: count }, () => {
    const lateness = random();
    return { delay: Math.ceil(lateness * ECHO_SECONDS * RATE), gain: (random() - 0.5) * Math.exp(-6.9 * lateness) };
  });
  const scale = ECHO_LEVEL / Math.hypot(...echoes.map(({ gain }) => gain));
  return echoes.map(({ delay, gain }) => ({ delay, gain: scale * gain }));
}

export function reflected(dry: Float32Array, echoes: Reflection[]): Float32Array {
  const wet = dry.slice();
  for (const { delay, gain } of echoes) {
    for (let at = delay; at < dry.length; at++) wet[at] = (wet[at] ?? 0) + gain * (dry[at - delay] ?? 0);
  }
  return wet;
}

/** The sound as heard across a room, with a fan's noise this many decibels under it. */
export function inRoom(dry: Float32Array, decibels: number, seed: number): Float32Array {
  const random = seeded(seed);
  const wet = reflected(dry, reflections(random));
  let rumble = 0;
  const noise = dry.map(() => {
    const hiss = random() - 0.5;
    rumble = 0.9 * rumble + hiss;
    return rumble + hiss;
  });
  return mixed(wet, noise, (levelOf(dry) / levelOf(noise)) * 10 ** (-decibels / 20));
}

/** The speech with some stretch of a recorded noise this many decibels under it. */
export function withNoise(speech: Float32Array, noise: Float32Array, decibels: number, seed: number): Float32Array {
  const from = (seed * 772_337) % Math.max(1, noise.length - speech.length);
  const stretch = noise.subarray(from, from + speech.length);
  return mixed(speech, stretch, (speechLevelOf(speech) / levelOf(stretch)) * 10 ** (-decibels / 20));
}

/** `under` is repeated as needed. */
export function mixed(over: Float32Array, under: Float32Array, gain: number): Float32Array {
  return over.map((sample, at) => sample + gain * (under[at % under.length] ?? 0));
}

/** From the first frame within 26 dB of the loudest sample to the last. */
export function trimmed(samples: Float32Array): Float32Array {
  const peak = samples.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
  const isLoud = (sample: number): boolean => Math.abs(sample) > peak / 20;
  return samples.slice(Math.max(0, samples.findIndex(isLoud) - FRAME), samples.findLastIndex(isLoud) + FRAME);
}

export function silence(seconds: number): Float32Array {
  return new Float32Array(Math.round(seconds * RATE));
}

export function concatenated(parts: Float32Array[]): Float32Array {
  const bytes = parts.map((part) => new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  return new Float32Array(new Uint8Array(Buffer.concat(bytes)).buffer);
}

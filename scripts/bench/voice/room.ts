import { RATE } from '../../../src/audio/wav.ts';

/** Reflections within 0.3 s, together 6 dB under the direct sound. */
const [ECHOES, ECHO_SECONDS, ECHO_LEVEL] = [60, 0.3, 0.5];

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

/** The sound as heard across a room, with a fan's noise this many decibels under it. */
export function inRoom(dry: Float32Array, decibels: number, seed: number): Float32Array {
  const random = seeded(seed);
  const echoes = Array.from({ length: ECHOES }, () => {
    const lateness = random();
    return { delay: Math.ceil(lateness * ECHO_SECONDS * RATE), gain: (random() - 0.5) * Math.exp(-6.9 * lateness) };
  });
  const scale = ECHO_LEVEL / Math.hypot(...echoes.map(({ gain }) => gain));
  const wet = dry.slice();
  for (const { delay, gain } of echoes) {
    for (let at = delay; at < dry.length; at++) wet[at] = (wet[at] ?? 0) + scale * gain * (dry[at - delay] ?? 0);
  }
  let rumble = 0;
  const noise = dry.map(() => {
    const hiss = random() - 0.5;
    rumble = 0.9 * rumble + hiss;
    return rumble + hiss;
  });
  return mixed(wet, noise, (levelOf(dry) / levelOf(noise)) * 10 ** (-decibels / 20));
}

/** `under` is repeated as needed. */
export function mixed(over: Float32Array, under: Float32Array, gain: number): Float32Array {
  return over.map((sample, at) => sample + gain * (under[at % under.length] ?? 0));
}

export function silence(seconds: number): Float32Array {
  return new Float32Array(Math.round(seconds * RATE));
}

export function concatenated(parts: Float32Array[]): Float32Array {
  return new Float32Array(new Uint8Array(Buffer.concat(parts.map(({ buffer }) => new Uint8Array(buffer)))).buffer);
}

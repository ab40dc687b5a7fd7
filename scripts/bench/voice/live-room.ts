import { RATE, toFloats, toIntegers, toSamples } from '../../../src/audio/wav.ts';
import type { Rig } from '../rig.ts';
import { type Reflection, reflected, reflections, seeded } from './room.ts';

const REFLECTIONS = 300;
/** The microphone's own hiss, 70 dB under full scale. */
const HISS = 0.001;
/** A small loudspeaker flattens its peaks. At full scale this takes half off. */
const distorted = (sample: number): number => Math.tanh(2 * sample) / 2;

/** In real time, gives the rig's microphone its loudspeaker as heard across a room, and any voice in that room. */
export class LiveRoom {
  readonly #random = seeded(1);
  readonly #path: Reflection[] = [{ delay: 0, gain: 1 }, ...reflections(this.#random, REFLECTIONS)];
  readonly #played = new Float32Array(RATE);
  #at = 0;
  #voice: { rest: Float32Array; done(): void } | undefined;

  constructor(rig: Rig) {
    const microphone = rig.microphone();
    rig.listen('spk', (chunk) => microphone(toIntegers(this.#heard(toFloats(toSamples(chunk))))), 20);
  }

  /** Resolves when all of it is on its way to the microphone. */
  say(voice: Float32Array): Promise<void> {
    const wet = reflected(voice, reflections(this.#random));
    return new Promise((done) => {
      this.#voice = { rest: wet, done };
    });
  }

  #heard(samples: Float32Array): Float32Array {
    const [played, voice] = [this.#played, this.#voice];
    const heard = samples.map((sample, index) => {
      const at = this.#at++ + RATE;
      played[at % RATE] = distorted(sample);
      let sum = (voice?.rest[index] ?? 0) + HISS * (this.#random() - 0.5);
      for (const { delay, gain } of this.#path) sum += gain * (played[(at - delay) % RATE] ?? 0);
      return sum;
    });
    if (voice) voice.rest = voice.rest.subarray(samples.length);
    if (voice?.rest.length === 0) voice.done();
    return heard;
  }
}

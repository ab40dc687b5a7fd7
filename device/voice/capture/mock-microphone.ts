import { RATE } from '../../../src/audio/wav.ts';
import { FRAME_MS } from '../../../src/listening/ring-buffer.ts';
import type { Microphone, MicrophoneListener } from './microphone.ts';

/** A microphone with no sound card, for tests. In real time, it gives what it was fed, and otherwise silence. */
export class MockMicrophone implements Microphone {
  readonly #listener: MicrophoneListener;
  readonly #waiting: { rest: Buffer; done(): void }[] = [];
  #timer: NodeJS.Timeout | undefined;

  constructor(listener: MicrophoneListener) {
    this.#listener = listener;
  }

  start(): void {
    let until = performance.now();
    this.#timer ??= setInterval(() => {
      for (; until + FRAME_MS <= performance.now(); until += FRAME_MS) this.#listener.onAudio(this.#nextFrame());
    }, FRAME_MS);
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#timer = undefined;
    for (const { done } of this.#waiting.splice(0)) done();
  }

  /** Resolves when the last of these samples has been heard. */
  feed(samples: Buffer): Promise<void> {
    return new Promise((done) => this.#waiting.push({ rest: samples, done }));
  }

  #nextFrame(): Buffer {
    const frame = Buffer.alloc((2 * RATE * FRAME_MS) / 1000);
    const [sound] = this.#waiting;
    if (sound) sound.rest = sound.rest.subarray(sound.rest.copy(frame));
    if (sound?.rest.length === 0) this.#waiting.shift()?.done();
    return frame;
  }
}

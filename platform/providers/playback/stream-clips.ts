import type { PlayListener } from '../../../src/playback/player.ts';
import type { ClipPlayer } from '../../../src/speaker/speech.ts';
import { Decoder } from './decoder.ts';
import { type MixerInput, MONO } from './mixer.ts';

const PIECE_BYTES = 16_384;

/** Plays sentences and clips on the platform, into a mixer. */
export class StreamClips implements ClipPlayer {
  readonly #input: MixerInput;
  readonly #onVolume: (level: number) => void;
  #decoder: Decoder | undefined;

  constructor(input: MixerInput, onVolume: (level: number) => void) {
    this.#input = input;
    this.#onVolume = onVolume;
  }

  play(file: Buffer, listener: PlayListener): void {
    this.stop();
    const decoder = new Decoder({ file }, {}, MONO);
    this.#decoder = decoder;
    void this.#pump(decoder, listener)
      .catch(() => 'the decoder failed')
      .then((failure) => this.#decoder === decoder && listener.ended(failure));
  }

  stop(): void {
    this.#decoder?.kill();
    this.#decoder = undefined;
    this.#input.clear();
  }

  setVolume(level: number): void {
    this.#input.level = level;
    this.#onVolume(level);
  }

  async close(): Promise<void> {
    this.stop();
  }

  /** Resolves once all of the clip has been mixed, or with the cause of its failure. */
  async #pump(decoder: Decoder, listener: PlayListener): Promise<string | undefined> {
    let hasStarted = false;
    for await (const piece of decoder.samples(PIECE_BYTES)) {
      if (this.#decoder !== decoder) return undefined;
      if (!hasStarted) listener.started();
      hasStarted = true;
      await new Promise<void>((resolve) => this.#input.write(piece, resolve));
    }
    await new Promise<void>((resolve) => this.#input.write(Buffer.alloc(0), resolve, 0));
    return decoder.exited;
  }
}

import { toSamples } from '../../../src/audio/wav.ts';
import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { SoundServer } from '../../audio/sound-server.ts';
import { EchoCanceller } from './canceller.ts';
import { type EchoFilter, openSpeex } from './speex.ts';

/** The stage between the microphone and the speech detector. While echo cannot be cancelled, audio passes as it is. */
export class Echo {
  /** Why echo is not being cancelled, if that is known. */
  fault: string | undefined;
  readonly #server: SoundServer;
  readonly #log: Logger;
  readonly #onAudio: (chunk: Buffer) => void;
  readonly #heard = new SampleReader();
  readonly #logged = new Set<string>();
  #filter: Promise<EchoFilter> | undefined;
  #canceller: EchoCanceller | undefined;
  #isWanted = false;

  constructor(server: SoundServer, log: Logger, onAudio: (chunk: Buffer) => void) {
    this.#server = server;
    this.#log = log;
    this.#onAudio = onAudio;
  }

  get isCancelling(): boolean {
    return this.#canceller !== undefined;
  }

  /** Call it when the microphone begins to send. */
  start(): void {
    this.#isWanted = true;
    this.#filter ??= openSpeex();
    this.#filter
      .then((filter) => this.#isWanted && this.#listen(filter))
      .catch((error) => this.#fail(messageOf(error)));
  }

  /** Forgets all the audio that it holds. */
  async stop(): Promise<void> {
    this.#isWanted = false;
    this.#canceller = undefined;
    this.#heard.reset();
    await this.#server.stopListening();
  }

  write(chunk: Buffer): void {
    const samples = this.#heard.read(chunk);
    this.#pass(this.#canceller?.heard(samples) ?? [samples]);
  }

  #listen(filter: EchoFilter): void {
    const played = new SampleReader();
    this.#server.listen({
      onAudio: (chunk) => {
        this.fault = undefined;
        this.#canceller ??= new EchoCanceller(filter);
        this.#pass(this.#canceller.played(played.read(chunk)));
      },
      onFailure: (cause) => {
        played.reset();
        this.#fail(cause);
      },
    });
  }

  #pass(blocks: Int16Array[]): void {
    if (blocks.length > 0) this.#onAudio(Buffer.concat(blocks.map(({ buffer }) => new Uint8Array(buffer))));
  }

  #fail(cause: string): void {
    this.#canceller = undefined;
    this.fault = cause;
    if (!this.#logged.has(cause)) this.#log.warn(`Echo is not cancelled, so loud music may drown you out: ${cause}.`);
    this.#logged.add(cause);
  }
}

/** A pipe may cut a sample in two. */
class SampleReader {
  #rest: Buffer = Buffer.alloc(0);

  read(chunk: Buffer): Int16Array {
    const bytes = Buffer.concat([this.#rest, chunk]);
    const whole = bytes.length & ~1;
    this.#rest = bytes.subarray(whole);
    return toSamples(bytes.subarray(0, whole));
  }

  reset(): void {
    this.#rest = Buffer.alloc(0);
  }
}

import { toSamples } from '../../../src/audio/wav.ts';
import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { SoundServer } from '../../audio/sound-server.ts';
import { EchoCanceller } from './canceller.ts';
import { type EchoFilter, openSpeex } from './speex.ts';

/** What is played is followed for this long after the last sound, so that a conversation keeps its alignment. */
const LINGER_MS = 8000;

export interface EchoOptions {
  server: SoundServer;
  log: Logger;
  isSounding(): boolean;
  onAudio(chunk: Buffer): void;
}

/** The stage between the microphone and the speech detector. While there is no echo to cancel, audio passes as it is. */
export class Echo {
  /** Why echo cannot be cancelled, if that is known. */
  fault: string | undefined;
  readonly #options: EchoOptions;
  readonly #heard = new SampleReader();
  readonly #played = new SampleReader();
  readonly #logged = new Set<string>();
  #hasStarted = false;
  #filter: EchoFilter | undefined;
  #canceller: EchoCanceller | undefined;
  /** Undefined while what is played is not being followed. */
  #soundedAt: number | undefined;

  constructor(options: EchoOptions) {
    this.#options = options;
  }

  get isCancelling(): boolean {
    return this.#canceller !== undefined;
  }

  /** Takes the microphone's audio. */
  write(chunk: Buffer): void {
    if (!this.#hasStarted) this.#start();
    if (this.#filter && this.#options.isSounding()) {
      if (this.#soundedAt === undefined) this.#options.server.startMonitor();
      this.#soundedAt = performance.now();
    } else if (this.#soundedAt !== undefined && performance.now() - this.#soundedAt > LINGER_MS) {
      this.#pass(this.#canceller?.rest() ?? []);
      void this.#stopFollowing();
    }
    const samples = this.#heard.read(chunk);
    this.#pass(this.#canceller?.heard(samples) ?? [samples]);
  }

  /** Forgets all the audio that it holds. Call it when the microphone stops. */
  reset(): Promise<void> {
    this.#heard.reset();
    return this.#stopFollowing();
  }

  #start(): void {
    this.#hasStarted = true;
    try {
      const filter = openSpeex();
      this.#filter = filter;
      this.#options.server.start({
        onAudio: (chunk) => {
          this.fault = undefined;
          this.#canceller ??= new EchoCanceller(filter);
          this.#pass(this.#canceller.played(this.#played.read(chunk)));
        },
        onFailure: (cause) => this.#fail(cause),
      });
    } catch (error) {
      this.#fail(messageOf(error));
    }
  }

  #stopFollowing(): Promise<void> {
    this.#soundedAt = undefined;
    this.#canceller = undefined;
    this.#played.reset();
    return this.#options.server.stopMonitor();
  }

  #pass(blocks: Int16Array[]): void {
    if (blocks.length > 0) this.#options.onAudio(Buffer.concat(blocks.map(({ buffer }) => new Uint8Array(buffer))));
  }

  #fail(cause: string): void {
    this.#pass(this.#canceller?.rest() ?? []);
    this.#canceller = undefined;
    this.#played.reset();
    this.fault = cause;
    if (!this.#logged.has(cause))
      this.#options.log.warn(`Echo is not cancelled, so loud music may drown you out: ${cause}.`);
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

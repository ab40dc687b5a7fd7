import type { TrackOptions } from '../../../src/linx/funcs.ts';
import {
  NO_SOUND,
  NOT_AUDIO,
  type Player,
  type PlayListener,
  type SeekMode,
  START_MS,
} from '../../../src/playback/player.ts';
import { argumentsFor, Decoder, type Input, type PcmFormat, STEREO } from './decoder.ts';
import type { StreamGate } from './stream-gate.ts';

const PIECE_BYTES = 8192;

export interface StreamPlayerOptions {
  /** It takes samples no faster than they sound. */
  sink: { write(samples: Buffer, done: (error?: unknown) => void): unknown };
  /** By default, stereo at 48 kHz. */
  format?: PcmFormat;
  /** Without this, each listener has a volume of its own. */
  onVolume?(level: number): void;
  /** How long a sample takes from the sink to the ear. */
  delaySeconds: number;
  gate: StreamGate;
  /** Where a URL of the platform's own is reached from this machine. Undefined for any other URL. */
  ownUrl(url: string): string | undefined;
}

interface Track {
  url: string;
  options: TrackOptions;
  listener: PlayListener;
  hasStarted: boolean;
  /** Seconds into the track: where the decoder began, and how far it has been passed on. */
  from: number;
  to: number;
  /** There is none during a pause. */
  decoder?: Decoder;
  deadline?: NodeJS.Timeout;
}

/** Plays on the platform, into a stream of samples. A pause, a seek or a new speed starts a new decoder. */
export class StreamPlayer implements Player {
  readonly #options: StreamPlayerOptions;
  readonly #format: PcmFormat;
  #track: Track | undefined;
  #isPaused = false;
  /** The next track's decoder, which starts while the last samples of this one wait, so that there is no gap. */
  #early: { key: string; decoder: Decoder } | undefined;

  constructor(options: StreamPlayerOptions) {
    this.#options = options;
    this.#format = options.format ?? STEREO;
  }

  play(url: string, listener: PlayListener, options: TrackOptions = {}): void {
    const from = options.resume_at ?? 0;
    this.#halt();
    this.#isPaused = false;
    this.#track = { url, options: { ...options }, listener, hasStarted: false, from, to: from };
    this.#decodeFrom(from);
  }

  stop(): void {
    this.#halt();
    this.#track = undefined;
    this.#dropEarly();
  }

  setPaused(paused: boolean): void {
    if (paused === this.#isPaused) return;
    this.#isPaused = paused;
    this.#decodeFrom(this.#heard());
  }

  seek(seconds: number, mode: SeekMode): void {
    if (!this.#track?.options.live)
      this.#decodeFrom(Math.max(0, mode === 'absolute' ? seconds : this.#heard() + seconds));
  }

  setSpeed(speed: number): void {
    if (!this.#track || speed === (this.#track.options.speed ?? 1)) return;
    this.#track.options.speed = speed;
    this.#decodeFrom(this.#track.to);
  }

  setVolume(level: number): void {
    this.#options.onVolume?.(level);
  }

  async close(): Promise<void> {
    this.stop();
  }

  #heard(): number {
    const { from = 0, to = 0, options: { speed = 1 } = {} } = this.#track ?? {};
    return Math.max(from, to - this.#options.delaySeconds * speed);
  }

  #inputOf(url: string): Input {
    const { ownUrl, gate } = this.#options;
    const own = ownUrl(url);
    return own ? { url: own } : { url: gate.urlFor(url), proxyUrl: gate.proxyUrl };
  }

  #decodeFrom(seconds: number): void {
    const track = this.#track;
    this.#halt();
    if (!track) return;
    track.from = track.to = track.options.live ? 0 : seconds;
    if (this.#isPaused) return;
    const [input, options] = [this.#inputOf(track.url), { ...track.options, resume_at: track.from }];
    const early =
      this.#early?.key === String(argumentsFor(input, options, this.#format)) ? this.#early.decoder : undefined;
    if (early) this.#early = undefined;
    this.#dropEarly();
    this.#options.gate.failure = undefined;
    const decoder = early ?? new Decoder(input, options, this.#format);
    track.decoder = decoder;
    track.deadline = setTimeout(() => this.#end(track, NO_SOUND), START_MS);
    void decoder.exited.then((failure) => !failure && track.decoder === decoder && this.#startEarly(track));
    void this.#pump(track, decoder).catch(() => track.decoder === decoder && this.#end(track, 'the decoder failed'));
  }

  async #pump(track: Track, decoder: Decoder): Promise<void> {
    const { listener, options } = track;
    const { start_at = 0, end_at, speed = 1 } = options;
    for await (const piece of decoder.samples(PIECE_BYTES)) {
      if (track.decoder !== decoder) return;
      clearTimeout(track.deadline);
      if (!decoder.onSong) {
        decoder.onSong = (song) => track.decoder === decoder && listener.titled?.(song);
        if (!track.hasStarted) listener.started();
        track.hasStarted = true;
        if (decoder.song) decoder.onSong(decoder.song);
      }
      const [before, end] = [track.to, end_at ?? decoder.length];
      track.to += (speed * piece.length) / (2 * this.#format.channels * this.#format.rate);
      if (Math.floor(track.to) > Math.floor(before)) listener.progressed?.(this.#heard(), end && end - start_at);
      await new Promise((resolve) => this.#options.sink.write(piece, resolve));
    }
    const failure = await decoder.exited;
    if (track.decoder !== decoder) return;
    // With no samples from its very start it is no audio. From further on, it was already over.
    const cause = failure ?? (track.hasStarted || track.from > 0 ? undefined : NOT_AUDIO);
    this.#end(track, cause && (this.#options.gate.failure ?? cause));
  }

  #startEarly({ listener, options: { live } }: Track): void {
    const next = live ? undefined : listener.upcoming?.();
    if (!next) return;
    const input = this.#inputOf(next.url);
    this.#early = {
      key: String(argumentsFor(input, next.options, this.#format)),
      decoder: new Decoder(input, next.options, this.#format),
    };
  }

  #end(track: Track, failure?: string): void {
    this.#halt();
    this.#track = undefined;
    track.listener.ended(failure);
    this.#dropEarly();
  }

  #halt(): void {
    clearTimeout(this.#track?.deadline);
    this.#track?.decoder?.kill();
    if (this.#track) this.#track.decoder = undefined;
  }

  #dropEarly(): void {
    this.#early?.decoder.kill();
    this.#early = undefined;
  }
}

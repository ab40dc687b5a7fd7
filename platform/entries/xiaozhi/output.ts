import type { JsonObject } from '../../../src/base/json.ts';
import type { AudioStream } from '../../providers/board-audio/board-audio.ts';
import { type Mixer, MONO } from '../../providers/playback/mixer.ts';
import type { Hello } from './messages.ts';
import type { BoardSocket } from './socket.ts';

const FRAME_MS = { opus: 60, pcm: 20 };
/**
 * How far the sound is sent ahead. The firmware holds 2,400 ms and drops what is more, but it plays all that it holds
 * before it stops or listens.
 */
const LEAD_MS = 480;
/** `tts start` takes effect a moment later, and then empties the board's queue. */
const START_MS = 150;
/** Some clients drop what they have not played at `tts stop`. */
const TAIL_MS = 120;

/**
 * `sound`: keep the board speaking, even through a silence. `finish`: send what is left, and then stop. `hold`: stop,
 * and leave the rest in the mixer.
 */
export type Wanted = 'sound' | 'finish' | 'hold';

/** Sends a board its sound, at the speed at which it plays, between `tts start` and `tts stop`. */
export class Output {
  /** For our hello. */
  readonly audioParams: JsonObject;
  readonly #socket: BoardSocket;
  readonly #mixer: Mixer;
  readonly #audio: AudioStream;
  readonly #frameMs: number;
  readonly #leadMs: number;
  #wanted: Wanted = 'finish';
  /** Stands for the present stretch of speaking. */
  #stretch: object | undefined;
  /** Something has changed since the loop last looked. */
  #hasNews = false;
  #endRest: (() => void) | undefined;

  constructor(
    socket: BoardSocket,
    mixer: Mixer,
    audio: AudioStream,
    { format, play_buffer_duration }: Hello['audio_params'],
  ) {
    this.#socket = socket;
    this.#mixer = mixer;
    this.#audio = audio;
    this.#frameMs = FRAME_MS[format];
    this.#leadMs = Math.max(this.#frameMs, Math.min(LEAD_MS, (play_buffer_duration ?? Infinity) - 2 * this.#frameMs));
    this.audioParams = { format, sample_rate: MONO.rate, channels: 1, frame_duration: this.#frameMs };
    mixer.onSamples = () => this.#wake();
  }

  get isSpeaking(): boolean {
    return this.#stretch !== undefined;
  }

  want(wanted: Wanted): void {
    if (wanted !== this.#wanted) this.#wake();
    this.#wanted = wanted;
    if (wanted !== 'sound' || this.#stretch) return;
    this.#stretch = {};
    this.#socket.send({ type: 'tts', state: 'start' });
    this.#send(this.#stretch).catch((error) => this.#socket.fail(error));
  }

  /** Stops at once. The firmware waits for this after its `abort`, whether or not we were speaking. */
  cut(): void {
    this.#stop({ is_aborted: true });
  }

  async #send(stretch: object): Promise<void> {
    const opensAt = performance.now() + START_MS;
    /** When the board will have played all that it was sent. */
    let playedAt = opensAt;
    while (this.#stretch === stretch) {
      const now = performance.now();
      this.#hasNews = false;
      const earlyMs = Math.max(opensAt, playedAt + this.#frameMs - this.#leadMs) - now;
      // A board plays its first packet at once, so it gets its whole lead with that.
      const packets = earlyMs > 0 ? [] : await this.#encode(this.#leadMs - Math.max(0, playedAt - now), stretch);
      if (this.#stretch !== stretch) return;
      for (const packet of packets) this.#socket.sendFrame(packet);
      if (packets.length > 0) playedAt = Math.max(playedAt, performance.now()) + packets.length * this.#frameMs;
      else if (earlyMs > 0) await this.#rest(earlyMs);
      else if (this.#wanted === 'sound') await this.#rest();
      else if (performance.now() < playedAt + TAIL_MS) await this.#rest(playedAt + TAIL_MS - performance.now());
      else this.#stop();
    }
  }

  /** The packets for as much of this time as there is sound for. */
  async #encode(ms: number, stretch: object): Promise<Uint8Array[]> {
    const packets: Uint8Array[] = [];
    while (
      packets.length < Math.max(1, Math.floor(ms / this.#frameMs)) &&
      this.#stretch === stretch &&
      this.#wanted !== 'hold'
    ) {
      const frame = this.#mixer.take((MONO.rate * this.#frameMs) / 1000);
      if (!frame) break;
      packets.push(await this.#audio.encode(frame));
    }
    return packets;
  }

  /** Waits until there may be something new to do, or for this long. */
  #rest(ms?: number): Promise<void> {
    if (this.#hasNews) return Promise.resolve();
    return new Promise((resolve) => {
      const timer = ms === undefined ? undefined : setTimeout(resolve, Math.ceil(ms));
      this.#endRest = () => resolve(clearTimeout(timer));
    });
  }

  #wake(): void {
    this.#hasNews = true;
    this.#endRest?.();
  }

  #stop(more?: JsonObject): void {
    this.#stretch = undefined;
    this.#wake();
    this.#socket.send({ type: 'tts', state: 'stop', ...more });
  }
}

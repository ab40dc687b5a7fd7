import type { TrackOptions } from '../../../../../src/linx/funcs.ts';
import { NOT_AUDIO, type Player, type PlayListener, type SeekMode } from '../../../../../src/playback/player.ts';

/** Plays by an `<audio>` element. */
export class AudioPlayer implements Player {
  readonly #audio = new Audio();
  #listener: PlayListener | undefined;
  #hasStarted = false;
  /** The track's stretch of its file, in seconds. */
  #from = 0;
  #to = Number.POSITIVE_INFINITY;

  constructor() {
    const audio = this.#audio;
    audio.addEventListener('playing', () => {
      if (!this.#hasStarted) this.#listener?.started();
      this.#hasStarted = true;
    });
    audio.addEventListener('timeupdate', () => {
      if (audio.currentTime >= this.#to) this.#end();
      else if (this.#hasStarted) this.#listener?.progressed?.(audio.currentTime - this.#from, undefined);
    });
    audio.addEventListener('ended', () => this.#end());
    audio.addEventListener('error', () => this.#end(NOT_AUDIO));
  }

  play(
    url: string,
    listener: PlayListener,
    { start_at = 0, end_at, resume_at = 0, speed = 1 }: TrackOptions = {},
  ): void {
    [this.#listener, this.#hasStarted] = [listener, false];
    [this.#from, this.#to] = [start_at, end_at ?? Number.POSITIVE_INFINITY];
    Object.assign(this.#audio, { src: url, currentTime: start_at + resume_at, playbackRate: speed });
    this.setPaused(false);
  }

  stop(): void {
    this.#listener = undefined;
    this.#audio.removeAttribute('src');
    this.#audio.load();
  }

  setPaused(paused: boolean): void {
    // The "error" listener reports a failure.
    if (paused) this.#audio.pause();
    else this.#audio.play().catch(() => {});
  }

  seek(seconds: number, mode: SeekMode): void {
    this.#audio.currentTime = Math.max(
      this.#from,
      seconds + (mode === 'absolute' ? this.#from : this.#audio.currentTime),
    );
  }

  setSpeed(speed: number): void {
    this.#audio.playbackRate = speed;
  }

  setVolume(level: number): void {
    this.#audio.volume = (level / 100) ** 2;
  }

  async close(): Promise<void> {
    this.stop();
  }

  #end(failure?: string): void {
    const listener = this.#listener;
    this.stop();
    listener?.ended(failure);
  }
}

import { messageOf } from '../../src/base/errors.ts';
import { withLoginInHeader } from '../../src/base/login.ts';
import type { TrackOptions } from '../../src/linx/funcs.ts';
import {
  NO_SOUND,
  NOT_AUDIO,
  type Player,
  type PlayListener,
  PROGRESS_MS,
  type SeekMode,
  START_MS,
} from '../../src/playback/player.ts';

interface Track {
  listener: PlayListener;
  request: AbortController;
  speed: number;
  /** Undefined until the audio has arrived. */
  leftMs?: number;
  runningSince?: number;
  timer?: NodeJS.Timeout;
}

/** A player with no sound, for tests. It really requests each URL, then lets a set time pass. */
export class MockPlayer implements Player {
  readonly #trackMs: number;
  readonly #startMs: number;
  #track: Track | undefined;
  #paused = false;

  constructor(trackSeconds: number, startMs: number = START_MS) {
    this.#trackMs = trackSeconds * 1000;
    this.#startMs = startMs;
  }

  play(url: string, listener: PlayListener, { resume_at = 0, speed = 1 }: TrackOptions = {}): void {
    this.stop();
    const track: Track = { listener, request: new AbortController(), speed };
    this.#track = track;
    this.#paused = false;
    track.timer = setTimeout(() => this.#end(track, NO_SOUND), this.#startMs);
    firstBytes(url, track.request.signal).then(
      () => this.#begin(track, resume_at),
      (error) => this.#end(track, messageOf(error.cause ?? error)),
    );
  }

  stop(): void {
    clearTimeout(this.#track?.timer);
    this.#track?.request.abort();
    this.#track = undefined;
  }

  setPaused(paused: boolean): void {
    this.#paused = paused;
    if (this.#track) this.#setClock(this.#track);
  }

  seek(seconds: number, mode: SeekMode): void {
    const track = this.#track;
    if (track?.leftMs === undefined) return;
    this.#setClock(track);
    track.leftMs = Math.min(this.#trackMs, (mode === 'relative' ? track.leftMs : this.#trackMs) - seconds * 1000);
    this.#setClock(track);
  }

  setSpeed(speed: number): void {
    const track = this.#track;
    if (!track) return;
    this.#setClock(track);
    track.speed = speed;
    this.#setClock(track);
  }

  setVolume(): void {
    // There is no sound to scale.
  }

  async close(): Promise<void> {
    this.stop();
  }

  #begin(track: Track, seconds: number): void {
    if (this.#track !== track) return;
    track.request.abort();
    track.leftMs = this.#trackMs - seconds * 1000;
    this.#setClock(track);
    track.listener.started();
  }

  #setClock(track: Track): void {
    if (track.leftMs === undefined) return;
    const now = performance.now();
    clearTimeout(track.timer);
    track.leftMs -= (now - (track.runningSince ?? now)) * track.speed;
    track.runningSince = this.#paused ? undefined : now;
    track.listener.progressed?.((this.#trackMs - Math.max(0, track.leftMs)) / 1000, this.#trackMs / 1000);
    if (this.#paused) return;
    const waitMs = Math.max(0, track.leftMs / track.speed);
    const tick = (): void => (waitMs > PROGRESS_MS ? this.#setClock(track) : this.#end(track));
    track.timer = setTimeout(tick, Math.min(waitMs, PROGRESS_MS));
  }

  #end(track: Track, failure?: string): void {
    if (this.#track !== track) return;
    this.stop();
    track.listener.ended(failure);
  }
}

/** Throws unless the URL begins to give something that could be audio. */
async function firstBytes(written: string, signal: AbortSignal): Promise<void> {
  const { url, headers } = withLoginInHeader(written);
  const response = await fetch(url, { signal, headers });
  if (!response.ok) throw new Error(`HTTP error ${response.status} ${response.statusText}`.trim());
  const first = await response.body?.getReader().read();
  const head = new TextDecoder().decode(first?.value?.subarray(0, 64));
  const isPage = /^\s*(<(!doctype|html|head|body)|\{\s*")/i.test(head);
  if (!first?.value || isPage) throw new Error(NOT_AUDIO);
}

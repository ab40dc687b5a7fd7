import { messageOf } from '../../src/base/errors.ts';
import {
  NO_SOUND,
  NOT_AUDIO,
  type Player,
  type PlayListener,
  type SeekMode,
  START_MS,
} from '../../src/playback/player.ts';

interface Track {
  listener: PlayListener;
  request: AbortController;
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

  play(url: string, listener: PlayListener): void {
    this.stop();
    const track: Track = { listener, request: new AbortController() };
    this.#track = track;
    this.#paused = false;
    track.timer = setTimeout(() => this.#end(track, NO_SOUND), this.#startMs);
    firstBytes(url, track.request.signal).then(
      () => this.#begin(track),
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

  setVolume(): void {
    // There is no sound to scale.
  }

  async close(): Promise<void> {
    this.stop();
  }

  #begin(track: Track): void {
    if (this.#track !== track) return;
    track.request.abort();
    track.leftMs = this.#trackMs;
    this.#setClock(track);
    track.listener.started();
  }

  #setClock(track: Track): void {
    if (track.leftMs === undefined) return;
    const now = performance.now();
    clearTimeout(track.timer);
    track.leftMs -= now - (track.runningSince ?? now);
    track.runningSince = this.#paused ? undefined : now;
    if (!this.#paused) track.timer = setTimeout(() => this.#end(track), Math.max(0, track.leftMs));
  }

  #end(track: Track, failure?: string): void {
    if (this.#track !== track) return;
    this.stop();
    track.listener.ended(failure);
  }
}

/** Throws unless the URL begins to give something that could be audio. */
async function firstBytes(written: string, signal: AbortSignal): Promise<void> {
  // mpv logs in with a URL's user and password, which fetch refuses to take there.
  const url = new URL(written);
  const login = decodeURIComponent(`${url.username}:${url.password}`);
  const headers = login === ':' ? undefined : { Authorization: `Basic ${Buffer.from(login).toString('base64')}` };
  url.username = url.password = '';

  const response = await fetch(url, { signal, headers });
  if (!response.ok) throw new Error(`HTTP error ${response.status} ${response.statusText}`.trim());
  const first = await response.body?.getReader().read();
  const head = new TextDecoder().decode(first?.value?.subarray(0, 64));
  const isPage = /^\s*(<(!doctype|html|head|body)|\{\s*")/i.test(head);
  if (!first?.value || isPage) throw new Error(NOT_AUDIO);
}

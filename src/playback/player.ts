import type { TrackOptions } from '../linx/funcs.ts';

export interface PlayListener {
  /** Sound has begun. A URL that fails to open never gets here. */
  started(): void;
  /** The audio ran out or, with a cause, failed. */
  ended(failure?: string): void;
  /** Called about once a second, with the seconds into the track, and its length if that is known. */
  progressed?(seconds: number, length: number | undefined): void;
  /** A station has named its song. */
  titled?(song: string): void;
  /** What would be played next, for a player that opens it early so as to leave no gap. */
  upcoming?(): { url: string; options: TrackOptions } | undefined;
}

export type SeekMode = 'relative' | 'absolute';

/**
 * Plays one http(s) URL at a time. Its methods return at once and never throw, so that nothing can hold up a stop.
 * A listener hears nothing more once its track was stopped or replaced.
 */
export interface Player {
  play(url: string, listener: PlayListener, options?: TrackOptions): void;
  stop(): void;
  /** Lasts until the next `play`. */
  setPaused(paused: boolean): void;
  /** Moves by or to so many seconds, in a track that has started. Past its end, the track ends. */
  seek(seconds: number, mode: SeekMode): void;
  /** Lasts until the next `play`. */
  setSpeed(speed: number): void;
  /** From 0 to 100. */
  setVolume(level: number): void;
  /** Resolves if the player still works. */
  checkHealth?(): Promise<void>;
  close(): Promise<void>;
}

/** A URL that gives no sound within this time has failed. */
export const START_MS = 20_000;
export const PROGRESS_MS = 1000;
export const NO_SOUND = 'no audio arrived in time';
export const NOT_AUDIO = 'the URL gives no audio (unrecognized file format)';

/** The URL as it is requested: spaces and Chinese are encoded, and what was already encoded is left alone. */
export function wireUrl(written: string): string {
  const url = new URL(written);
  url.pathname = url.pathname.replace(/%(?![0-9a-f]{2})/gi, '%25');
  return url.href;
}

import { hash } from 'node:crypto';
import { z } from 'zod';

/** A track's `position` is its disc times this, plus its number. */
export const PER_DISC = 10_000;

export interface Track {
  id: string;
  /** Under the music folder, with `/` between its parts. */
  path: string;
  title: string;
  /** As it is credited. */
  artist: string;
  album: string;
  genre: string;
  position: number;
  /** Each of them, if there are several. */
  artists?: string[];
  albumArtist?: string;
  year?: number;
  /** ReplayGain in dB, already lowered so that the peak does not clip. */
  trackGain?: number;
  albumGain?: number;
  /** For a cue sheet's track: its stretch of the file, in seconds. */
  start?: number;
  end?: number;
  /** It is a book or a programme, in which a listener's place is kept. */
  isSpoken?: boolean;
}

/** A track's id is that of its path, so playlists survive new tags and a music folder that moves. */
export function idOf(text: string): string {
  return hash('sha256', text).slice(0, 20);
}

export function discOf({ position }: Track): number {
  return Math.floor(position / PER_DISC);
}

/** What a tool tells of a track. */
export const trackSummary = z.object({ id: z.string(), title: z.string(), artist: z.string(), album: z.string() });
export type TrackSummary = z.output<typeof trackSummary>;

export function summaryOf({ id, title, artist, album }: Track): TrackSummary {
  return { id, title, artist, album };
}

import { z } from 'zod';
import type { Album } from './albums.ts';
import type { SearchIndex } from './search.ts';
import { discOf, PER_DISC, summaryOf, type Track, trackSummary } from './track.ts';

export const albumView = z.object({
  id: z.string(),
  name: z.string(),
  artist: z.string().describe('The album artist'),
  year: z.int().nullable(),
  discs: z.int(),
  tracks: z.int(),
  cover_url: z.string().describe('It answers 204 if there is no cover'),
});
export type AlbumView = z.output<typeof albumView>;

export const trackView = trackSummary.extend({
  artists: z.array(z.string()),
  album_id: z.string().nullable(),
  album_artist: z.string(),
  disc: z.int(),
  number: z.int().nullable(),
});
export type TrackView = z.output<typeof trackView>;

export const trackFilter = z.object({
  q: z.string().trim().max(200).optional().describe('Words to search for, as a speaker would, or their starts'),
  artist: z.string().max(1000).optional().describe("Exactly: the track's, one of several, or its album's"),
  album: z.string().max(1000).optional().describe('Exactly'),
  album_id: z.string().max(64).optional(),
});
export type TrackFilter = z.output<typeof trackFilter>;

/** The matching tracks: best first for a search, and otherwise in the order of folders and albums. */
export function tracksIn(index: SearchIndex, { q, artist, album, album_id }: TrackFilter): readonly Track[] {
  const isBy = (track: Track, name: string): boolean =>
    track.artist === name ||
    track.artists?.includes(name) ||
    (track.album !== '' && index.albumOf(track)?.artist === name);
  return index.remembered(JSON.stringify([q, artist, album, album_id]), () => {
    const inOrder = index.inOrder();
    const all = q
      ? [
          ...new Set(
            ([] as Track[]).concat(
              ...[...index.search({ query: q })].map(({ tracks }) => tracks),
              index.startingWith(q),
            ),
          ),
        ]
      : inOrder;
    return all.filter(
      (track) =>
        track.album === (album ?? track.album) &&
        (album_id === undefined || index.albumOf(track)?.id === album_id) &&
        (artist === undefined || isBy(track, artist)),
    );
  });
}

export function albumsIn(index: SearchIndex): readonly Album[] {
  return index.remembered('albums', () =>
    [...new Set(index.inOrder().flatMap((track) => index.albumOf(track) ?? []))].filter(({ name }) => name),
  );
}

export function viewOfAlbum({ id, name, artist, tracks }: Album, cover_url: string): AlbumView {
  const year = tracks.find((track) => Number.isSafeInteger(track.year))?.year ?? null;
  return { id, name, artist, year, discs: new Set(tracks.map(discOf)).size, tracks: tracks.length, cover_url };
}

export function viewOfTrack(track: Track, index: SearchIndex): TrackView {
  const album = track.album ? index.albumOf(track) : undefined;
  return {
    ...summaryOf(track),
    artists: track.artists ?? [track.artist].filter(Boolean),
    album_id: album?.id ?? null,
    album_artist: album?.artist ?? '',
    disc: discOf(track),
    number: track.position % PER_DISC || null,
  };
}

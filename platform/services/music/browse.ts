import { z } from 'zod';
import type { SearchIndex } from './search.ts';
import type { Track } from './track.ts';

export const album = z.object({ name: z.string(), artist: z.string(), tracks: z.int() });
export type Album = z.output<typeof album>;

export const trackFilter = z.object({
  q: z.string().trim().max(200).optional().describe('Words to search for, as a speaker would'),
  artist: z.string().max(1000).optional().describe('Exactly'),
  album: z.string().max(1000).optional().describe('Exactly'),
});
export type TrackFilter = z.output<typeof trackFilter>;

/** The matching tracks: best first for a search, and otherwise in the order of folders and albums. */
export function tracksIn(index: SearchIndex, { q, artist, album }: TrackFilter): readonly Track[] {
  return index.remembered(JSON.stringify([q, artist, album]), () => {
    const inOrder = index.inOrder();
    const all = q
      ? [...new Set(([] as Track[]).concat(...[...index.search({ query: q })].map(({ tracks }) => tracks)))]
      : inOrder;
    return all.filter((track) => track.artist === (artist ?? track.artist) && track.album === (album ?? track.album));
  });
}

export function albumsIn(index: SearchIndex): readonly Album[] {
  return index.remembered('albums', () => {
    const albums = new Map<string, Album>();
    for (const { album: name, artist } of index.inOrder().filter((track) => track.album)) {
      const key = JSON.stringify([name, artist]);
      albums.set(key, { name, artist, tracks: (albums.get(key)?.tracks ?? 0) + 1 });
    }
    return [...albums.values()];
  });
}

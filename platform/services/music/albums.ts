import { foldersOf } from './discs.ts';
import { idOf, PER_DISC, type Track } from './track.ts';

export const VARIOUS_ARTISTS = 'Various Artists';

/** With no name, it is the tracks of one folder that are on no album. */
export interface Album {
  id: string;
  name: string;
  artist: string;
  /** By disc and number. */
  tracks: Track[];
}

/** Tells apart the albums among tracks whose albums have one name, which is `key`. Their tracks are not yet sorted. */
export function albumsAmong(tracks: Track[], key: string): Album[] {
  const albumOf = (some: Track[], artist: string, folder: string = ''): Album => ({
    id: idOf([key, artist.toLowerCase(), folder].join('\n')),
    name: some[0]?.album ?? '',
    artist,
    tracks: some,
  });
  if (!tracks[0]?.album) return [albumOf(tracks, '')];
  // A compilation may be spread over its artists' folders.
  const isSpread = isNumberedThrough(tracks) && groupBy(tracks, mainArtist).size > 2;
  const ofAll = isSpread ? sharedArtist(tracks, '') : undefined;
  const owned = [...groupBy(tracks, folderOf)].flatMap(([folder, inFolder]) => {
    const shared = ofAll ?? sharedArtist(inFolder, folder);
    return inFolder.map((track) => ({ track, folder, artist: track.albumArtist ?? shared ?? mainArtist(track) }));
  });
  return [...groupBy(owned, ({ artist }) => artist.toLowerCase()).values()].flatMap((all) => {
    const artist = all[0]?.artist ?? '';
    const tracksOf = (some: typeof all): Track[] => some.map(({ track }) => track);
    const byFolder = groupBy(all, ({ folder }) => folder);
    // Two releases, or two copies, have the same numbers.
    if (byFolder.size === 1 || !haveSameNumbers(tracksOf(all))) return [albumOf(tracksOf(all), artist)];
    return [...byFolder].map(([folder, some]) => albumOf(tracksOf(some), artist, folder));
  });
}

/** The album artist of tracks that name none, if they look like one album. */
function sharedArtist(tracks: Track[], folder: string): string | undefined {
  if (haveSameNumbers(tracks)) return undefined;
  const isOne = isNumberedThrough(tracks) || folder.slice(folder.lastIndexOf('/') + 1).includes(tracks[0]?.album ?? '');
  const [named, another] = new Set(tracks.flatMap(({ albumArtist }) => albumArtist ?? []));
  if (named) return isOne && !another ? named : undefined;
  const byArtist = [...groupBy(tracks, mainArtist)];
  const [shortest = ''] = byArtist.map(([name]) => name).sort((a, b) => a.length - b.length);
  // "Queen & David Bowie" is on Queen's album.
  if (shortest && tracks.every(({ artist }) => artist.includes(shortest))) return shortest;
  if (!isOne) return undefined;
  return byArtist.find(([, theirs]) => theirs.length > tracks.length / 2)?.[0] ?? VARIOUS_ARTISTS;
}

function isNumberedThrough(tracks: Track[]): boolean {
  return tracks.every(({ position }) => position % PER_DISC > 0) && !haveSameNumbers(tracks);
}

function haveSameNumbers(tracks: Track[]): boolean {
  const positions = tracks.map(({ position }) => position).filter((position) => position % PER_DISC > 0);
  return new Set(positions).size < positions.length;
}

function mainArtist({ artist, artists }: Track): string {
  return artists?.[0] ?? artist;
}

function folderOf({ path }: Track): string {
  return foldersOf(path).folders.join('/');
}

function groupBy<Item>(items: Item[], keyOf: (item: Item) => string): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

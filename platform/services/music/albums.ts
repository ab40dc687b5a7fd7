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
  const owned = [...groupBy(tracks, folderOf)].flatMap(([folder, inFolder]) => {
    const shared = sharedArtist(inFolder, folder);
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

/** The album artist of one folder's tracks that name none, if they look like one album. */
function sharedArtist(tracks: Track[], folder: string): string | undefined {
  if (haveSameNumbers(tracks)) return undefined;
  const [named, another] = new Set(tracks.flatMap(({ albumArtist }) => albumArtist ?? []));
  const isNumbered = tracks.every(({ position }) => position % PER_DISC > 0);
  const isOwnFolder = folder.slice(folder.lastIndexOf('/') + 1).includes(tracks[0]?.album ?? '');
  if (named) return !another && (isNumbered || isOwnFolder) ? named : undefined;
  const byArtist = [...groupBy(tracks, mainArtist)];
  if (!isOwnFolder && !(isNumbered && byArtist.length > 2)) return undefined;
  return byArtist.find(([, theirs]) => theirs.length > tracks.length / 2)?.[0] ?? VARIOUS_ARTISTS;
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

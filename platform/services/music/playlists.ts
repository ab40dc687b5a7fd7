import { z } from 'zod';
import { findNamed, findWritten, nameKey } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { now } from '../../base/clock.ts';
import { existing, forbidden, noSuch, refuseIf } from '../../base/errors.ts';
import { displayName } from '../../base/fields.ts';
import { type Db, keyOf, stamp, type Tables } from '../../db/schema.ts';
import { isUniqueViolation } from '../../db/violations.ts';
import type { Caps } from '../../registry/limits/caps.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import type { Library } from './library.ts';
import type { Track } from './track.ts';

export const MAX_ENTRIES = 5000;
/** Favourites are the playlist with no name, which no name that a user gives can equal. */
export const FAVOURITES = '';

const FAVOURITE_NAMES = Object.values(SERVICE_TEXT).flatMap(({ music }) =>
  music.favouriteNames.map((name) => ({ name })),
);

export const playlistName = displayName
  .describe("The playlist's name")
  .transform((given) => (FAVOURITE_NAMES.some(({ name }) => nameKey(name) === nameKey(given)) ? FAVOURITES : given));

/** A name that was typed is taken as it is, but for letter case. */
export const typedPlaylistName = displayName.transform((given) =>
  findTyped(FAVOURITE_NAMES, given) ? FAVOURITES : given,
);

export function findTyped<Item extends { name: string }>(items: readonly Item[], wanted: string): Item | undefined {
  return items.find(({ name }) => keyOf(name) === keyOf(wanted));
}

export const playlist = z.object({
  id: z.string(),
  name: z.string().describe('Empty for the favourites'),
  tracks: z.int(),
  in_folder: z.boolean().optional().describe('It is a file in the music folder, and cannot be changed here'),
});
export type Playlist = z.output<typeof playlist>;
type Named = Omit<Playlist, 'tracks'>;
export type PlaylistEntry = Pick<Tables['playlist_entries'], 'track_id' | 'title' | 'artist'>;

/** Finds the library's track for an entry, also after its file has moved. */
interface TrackFinder {
  trackOf(entry: PlaylistEntry): Track | undefined;
}

/** Each account's playlists and favourites, and after them those of the music folder. */
export class Playlists {
  readonly #db: Db;
  readonly #caps: Caps;
  readonly #library: Library;

  constructor(db: Db, caps: Caps, library: Library) {
    this.#caps = caps;
    this.#db = db;
    this.#library = library;
  }

  async list(accountId: string): Promise<Playlist[]> {
    await this.#library.ready();
    const own = await this.#db
      .selectFrom('playlists')
      .leftJoin('playlist_entries', 'playlist_id', 'id')
      .select(({ fn }) => ['id', 'name', fn.count<number>('track_id').as('tracks')])
      .where('account_id', '=', accountId)
      .groupBy(['id', 'name'])
      .orderBy('name')
      .execute();
    return [...own, ...this.#inFolder().map((each) => ({ ...each, tracks: this.#tracksInFolder(each.id).length }))];
  }

  async find(accountId: string, name: string): Promise<Named | undefined> {
    await this.#library.ready();
    return findNamed([...(await namesOf(this.#db, accountId)), ...this.#inFolder()], name);
  }

  /** Like `get`, for one that is to be changed. */
  async own(accountId: string, id: string): Promise<Named> {
    const found = await this.get(accountId, id);
    if (found.in_folder) throw forbidden('that playlist is a file in the music folder. Change it there');
    return found;
  }

  async get(accountId: string, id: string): Promise<Named> {
    const found = await this.#db
      .selectFrom('playlists')
      .select(['id', 'name'])
      .where((eb) => eb.and({ id, account_id: accountId }))
      .executeTakeFirst();
    const either = found ?? this.#inFolder().find((each) => each.id === id);
    if (!either) throw noSuch('playlist', id);
    return either;
  }

  async entries({ id, in_folder }: Named): Promise<PlaylistEntry[]> {
    if (!in_folder) return storedEntries(this.#db, id);
    return this.#tracksInFolder(id).map(({ id: track_id, title, artist }) => ({ track_id, title, artist }));
  }

  /**
   * Makes the playlist if `find` finds none, as a copy of the folder's if that has one. Tracks that it has already stay
   * where they are, also if their files moved.
   */
  add(
    account_id: string,
    name: string,
    tracks: Track[],
    finder: TrackFinder,
    find: typeof findTyped = findWritten,
  ): Promise<Named> {
    return this.#db.transaction().execute(async (tx) => {
      const all = await namesOf(tx, account_id);
      let playlist = find(all, name);
      const copied = playlist ? [] : this.#tracksInFolder(find(this.#inFolder(), name)?.id);
      if (!playlist) {
        const row = { ...stamp(), account_id, name, name_key: keyOf(name) };
        await tx.insertInto('playlists').values(row).execute();
        await this.#caps.check(tx, 'playlists', account_id);
        playlist = row;
      }
      const playlist_id = playlist.id;
      const entries = await storedEntries(tx, playlist_id);
      const held = new Set(entries.map((entry) => finder.trackOf(entry)?.id ?? entry.track_id));
      const next = (entries.at(-1)?.position ?? 0) + 1;
      const rows = [...new Set([...copied, ...tracks])]
        .filter(({ id }) => !held.has(id))
        .map(({ id, title, artist }, index) => ({ playlist_id, track_id: id, title, artist, position: next + index }));
      if (entries.length + rows.length > MAX_ENTRIES) throw new LimitReached(MAX_ENTRIES);
      if (rows.length > 0) await tx.insertInto('playlist_entries').values(rows).execute();
      return playlist;
    });
  }

  async rename(playlistId: string, name: string): Promise<void> {
    await this.#db
      .updateTable('playlists')
      .set({ name, name_key: keyOf(name), updated_at: now() })
      .where('id', '=', playlistId)
      .execute()
      .catch(refuseIf(isUniqueViolation, () => existing('playlist', 'another playlist has that name')));
  }

  async remove(playlistId: string, trackIds: string[]): Promise<void> {
    await this.#db
      .deleteFrom('playlist_entries')
      .where('playlist_id', '=', playlistId)
      .where('track_id', 'in', trackIds)
      .execute();
  }

  async delete(playlistId: string): Promise<void> {
    await this.#db.deleteFrom('playlists').where('id', '=', playlistId).execute();
  }

  #inFolder(): Named[] {
    return this.#library.playlists.map(({ id, name }) => ({ id, name, in_folder: true }));
  }

  #tracksInFolder(id: string | undefined): Track[] {
    const { playlists, index } = this.#library;
    const files = playlists.find((each) => each.id === id)?.fileIds ?? [];
    return files.slice(0, MAX_ENTRIES).flatMap((file) => index.tracksOf(file));
  }
}

function storedEntries(db: Db, playlistId: string): Promise<Tables['playlist_entries'][]> {
  return db
    .selectFrom('playlist_entries')
    .selectAll()
    .where('playlist_id', '=', playlistId)
    .orderBy('position')
    .execute();
}

function namesOf(db: Db, accountId: string): Promise<Named[]> {
  return db
    .selectFrom('playlists')
    .select(['id', 'name'])
    .where('account_id', '=', accountId)
    .orderBy('name')
    .execute();
}

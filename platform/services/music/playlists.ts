import { z } from 'zod';
import { findNamed, nameKey } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { now } from '../../base/clock.ts';
import { existing, noSuch, refuseIf } from '../../base/errors.ts';
import { displayName } from '../../base/fields.ts';
import { isUniqueViolation } from '../../db/open.ts';
import { type Db, stamp, type Tables } from '../../db/schema.ts';
import type { Caps } from '../../registry/limits/caps.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import type { Track } from './track.ts';

export const MAX_ENTRIES = 5000;
/** Favourites are the playlist with no name, which no name that a user gives can equal. */
export const FAVOURITES = '';

const FAVOURITE_NAMES = Object.values(SERVICE_TEXT).flatMap(({ music }) =>
  music.favouriteNames.map((name) => ({ name })),
);

export const playlistName = displayName
  .describe("The playlist's name")
  .transform((given) => (findNamed(FAVOURITE_NAMES, given) ? FAVOURITES : given));

export const playlist = z.object({
  id: z.string(),
  name: z.string().describe('Empty for the favourites'),
  tracks: z.int(),
});
export type Playlist = z.output<typeof playlist>;
type Named = Omit<Playlist, 'tracks'>;
export type PlaylistEntry = Pick<Tables['playlist_entries'], 'track_id' | 'title' | 'artist'>;

/** Finds the library's track for an entry, also after its file has moved. */
interface TrackFinder {
  trackOf(entry: PlaylistEntry): Track | undefined;
}

/** Each account's playlists and favourites. */
export class Playlists {
  readonly #db: Db;
  readonly #caps: Caps;

  constructor(db: Db, caps: Caps) {
    this.#caps = caps;
    this.#db = db;
  }

  list(accountId: string): Promise<Playlist[]> {
    return this.#db
      .selectFrom('playlists')
      .leftJoin('playlist_entries', 'playlist_id', 'id')
      .select(({ fn }) => ['id', 'name', fn.count<number>('track_id').as('tracks')])
      .where('account_id', '=', accountId)
      .groupBy(['id', 'name'])
      .orderBy('name')
      .execute();
  }

  async find(accountId: string, name: string): Promise<Named | undefined> {
    return findNamed(await namesOf(this.#db, accountId), name);
  }

  async get(accountId: string, id: string): Promise<Named> {
    const found = await this.#db
      .selectFrom('playlists')
      .select(['id', 'name'])
      .where((eb) => eb.and({ id, account_id: accountId }))
      .executeTakeFirst();
    if (!found) throw noSuch('playlist', id);
    return found;
  }

  entries(playlistId: string, db: Db = this.#db): Promise<(PlaylistEntry & { position: number })[]> {
    return db
      .selectFrom('playlist_entries')
      .selectAll()
      .where('playlist_id', '=', playlistId)
      .orderBy('position')
      .execute();
  }

  /** Makes the playlist if there is none. Tracks that it has already stay where they are, also if their files moved. */
  add(account_id: string, name: string, tracks: Track[], finder: TrackFinder): Promise<Named> {
    return this.#db.transaction().execute(async (tx) => {
      const all = await namesOf(tx, account_id);
      let playlist = findNamed(all, name);
      if (!playlist) {
        const row = { ...stamp(), account_id, name, name_key: nameKey(name) };
        await tx.insertInto('playlists').values(row).execute();
        await this.#caps.check(tx, 'playlists', account_id);
        playlist = row;
      }
      const playlist_id = playlist.id;
      const entries = await this.entries(playlist_id, tx);
      const held = new Set(entries.map((entry) => finder.trackOf(entry)?.id ?? entry.track_id));
      const next = (entries.at(-1)?.position ?? 0) + 1;
      const rows = [...new Set(tracks)]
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
      .set({ name, name_key: nameKey(name), updated_at: now() })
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
}

function namesOf(db: Db, accountId: string): Promise<Named[]> {
  return db
    .selectFrom('playlists')
    .select(['id', 'name'])
    .where('account_id', '=', accountId)
    .orderBy('name')
    .execute();
}

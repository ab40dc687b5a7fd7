import type { Db } from '../../db/schema.ts';
import type { KeyedTrack } from './search-keys.ts';

const PAGE = 500;

/** One file. */
export interface StoredTrack extends KeyedTrack {
  /** Its cue sheet's tracks. */
  parts?: KeyedTrack[];
  /** Changes when the file does, or the way that files are read. Until then the file need not be read again. */
  fingerprint: string;
}

/** The index of one music folder, as the database keeps it between starts. */
export class TrackStore {
  readonly root: string;
  readonly #db: Db;

  constructor(db: Db, root: string) {
    this.#db = db;
    this.root = root;
  }

  async *pages(): AsyncGenerator<StoredTrack[]> {
    let after = '';
    for (;;) {
      const rows = await this.#db
        .selectFrom('tracks')
        .selectAll()
        .where('root', '=', this.root)
        .where('id', '>', after)
        .orderBy('id')
        .limit(PAGE)
        .execute();
      if (rows.length === 0) return;
      after = rows.at(-1)?.id ?? '';
      yield rows.map(({ root: _root, fingerprint, search_keys, details, ...columns }) => {
        const { parts, ...more } = JSON.parse(details);
        return { track: { ...columns, ...more }, parts, fingerprint, keys: JSON.parse(search_keys) };
      });
    }
  }

  async save(tracks: StoredTrack[]): Promise<void> {
    if (tracks.length === 0) return;
    const rows = tracks.map(({ track: { id, path, title, artist, album, genre, position, ...more }, ...file }) => ({
      ...{ root: this.root, id, path, title, artist, album, genre, position },
      fingerprint: file.fingerprint,
      search_keys: JSON.stringify(file.keys),
      details: JSON.stringify({ ...more, parts: file.parts }),
    }));
    await this.#db.transaction().execute(async (tx) => {
      await this.#delete(
        tx,
        rows.map(({ id }) => id),
      );
      await tx.insertInto('tracks').values(rows).execute();
    });
  }

  async forget(ids: string[]): Promise<void> {
    for (let start = 0; start < ids.length; start += PAGE) await this.#delete(this.#db, ids.slice(start, start + PAGE));
  }

  /** Drops what is kept of folders that were the music folder before. */
  async forgetOtherRoots(): Promise<void> {
    // Two ranges, as `!=` would read every row of this one.
    for (const side of ['<', '>'] as const)
      await this.#db.deleteFrom('tracks').where('root', side, this.root).execute();
  }

  async #delete(db: Db, ids: string[]): Promise<void> {
    await db.deleteFrom('tracks').where('root', '=', this.root).where('id', 'in', ids).execute();
  }
}

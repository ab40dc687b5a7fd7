import { setImmediate as breathe } from 'node:timers/promises';
import type { Db } from '../../db/schema.ts';
import { SearchIndex } from './search.ts';
import { type StoredTrack, TrackStore } from './track-store.ts';

/** One music folder's stored tracks, as this process knows them. Long work on them yields, and ends with `signal`. */
export class KnownTracks {
  /** The tracks that are offered. */
  readonly index = new SearchIndex();
  /** Every stored track, by id. That includes the tracks of an absent mount, which the index leaves out. */
  readonly files = new Map<string, { path: string; fingerprint: string }>();
  store: TrackStore;
  readonly #db: Db;
  readonly #signal: AbortSignal;

  constructor(db: Db, root: string, signal: AbortSignal) {
    this.store = new TrackStore(db, root);
    this.#db = db;
    this.#signal = signal;
  }

  async load(isWanted: (id: string) => boolean = () => true): Promise<void> {
    for await (const page of this.store.pages()) {
      for (const stored of page) if (isWanted(stored.track.id)) this.add(stored);
      await breathe(undefined, { signal: this.#signal });
    }
  }

  async prepareSearch(): Promise<void> {
    for (const _ of this.index.prepare()) await breathe(undefined, { signal: this.#signal });
  }

  /** Tells whether the tracks were another folder's, and so are forgotten now. */
  turnTo(root: string): boolean {
    if (root === this.store.root) return false;
    this.store = new TrackStore(this.#db, root);
    for (const id of this.files.keys()) this.forget(id);
    return true;
  }

  add(file: StoredTrack): void {
    this.files.set(file.track.id, { path: file.track.path, fingerprint: file.fingerprint });
    this.index.add(file, file.parts);
  }

  forget(id: string): void {
    this.files.delete(id);
    this.index.remove(id);
  }
}

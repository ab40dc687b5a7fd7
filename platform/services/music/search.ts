import { dirname } from 'node:path';
import { LRUCache } from 'lru-cache';
import { type Group, NameIndex, type Query } from './name-index.ts';
import type { SearchField, StoredKeys } from './search-keys.ts';
import type { Track } from './track.ts';

const MAX_REMEMBERED = 32;

interface Entry {
  track: Track;
  groups: Group<Entry>[];
  /** Sorts tracks as albums list them. */
  order: string;
  /** The track's index in that order, which compares faster. It is valid only while `#isPlaced` is true. */
  place: number;
}

/** Tracks that match equally well, by the same field. */
export interface Matches {
  field: SearchField;
  tracks: Track[];
}

/** The library in memory, searchable as speech would name it. */
export class SearchIndex {
  readonly #remembered = new LRUCache<string, object>({ max: MAX_REMEMBERED });
  #isPlaced = false;
  readonly #entries = new Map<string, Entry>();
  readonly #names = new NameIndex<Entry>();

  get size(): number {
    return this.#entries.size;
  }

  get(id: string): Track | undefined {
    return this.#entries.get(id)?.track;
  }

  /** Caches a value that takes a pass over every track, until the library changes. */
  remembered<Value extends object>(key: string, make: () => Value): Readonly<Value> {
    const value = (this.#remembered.get(key) as Value | undefined) ?? make();
    this.#remembered.set(key, value);
    return value;
  }

  all(): readonly Track[] {
    return this.remembered('all', () => Array.from(this.#entries.values(), ({ track }) => track));
  }

  inOrder(): readonly Track[] {
    return this.remembered('in order', () => {
      const entries = this.#sorted(this.#entries.values());
      for (const [place, entry] of entries.entries()) entry.place = place;
      this.#isPlaced = true;
      return entries.map(({ track }) => track);
    });
  }

  /** The tracks with just this title. It is a lookup, not a search. */
  titled(title: string): Track[] {
    return Array.from(this.#names.named('title', title), ({ track }) => track);
  }

  /** Every artist or album, as it is written, sorted. */
  names(field: 'artist' | 'album'): readonly string[] {
    return this.remembered(field, () => [...new Set(this.all().map((track) => track[field]))].filter(Boolean).sort());
  }

  add(track: Track, keys: StoredKeys): void {
    this.remove(track.id);
    this.#changed();
    const order = [dirname(track.path), track.album, String(track.position).padStart(6, '0'), track.path].join('\0');
    const entry: Entry = { track, order, place: 0, groups: [] };
    entry.groups = keys.map((key) => this.#names.add(key, entry));
    this.#entries.set(track.id, entry);
  }

  remove(id: string): void {
    const entry = this.#entries.get(id);
    if (!entry) return;
    this.#changed();
    this.#entries.delete(id);
    for (const group of entry.groups) group.entries.delete(entry);
  }

  /** The matches from best to worst. Each is sorted only when it is asked for, and a track may be in several. */
  *search(query: Query): Generator<Matches> {
    for (const { field, entries } of this.#names.rank(query))
      yield { field, tracks: this.#sorted(entries).map(({ track }) => track) };
  }

  #changed(): void {
    this.#isPlaced = false;
    if (this.#remembered.size > 0) this.#remembered.clear();
  }

  #sorted(entries: Iterable<Entry>): Entry[] {
    return [...entries].sort(this.#isPlaced ? (a, b) => a.place - b.place : (a, b) => (a.order < b.order ? -1 : 1));
  }
}

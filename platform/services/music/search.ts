import { dirname } from 'node:path';
import { LRUCache } from 'lru-cache';
import { type Album, albumsAmong } from './albums.ts';
import { type Group, NameIndex, type Query } from './name-index.ts';
import type { KeyedTrack, SearchField } from './search-keys.ts';
import type { Track } from './track.ts';

const MAX_REMEMBERED = 32;
const TRACKS_AT_A_TIME = 1000;

interface Entry {
  track: Track;
  groups: Group<Entry>[];
  shelf: Shelf;
  /** These two are valid only while the shelf is arranged. `order` sorts tracks as albums list them. */
  album?: Album;
  order: string;
  /** The track's index in that order, which compares faster. It is valid only while `#isPlaced` is true. */
  place: number;
}

/** The tracks whose albums have one name, or those of one folder that have no album. */
interface Shelf {
  key: string;
  entries: Set<Entry>;
  isArranged: boolean;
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
  readonly #shelves = new Map<string, Shelf>();
  /** Files that a cue sheet divides, by id. They are not listed, but a playlist may hold one. */
  readonly #divided = new Map<string, { track: Track; parts: Track[] }>();

  get size(): number {
    return this.#entries.size;
  }

  get(id: string): Track | undefined {
    return (this.#entries.get(id) ?? this.#divided.get(id))?.track;
  }

  /** The tracks of a file: its cue sheet's, or else itself. */
  tracksOf(fileId: string): Track[] {
    return this.#divided.get(fileId)?.parts ?? [this.get(fileId) ?? []].flat();
  }

  albumOf({ id }: Track): Album | undefined {
    const entry = this.#entries.get(id);
    if (entry) arrange(entry.shelf);
    return entry?.album;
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

  /** Adds a file, or with `parts`, its cue sheet's tracks. */
  add(file: KeyedTrack, parts?: KeyedTrack[]): void {
    this.remove(file.track.id);
    this.#changed();
    if (parts) this.#divided.set(file.track.id, { track: file.track, parts: parts.map(({ track }) => track) });
    for (const { track, keys } of parts ?? [file]) {
      const key = keys.find(([field]) => field === 'album')?.[1] ?? `/${dirname(track.path)}`;
      const shelf = this.#shelves.get(key) ?? { key, entries: new Set(), isArranged: false };
      const entry: Entry = { track, shelf, album: undefined, order: '', place: 0, groups: [] };
      entry.groups = keys.map((each) => this.#names.add(each, entry));
      shelf.entries.add(entry);
      shelf.isArranged = false;
      this.#shelves.set(key, shelf);
      this.#entries.set(track.id, entry);
    }
  }

  remove(fileId: string): void {
    for (const { id } of this.tracksOf(fileId)) {
      const entry = this.#entries.get(id);
      if (!entry) continue;
      this.#changed();
      this.#entries.delete(id);
      for (const group of entry.groups) group.entries.delete(entry);
      entry.shelf.entries.delete(entry);
      entry.shelf.isArranged = false;
      if (entry.shelf.entries.size === 0) this.#shelves.delete(entry.shelf.key);
    }
    this.#divided.delete(fileId);
  }

  /** Does ahead of time what the first searches would have to. It yields now and then, to be paused. */
  *prepare(): Generator<void> {
    let done = 0;
    for (const shelf of this.#shelves.values()) {
      if (shelf.isArranged) continue;
      arrange(shelf);
      done += shelf.entries.size;
      if (done < TRACKS_AT_A_TIME) continue;
      done = 0;
      yield;
    }
  }

  /** The matches from best to worst. Each is sorted only when it is asked for, and a track may be in several. */
  *search(query: Query): Generator<Matches> {
    for (const { field, entries } of this.#names.rank(query))
      yield { field, tracks: this.#sorted(entries).map(({ track }) => track) };
  }

  /** For words that are still being typed. */
  startingWith(words: string): Track[] {
    return this.#sorted(this.#names.startingWith(words)).map(({ track }) => track);
  }

  #changed(): void {
    this.#isPlaced = false;
    if (this.#remembered.size > 0) this.#remembered.clear();
  }

  #sorted(entries: Iterable<Entry>): Entry[] {
    const all = [...entries];
    if (this.#isPlaced) return all.sort((a, b) => a.place - b.place);
    for (const { shelf } of all) arrange(shelf);
    return all.sort(byOrder);
  }
}

/** Albums go by their first folder, and their tracks by disc, number and name. */
function arrange(shelf: Shelf): void {
  if (shelf.isArranged) return;
  const entries = new Map(Array.from(shelf.entries, (entry) => [entry.track, entry]));
  for (const album of albumsAmong([...entries.keys()], shelf.key)) {
    const own = album.tracks.map((track) => entries.get(track) as Entry);
    const [folder] = own.map((entry) => nameOf(entry, 'folder')).sort();
    const start = sortable([folder, shelf.key, album.id].join('\0'));
    for (const entry of own) {
      const { position, path } = entry.track;
      entry.album = album;
      entry.order = [start, sortable(`${position}${nameOf(entry, 'file')}`), path].join('\0');
    }
    album.tracks = own.sort(byOrder).map(({ track }) => track);
  }
  shelf.isArranged = true;
}

/** As it is searched, which has every number in digits. */
function nameOf({ groups }: Entry, field: SearchField): string {
  return groups.reduce((all, group) => (group.field === field ? `${all}${group.text}\x01` : all), '');
}

/** Each number gets its length in front, so that 2 sorts before 10. */
function sortable(text: string): string {
  return text.replace(/\d+/g, (digits) => `${Math.min(9, digits.length)}${digits}`);
}

function byOrder(a: Entry, b: Entry): number {
  return a.order < b.order ? -1 : 1;
}

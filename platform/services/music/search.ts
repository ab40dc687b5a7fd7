import { dirname } from 'node:path';
import { LRUCache } from 'lru-cache';
import { hasHan, tokensOf } from '../fold.ts';
import {
  isNear,
  type Keys,
  MATCH,
  matchOf,
  SEARCH_FIELDS,
  type SearchField,
  type StoredKeys,
  textKey,
  type Wanted,
  wantedOf,
} from './search-keys.ts';
import type { Track } from './track.ts';

/** Words between an artist and a title: 周璇的夜上海, Yesterday by the Beatles. */
const JOINERS = new Set(['的', '唱', 'by', 'from', 'the']);
const MAX_SPLIT_TOKENS = 16;
const MAX_REMEMBERED = 32;

interface Entry {
  track: Track;
  groups: Group[];
  /** Sorts tracks as albums list them. */
  order: string;
  /** Its place in that order, which compares faster. It holds while `#isPlaced`. */
  place: number;
}

/** The tracks that share a name. Comparing names, not tracks, is what keeps a large library quick. */
interface Group extends Keys {
  field: SearchField;
  entries: Set<Entry>;
}

export interface Query {
  /** Words that may be a title, an artist, an album, a genre, a folder, or an artist with a title. */
  query?: string;
  title?: string;
  artist?: string;
  album?: string;
}

/** Tracks that match equally well, by the same field. */
export interface Matches {
  field: SearchField;
  tracks: Track[];
}

interface Ranked {
  match: number;
  field: SearchField;
  entries: Set<Entry>;
}

/** The library in memory, searchable as speech would name it. */
export class SearchIndex {
  readonly #remembered = new LRUCache<string, object>({ max: MAX_REMEMBERED });
  #isPlaced = false;
  readonly #entries = new Map<string, Entry>();
  /** By field and text. A group stays when its last track goes, which spares `#byWord` a search for it. */
  readonly #groups = new Map<string, Group>();
  /** By field and word: the groups that hold that token, as written or as it sounds, or have it as loose key. */
  readonly #byWord = new Map<string, Group[]>();

  get size(): number {
    return this.#entries.size;
  }

  get(id: string): Track | undefined {
    return this.#entries.get(id)?.track;
  }

  /** What takes a look at every track is made once, until the library changes. */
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
    return Array.from(this.#groups.get(`title${textKey(tokensOf(title))}`)?.entries ?? [], ({ track }) => track);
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
    entry.groups = keys.map(([field, text, sound, loose]) => {
      const group =
        this.#groups.get(`${field}${text}`) ?? this.#addGroup({ field, text, sound, loose, entries: new Set() });
      group.entries.add(entry);
      return group;
    });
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
    for (const { field, entries } of this.#rank(query))
      yield { field, tracks: this.#sorted(entries).map(({ track }) => track) };
  }

  #changed(): void {
    this.#isPlaced = false;
    if (this.#remembered.size > 0) this.#remembered.clear();
  }

  #sorted(entries: Iterable<Entry>): Entry[] {
    return [...entries].sort(this.#isPlaced ? (a, b) => a.place - b.place : (a, b) => (a.order < b.order ? -1 : 1));
  }

  #addGroup(group: Group): Group {
    this.#groups.set(`${group.field}${group.text}`, group);
    for (const word of new Set([...wordsIn(group.text), ...wordsIn(group.sound), group.loose])) {
      const key = `${group.field} ${word}`;
      if (!this.#byWord.get(key)?.push(group)) this.#byWord.set(key, [group]);
    }
    return group;
  }

  /** A name that matches holds every wanted token, so those with the rarest token are all that need a look. */
  #candidates({ text, sound, loose }: Wanted, field: SearchField): Group[] {
    const holding = (word: string): Group[] => this.#byWord.get(`${field} ${word}`) ?? [];
    const rarest = (key: string): Group[] =>
      wordsIn(key)
        .map(holding)
        .sort((a, b) => a.length - b.length)[0] ?? [];
    return ([] as Group[]).concat(...new Set([rarest(text), rarest(sound), ...loose.map(holding)]));
  }

  /** Each part of the query narrows the best matches of the part before. */
  #rank({ query, title, artist, album }: Query): Ranked[] {
    // An untagged file has its artist or album only as a folder.
    const parts: [string | undefined, SearchField[]?][] = [
      [artist, ['artist', 'folder']],
      [album, ['album', 'folder']],
      [title, ['title', 'file']],
      [query],
    ];
    let ranked: Ranked[] | undefined;
    for (const [words, fields] of parts) {
      const tokens = tokensOf(words ?? '');
      if (tokens.length === 0) continue;
      if (ranked?.length === 0) break;
      const within = ranked && closeMatches(ranked);
      ranked = fields ? this.#byFields(wantedOf(tokens), fields, within) : this.#byAnything(tokens, within);
    }
    return ranked ?? [];
  }

  #byAnything(tokens: string[], within: Set<Entry> | undefined): Ranked[] {
    const whole = this.#byFields(wantedOf(tokens), SEARCH_FIELDS, within);
    if ((whole[0]?.match ?? MATCH.loose) < MATCH.loose || within) return whole;
    const split = this.#byArtistAndTitle(tokens);
    if (split.length > 0) return split;
    return whole.length > 0 ? whole : this.#byNearName(tokens);
  }

  /** The last resort. With one syllable wrong, a name still holds one of any two. */
  #byNearName(tokens: string[]): Ranked[] {
    if (tokens.length < 2 || !tokens.every(hasHan)) return [];
    const wanted = wantedOf(tokens);
    return (['title', 'artist', 'album'] as const).flatMap((field) => {
      const holding = wordsIn(wanted.sound).map((word) => this.#byWord.get(`${field} ${word}`) ?? []);
      const candidates = holding
        .sort((a, b) => a.length - b.length)
        .slice(0, 2)
        .flat();
      return [...new Set(candidates)]
        .filter((group) => group.entries.size > 0 && isNear(wanted, group))
        .map(({ entries }) => ({ match: MATCH.near, field, entries }));
    });
  }

  #byArtistAndTitle(tokens: string[]): Ranked[] {
    let best: Ranked[] = [];
    for (let cut = 1; cut < tokens.length && tokens.length <= MAX_SPLIT_TOKENS; cut++) {
      const [left, right] = [tokens.slice(0, cut), tokens.slice(cut)];
      // Joiners are taken off the artist alone: a title may well begin or end with one.
      for (const [artist, title] of [
        [withoutJoiners(left), right],
        [withoutJoiners(right), left],
      ] as const) {
        const theirs =
          artist.length > 0 ? closeMatches(this.#byFields(wantedOf(artist), ['artist'], undefined)) : undefined;
        if (!theirs?.size) continue;
        const found = this.#byFields(wantedOf(tokensOf(title.join(' '))), ['title', 'album'], theirs);
        if ((found[0]?.match ?? Infinity) < (best[0]?.match ?? Infinity)) best = found;
      }
    }
    return best;
  }

  #byFields(wanted: Wanted, fields: readonly SearchField[], within: Set<Entry> | undefined): Ranked[] {
    const ranks: Ranked[] = [];
    for (const [preference, field] of fields.entries()) {
      for (const group of this.#candidates(wanted, field)) {
        const match = matchOf(wanted, group);
        if (match === undefined) continue;
        const place = match * fields.length + preference;
        for (const entry of group.entries) {
          if (within && !within.has(entry)) continue;
          ranks[place] ??= { match, field, entries: new Set() };
          ranks[place].entries.add(entry);
        }
      }
    }
    return ranks.filter(Boolean);
  }
}

function wordsIn(key: string): string[] {
  return key.trim().split(' ');
}

/** Every match but the loose ones, unless there are no others: "Queen" includes "Queen & David Bowie". */
function closeMatches(ranked: Ranked[]): Set<Entry> {
  const close = ranked.filter(({ match }) => match < MATCH.loose);
  return new Set((close.length > 0 ? close : ranked).flatMap(({ entries }) => [...entries]));
}

function withoutJoiners(tokens: string[]): string[] {
  const isName = (token: string): boolean => !JOINERS.has(token);
  return tokens.slice(Math.max(0, tokens.findIndex(isName)), tokens.findLastIndex(isName) + 1);
}

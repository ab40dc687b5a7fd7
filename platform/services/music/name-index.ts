import { hasHan, tokensOf } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import {
  isNear,
  type Keys,
  MATCH,
  matchOf,
  SEARCH_FIELDS,
  type SearchField,
  type StoredKeys,
  slipsIn,
  textKey,
  type Wanted,
  wantedOf,
} from './search-keys.ts';

/** Words between an artist and a title: 周璇的夜上海, Yesterday by the Beatles. */
const JOINERS = new Set(Object.values(SERVICE_TEXT).flatMap(({ music }) => music.joiners));
const MAX_SPLIT_TOKENS = 16;
const TYPED_FIELDS: SearchField[] = ['title', 'artist', 'album'];

/** The tracks that share a name. Comparing names, not tracks, is what keeps a large library quick. */
export interface Group<Entry> extends Keys {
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

interface Ranked<Entry> {
  match: number;
  field: SearchField;
  entries: Set<Entry>;
}

/** The names that tracks go by, and which of them a query means. */
export class NameIndex<Entry> {
  /** The groups, by field and text. A group stays when its last track goes, which spares `#byWord` a search for it. */
  readonly #groups = new Map<string, Group<Entry>>();
  /** By field and word: the groups that hold that token, as written or as it sounds, or have it as loose key. */
  readonly #byWord = new Map<string, Group<Entry>[]>();

  /** Gives the group that the entry has joined. */
  add([field, text, sound, loose]: StoredKeys[number], entry: Entry): Group<Entry> {
    const group =
      this.#groups.get(`${field}${text}`) ?? this.#addGroup({ field, text, sound, loose, entries: new Set() });
    group.entries.add(entry);
    return group;
  }

  named(field: SearchField, name: string): Iterable<Entry> {
    return this.#groups.get(`${field}${textKey(tokensOf(name))}`)?.entries ?? [];
  }

  /** The entries that have, for each of these words, a word in a title, an artist or an album that starts so. */
  startingWith(words: string): Set<Entry> {
    const groups = [...this.#groups.values()].filter(({ field }) => TYPED_FIELDS.includes(field));
    const sets = tokensOf(words)
      .slice(0, MAX_SPLIT_TOKENS)
      .map(
        (token) =>
          new Set(groups.filter(({ text }) => text.includes(` ${token}`)).flatMap(({ entries }) => [...entries])),
      );
    return new Set([...(sets[0] ?? [])].filter((entry) => sets.every((set) => set.has(entry))));
  }

  /** Each part of the query narrows the best matches of the part before. */
  rank({ query, title, artist, album }: Query): Ranked<Entry>[] {
    // An untagged file has its artist or album only as a folder.
    const parts: [string | undefined, SearchField[]?][] = [
      [artist, ['artist', 'folder']],
      [album, ['album', 'folder']],
      [title, ['title', 'file']],
      [query],
    ];
    let ranked: Ranked<Entry>[] | undefined;
    for (const [words, fields] of parts) {
      const tokens = tokensOf(words ?? '');
      if (tokens.length === 0) continue;
      if (ranked?.length === 0) break;
      const within = ranked && closeMatches(ranked);
      ranked = fields ? this.#byFields(wantedOf(tokens), fields, within) : this.#byAnything(tokens, within);
    }
    return ranked ?? [];
  }

  #addGroup(group: Group<Entry>): Group<Entry> {
    this.#groups.set(`${group.field}${group.text}`, group);
    for (const word of new Set([...wordsIn(group.text), ...wordsIn(group.sound), group.loose])) {
      const key = `${group.field} ${word}`;
      if (!this.#byWord.get(key)?.push(group)) this.#byWord.set(key, [group]);
    }
    return group;
  }

  /** A name that matches holds every wanted token, so those with the rarest token are all that need a look. */
  #candidates({ text, sound, loose }: Wanted, field: SearchField): Group<Entry>[] {
    const holding = (word: string): Group<Entry>[] => this.#byWord.get(`${field} ${word}`) ?? [];
    const rarest = (key: string): Group<Entry>[] =>
      wordsIn(key)
        .map(holding)
        .sort((a, b) => a.length - b.length)[0] ?? [];
    return ([] as Group<Entry>[]).concat(...new Set([rarest(text), rarest(sound), ...loose.map(holding)]));
  }

  #byAnything(tokens: string[], within: Set<Entry> | undefined): Ranked<Entry>[] {
    const whole = this.#byFields(wantedOf(tokens), SEARCH_FIELDS, within);
    if ((whole[0]?.match ?? MATCH.loose) < MATCH.loose || within) return whole;
    const split = this.#byArtistAndTitle(tokens);
    if (split.length > 0) return split;
    return whole.length > 0 ? whole : this.#byNearName(tokens);
  }

  /** The last resort: Chinese names with a few syllables wrong. Among one more than those few, one is still right. */
  #byNearName(tokens: string[]): Ranked<Entry>[] {
    if (tokens.length < 2 || !tokens.every(hasHan)) return [];
    const wanted = wantedOf(tokens);
    return (['title', 'artist', 'album'] as const).flatMap((field) => {
      const holding = wordsIn(wanted.sound).map((word) => this.#byWord.get(`${field} ${word}`) ?? []);
      const candidates = holding
        .sort((a, b) => a.length - b.length)
        .slice(0, slipsIn(tokens.length) + 1)
        .flat();
      return [...new Set(candidates)]
        .filter((group) => group.entries.size > 0 && isNear(wanted, group))
        .map(({ entries }) => ({ match: MATCH.near, field, entries }));
    });
  }

  #byArtistAndTitle(tokens: string[]): Ranked<Entry>[] {
    let best: Ranked<Entry>[] = [];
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

  #byFields(wanted: Wanted, fields: readonly SearchField[], within: Set<Entry> | undefined): Ranked<Entry>[] {
    const ranks: Ranked<Entry>[] = [];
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
function closeMatches<Entry>(ranked: Ranked<Entry>[]): Set<Entry> {
  const close = ranked.filter(({ match }) => match < MATCH.loose);
  return new Set((close.length > 0 ? close : ranked).flatMap(({ entries }) => [...entries]));
}

function withoutJoiners(tokens: string[]): string[] {
  const isName = (token: string): boolean => !JOINERS.has(token);
  return tokens.slice(Math.max(0, tokens.findIndex(isName)), tokens.findLastIndex(isName) + 1);
}

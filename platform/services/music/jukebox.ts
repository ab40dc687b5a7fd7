import { randomInt } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { funcsResult, notFound, type Playable, playFuncs, type TrackOptions } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { type Places, resumeOptions, type StoredPlace } from '../../registry/devices/places.ts';
import { undoneBy } from '../common/dialogue.ts';
import type { Library } from './library.ts';
import type { Media } from './media.ts';
import type { Query } from './name-index.ts';
import type { PlaylistEntry } from './playlists.ts';
import type { Matches } from './search.ts';
import { PER_DISC, type Track } from './track.ts';

export const MAX_QUEUE = 500;
/** What the series of a book's bookmarks begins with. */
export const BOOK = 'book-';

type Listener = Pick<Caller, 'accountId' | 'baseUrl'>;

export interface HowToPlay {
  shuffle?: boolean;
  /** A book begins with the first of the tracks, and not with the one that was heard last. */
  fromFirst?: boolean;
}

/** What the music tools share: finding tracks, and turning them into a result that plays them. */
export class Jukebox {
  readonly library: Library;
  readonly media: Media;
  readonly places: Places;

  constructor(library: Library, media: Media, places: Places) {
    this.places = places;
    this.library = library;
    this.media = media;
  }

  async best(query: Query): Promise<Matches | undefined> {
    await this.library.ready();
    const [best] = this.library.index.search(query);
    return best;
  }

  async resolve(entries: PlaylistEntry[]): Promise<(PlaylistEntry & { track: Track | undefined })[]> {
    await this.library.ready();
    return entries.map((entry) => ({ ...entry, track: this.trackOf(entry) }));
  }

  /** An entry whose file was moved or renamed is found again by its title and artist. */
  trackOf({ track_id, title, artist }: PlaylistEntry): Track | undefined {
    const { index } = this.library;
    const by = (isSame: (track: Track) => boolean): Track | undefined => index.titled(title).find(isSame);
    return (
      index.get(track_id) ??
      by((track) => track.artist === artist) ??
      // The entry may name only the first of several artists.
      by((track) => ['/', ', '].some((joint) => track.artist.startsWith(`${artist}${joint}`)))
    );
  }

  noMatch({ query, title, artist, album }: Query, { language }: Caller): CallToolResult {
    const say = SERVICE_TEXT[language].music;
    const { tracks, scanning } = this.library.status;
    const wanted = [query, title, album, artist].filter(Boolean).join(', ');
    if (tracks === 0) return notFound(scanning ? say.stillIndexing : say.empty);
    return notFound(scanning?.total ? `${say.noMatch(wanted)} ${say.stillIndexing}` : say.noMatch(wanted));
  }

  /** A result that queues the tracks. `announce` makes its sentence from the number that were queued. */
  async play(
    tracks: readonly Track[],
    how: HowToPlay,
    caller: Listener,
    announce: (count: number, resumed: string | undefined) => string,
  ): Promise<CallToolResult> {
    const { items, isResumed } = await this.queueOf(tracks, how, caller);
    const said = announce(items.length, isResumed ? items[0]?.title : undefined);
    return undoneBy(funcsResult(playFuncs(items), said), { funcs: [{ name: 'linx_stop', arguments: {} }] });
  }

  /** The tracks as a speaker is to play them. A book goes on from the listener's place, unless it is shuffled. */
  async queueOf(
    tracks: readonly Track[],
    { shuffle, fromFirst }: HowToPlay,
    { accountId, baseUrl }: Listener,
  ): Promise<{ items: Playable[]; isResumed: boolean }> {
    const hasBooks = !shuffle && tracks.slice(0, MAX_QUEUE).some(({ isSpoken }) => isSpoken);
    const places = hasBooks ? await this.places.of(accountId, BOOK) : [];
    const placesIn = (series: string): StoredPlace[] => places.filter((place) => place.series === series);
    const from = tracks[0]?.isSpoken && !fromFirst ? whereToGoOn(tracks, placesIn(this.#seriesOf(tracks[0]))) : 0;
    const queue = shuffle ? pickAtRandom(tracks, MAX_QUEUE) : tracks.slice(from, from + MAX_QUEUE);
    const begun = new Set<string>();
    const items = queue.map((track, at): Playable => {
      const [{ id, title, start, end }, gain] = [track, this.#gainOf(track, [queue[at - 1], queue[at + 1]])];
      const series = hasBooks && track.isSpoken ? this.#seriesOf(track) : undefined;
      const { resume_at, ...spoken } = series ? resumeOptions(series, id, placesIn(series)) : ({} as TrackOptions);
      // A later chapter is heard from its start.
      const isFirst = series !== undefined && begun.size < begun.add(series).size;
      return {
        audio_url: this.media.urlOf(track, baseUrl),
        title,
        ...(start !== undefined && { start_at: start }),
        ...(end !== undefined && { end_at: end }),
        ...(gain && { gain_db: gain }),
        ...spoken,
        ...(isFirst && resume_at && { resume_at }),
      };
    });
    return { items, isResumed: from > 0 || items[0]?.resume_at !== undefined };
  }

  /** The chapters of a track's book. A file with no number is a whole book, whatever lies beside it. */
  bookOf(track: Track): { id: string; tracks: Track[] } {
    const isChapter = track.position % PER_DISC > 0 || /\d|第./.test(track.title);
    return (isChapter && this.library.index.albumOf(track)) || { id: track.id, tracks: [track] };
  }

  #seriesOf(track: Track): string {
    return `${BOOK}${this.bookOf(track).id}`;
  }

  /** An album that plays in order keeps the differences between its tracks. */
  #gainOf(track: Track, neighbours: (Track | undefined)[]): number | undefined {
    const [{ trackGain, albumGain }, { index }] = [track, this.library];
    if (trackGain === undefined || albumGain === undefined) return trackGain ?? albumGain;
    return neighbours.some((other) => other?.album && index.albumOf(other) === index.albumOf(track))
      ? albumGain
      : trackGain;
  }
}

/** The track that was heard last or, if it was heard out, the next. A book that is over begins again. */
function whereToGoOn(tracks: readonly Track[], [last]: StoredPlace[]): number {
  const at = last ? tracks.findIndex(({ id }) => id === last.item) : -1;
  return at < 0 ? 0 : (at + (last?.finished ?? 0)) % tracks.length;
}

/** A shuffle that stops after `count`, and notes its swaps apart, so that a large library is not copied. */
export function pickAtRandom<Item>(items: readonly Item[], count: number): Item[] {
  const swapped = new Map<number, number>();
  return items.slice(0, count).map((_, at) => {
    const drawn = randomInt(at, items.length);
    const picked = swapped.get(drawn) ?? drawn;
    swapped.set(drawn, swapped.get(at) ?? at);
    return items[picked] as Item;
  });
}

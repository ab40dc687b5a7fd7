import { randomInt } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { funcsResult, notFound, type Playable, playFuncs } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { type Places, resumeOptions, type StoredPlace } from '../../registry/devices/places.ts';
import { undoneBy } from '../common/dialogue.ts';
import type { Library } from './library.ts';
import type { Media } from './media.ts';
import type { Query } from './name-index.ts';
import type { PlaylistEntry } from './playlists.ts';
import type { Matches } from './search.ts';
import type { Track } from './track.ts';

export const MAX_QUEUE = 500;
/** What the series of a book's bookmarks begins with. */
export const BOOK = 'book-';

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
    { shuffle, fromFirst }: HowToPlay,
    caller: Pick<Caller, 'accountId' | 'baseUrl'>,
    announce: (count: number, resumed: Track | undefined) => string,
  ): Promise<CallToolResult> {
    const places =
      tracks[0]?.isSpoken && !shuffle ? await this.places.of(caller.accountId, this.#seriesOf(tracks[0])) : [];
    const from = fromFirst ? 0 : whereToGoOn(tracks, places);
    const queue = shuffle ? pickAtRandom(tracks, MAX_QUEUE) : tracks.slice(from, from + MAX_QUEUE);
    const items = this.playables(queue, caller.baseUrl, places);
    const said = announce(queue.length, from > 0 || items[0]?.resume_at ? queue[0] : undefined);
    return undoneBy(funcsResult(playFuncs(items), said), { funcs: [{ name: 'linx_stop', arguments: {} }] });
  }

  /** `places` are those in the first track's book. */
  playables(queue: readonly Track[], baseUrl: string, places: StoredPlace[] = []): Playable[] {
    const { index } = this.library;
    return queue.map((track, at) => {
      const { id, title, start, end, trackGain, albumGain = trackGain, isSpoken } = track;
      // An album keeps the differences between its tracks.
      const isInAlbum = (other: Track | undefined): boolean =>
        !!other?.album && index.albumOf(other) === index.albumOf(track);
      const gain =
        albumGain !== trackGain && (isInAlbum(queue[at - 1]) || isInAlbum(queue[at + 1]))
          ? albumGain
          : (trackGain ?? albumGain);
      return {
        audio_url: this.media.urlOf(track, baseUrl),
        title,
        ...(start !== undefined && { start_at: start }),
        ...(end !== undefined && { end_at: end }),
        ...(gain && { gain_db: gain }),
        // A later chapter is heard from its start.
        ...(isSpoken &&
          resumeOptions(this.#seriesOf(track), id, at === 0 ? places : places.slice(0, 1).map(asFinished))),
      };
    });
  }

  #seriesOf(track: Track): string {
    return `${BOOK}${this.library.index.albumOf(track)?.id ?? track.id}`;
  }
}

function asFinished(place: StoredPlace): StoredPlace {
  return { ...place, finished: 1 };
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

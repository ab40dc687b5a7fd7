import { randomInt } from 'node:crypto';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { type Func, funcsResult, notFound } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { undoneBy } from '../common/dialogue.ts';
import type { Library } from './library.ts';
import type { Media } from './media.ts';
import type { Query } from './name-index.ts';
import type { PlaylistEntry } from './playlists.ts';
import type { Matches } from './search.ts';
import type { Track } from './track.ts';

export const MAX_QUEUE = 500;

/** What the music tools share: finding tracks, and turning them into a result that plays them. */
export class Jukebox {
  readonly library: Library;
  readonly media: Media;

  constructor(library: Library, media: Media) {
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
    return index.get(track_id) ?? index.titled(title).find((track) => track.artist === artist);
  }

  noMatch({ query, title, artist, album }: Query, { language }: Caller): CallToolResult {
    const say = SERVICE_TEXT[language].music;
    const { tracks, scanning } = this.library.status;
    const wanted = [query, title, album, artist].filter(Boolean).join(', ');
    if (tracks === 0) return notFound(scanning ? say.stillIndexing : say.empty);
    return notFound(scanning?.total ? `${say.noMatch(wanted)} ${say.stillIndexing}` : say.noMatch(wanted));
  }

  /** A result that queues the tracks. `announce` makes its sentence from the number that were queued. */
  play(
    tracks: readonly Track[],
    shuffle: boolean,
    { baseUrl }: Pick<Caller, 'baseUrl'>,
    announce: (count: number) => string,
  ): CallToolResult {
    const queue = shuffle ? pickAtRandom(tracks, MAX_QUEUE) : tracks.slice(0, MAX_QUEUE);
    const funcs = queue.map(
      (track): Func => ({
        name: 'linx_play',
        arguments: { audio_url: this.media.urlOf(track, baseUrl), title: track.title },
      }),
    );
    return undoneBy(funcsResult(funcs, announce(queue.length)), { funcs: [{ name: 'linx_stop', arguments: {} }] });
  }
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

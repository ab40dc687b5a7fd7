import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, funcsResult, notFound } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { episodeNumberIn, placeInHand } from '../common/listening.ts';
import { optionalWords, type Tool, tool } from '../common/service.ts';
import { BOOK, type Jukebox } from './jukebox.ts';
import type { Track } from './track.ts';

export const BOOK_TOOLS: Tool<{ jukebox: Jukebox }>[] = [
  tool('play_audiobook', {
    description: 'Go on with an audiobook from the library where the user left off, or go to one of its chapters.',
    input: {
      name: optionalWords('Leave it out for the one that was heard last'),
      episode: z.int().min(0).max(100_000).optional().describe("A chapter's number"),
      step: z.enum(['next', 'previous']).optional(),
    },
    isPerSpeaker: true,
    async run({ name, episode, step }, caller, { jukebox }): Promise<CallToolResult> {
      const say = SERVICE_TEXT[caller.language].music;
      const isMove = episode !== undefined || step !== undefined;
      await jukebox.library.ready();
      const place = name ? undefined : await placeInHand(jukebox.places, caller, BOOK, isMove);
      const known = name
        ? (await jukebox.best({ query: name }))?.tracks[0]
        : jukebox.library.index.get(place?.item ?? '');
      const isInSeries = episodeNumberIn(caller.state?.playing?.title ?? '') !== undefined;
      if (!known && !name && step && isInSeries) return funcsResult([{ name: `linx_${step}` }]);
      if (known && name && caller.isGuess && !isMove && !known.isSpoken)
        return jukebox.noMatch({ query: name }, caller);
      if (!known) return name ? jukebox.noMatch({ query: name }, caller) : notFound(say.noBook);
      if (!name && !isMove && place?.isPlaying) return funcsResult([{ name: 'linx_resume' }]);
      const tracks = jukebox.bookOf(known).tracks;
      if (!isMove)
        return jukebox.play(tracks, {}, caller, (_, resumed) =>
          resumed ? say.goingOn(resumed) : say.here(known.album || known.title),
        );
      const at =
        episode === undefined
          ? (await heardLast(tracks, known, jukebox, caller)) + (step === 'next' ? 1 : -1)
          : numbered(tracks, episode);
      const first = tracks[at];
      if (!first)
        return episode === undefined ? errorResult(say.noMoreEpisodes) : notFound(say.noEpisodeNumber(episode));
      return jukebox.play(tracks.slice(at), { fromFirst: true }, caller, () => say.here(first.title));
    },
  }),
];

async function heardLast(
  tracks: Track[],
  known: Track,
  { places }: Jukebox,
  { accountId, state }: Caller,
): Promise<number> {
  const items = [
    state?.playing?.bookmark?.split('/')[1],
    ...(await places.of(accountId, BOOK)).map(({ item }) => item),
  ];
  const ids = new Set(tracks.map(({ id }) => id));
  const id = items.find((item) => item !== undefined && ids.has(item)) ?? known.id;
  return tracks.findIndex((track) => track.id === id);
}

/** By the numbers in the titles, or where there are none, by counting. */
function numbered(tracks: Track[], episode: number): number {
  const numbers = tracks.map(({ title }) => episodeNumberIn(title));
  return numbers.some((number) => number !== undefined) ? numbers.indexOf(episode) : episode - 1;
}

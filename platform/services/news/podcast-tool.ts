import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { findNamed } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, funcsResult, notFound, playFuncs } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { resumeOptions, type StoredPlace } from '../../registry/devices/places.ts';
import { placeInHand } from '../common/listening.ts';
import { optionalWords, type Tool, tool } from '../common/service.ts';
import type { Episode } from './content.ts';
import type { KnownFeed } from './feeds.ts';
import { type News, read } from './news.ts';

/** What the series of a podcast's bookmarks begins with. */
const FEED = 'feed-';
/** How many feeds that have never been read are tried for "a podcast". */
const MAX_TRIED = 5;

const input = {
  name: optionalWords('The feed. Leave it out for the first podcast, or with another argument, the one heard last'),
  episode: z.int().min(0).max(1e6).optional().describe("An episode's number"),
  step: z.enum(['next', 'previous']).optional().describe('From the episode that was heard last'),
  resume: z.boolean().optional().describe('Go on with the episode that was heard last'),
};
type Wanted = z.output<z.ZodObject<typeof input>>;

export const PODCAST_TOOL: Tool<News> = tool('play_podcast', {
  description: "Play a podcast's newest episode, or another, from where the user left off.",
  input,
  isPerSpeaker: true,
  async run(wanted, caller, news): Promise<CallToolResult> {
    const { name, episode, step, resume } = wanted;
    const say = SERVICE_TEXT[caller.language].news;
    const isMove = episode !== undefined || step !== undefined;
    const inHand = isMove || resume ? await placeInHand(news.places, caller, FEED, isMove && !name) : undefined;
    const all = (await news.feeds.known(caller.accountId)).filter(
      ({ podcast, isNews }) => podcast || isNews === undefined,
    );
    const named = name ? findNamed(all, name) : all.find(({ id }) => inHand?.series === `${FEED}${id}`);
    const mayBeAny = !name && !isMove && !(resume && caller.isGuess) && all.length > 0;
    if (!named && !mayBeAny)
      return notFound(all.length === 0 ? say.noPodcast : name ? say.noFeed(name) : say.noneBegun);
    const isPlaying = inHand?.isPlaying && inHand.series === `${FEED}${named?.id}`;
    if (isPlaying && !isMove) return funcsResult([{ name: 'linx_resume' }]);
    let result: CallToolResult = notFound(say.noPodcast);
    for (const feed of named ? [named] : all.sort((a, b) => rankOf(a) - rankOf(b)).slice(0, MAX_TRIED)) {
      const content = await read(news, caller.accountId, feed);
      if (content?.episodes[0])
        return play(feed, content.episodes, wanted, isPlaying ? inHand.item : undefined, caller, news);
      if (named || !content)
        result = content ? notFound(say.noEpisode(feed.name)) : errorResult(say.failed([feed.name]));
    }
    return result;
  },
});

/** A true podcast, then news with an episode in it, then a feed that has not been read. */
function rankOf({ podcast, isNews }: KnownFeed): number {
  return podcast ? Number(isNews === true) : 2;
}

async function play(
  feed: KnownFeed,
  episodes: Episode[],
  wanted: Wanted,
  playingKey: string | undefined,
  caller: Caller,
  { places, episodeUrls }: News,
): Promise<CallToolResult> {
  const { news: say, music } = SERVICE_TEXT[caller.language];
  const series = `${FEED}${feed.id}`;
  const heard = await places.of(caller.accountId, series);
  const chosen = episodes[indexOf(wanted, episodes, playingKey ? { item: playingKey, finished: 0 } : heard[0])];
  if (!chosen)
    return errorResult(wanted.episode === undefined ? music.noMoreEpisodes : music.noEpisodeNumber(wanted.episode));
  const track = {
    audio_url: episodeUrls.urlOf(feed, chosen, caller),
    title: chosen.title || feed.name,
    ...resumeOptions(series, chosen.key, heard),
  };
  return funcsResult(
    playFuncs([track]),
    track.resume_at ? music.goingOn(track.title) : say.episode(feed.name, chosen.title),
  );
}

/** `episodes` are newest first, so the next one comes before. With no numbers in the feed, they count from its oldest. */
function indexOf(
  { episode, step, resume }: Wanted,
  episodes: Episode[],
  last?: Pick<StoredPlace, 'item' | 'finished'>,
): number {
  if (episode !== undefined) {
    const isNumbered = 2 * episodes.filter(({ number }) => number !== undefined).length >= episodes.length;
    const at = episodes.findIndex(({ number }) => number === episode);
    return at >= 0 || isNumbered ? at : episodes.length - episode;
  }
  const at = episodes.findIndex(({ key }) => key === last?.item);
  if (at < 0) return Number(step === 'previous');
  if (step) return step === 'next' ? at - 1 : at + 1;
  return resume ? at - (last?.finished ?? 0) : 0;
}

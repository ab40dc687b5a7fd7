import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import { funcsResult } from '../../../src/linx/funcs.ts';
import { absent } from '../../base/errors.ts';
import { trackFilter, tracksIn } from '../../services/music/browse.ts';
import { MAX_QUEUE } from '../../services/music/jukebox.ts';
import { playOf } from '../../services/music/radio-tools.ts';
import type { Music } from '../../services/music/service.ts';
import type { Track } from '../../services/music/track.ts';

export const playBody = z
  .object({
    track_ids: z.array(z.string().max(64)).max(MAX_QUEUE).optional(),
    playlist_id: z.string().max(64).optional(),
    radio_id: z.string().max(64).optional(),
    filter: trackFilter.optional().describe('The tracks that it lists. {} is the whole library'),
    shuffle: z.boolean().default(false),
  })
  .refine(
    ({ shuffle: _, ...what }) => Object.keys(what).length === 1,
    'give one of track_ids, playlist_id, radio_id and filter',
  );
export type PlayRequest = z.input<typeof playBody>;

/** Gives the function that makes the request's result, for a speaker that knows the platform at `baseUrl`. */
export async function resultOf(
  music: Music,
  accountId: string,
  request: PlayRequest,
): Promise<(baseUrl: string) => Promise<JsonObject>> {
  const station = request.radio_id === undefined ? undefined : await music.radios.get(accountId, request.radio_id);
  if (station) return async () => funcsResult([playOf(station)]);
  const tracks = await tracksFor(music, accountId, request);
  if (tracks.length === 0) throw absent('track', 'the library has none of those tracks');
  const how = { shuffle: request.shuffle, fromFirst: request.track_ids !== undefined };
  return (baseUrl) => music.jukebox.play(tracks, how, { accountId, baseUrl }, () => '');
}

async function tracksFor(
  { jukebox, playlists }: Music,
  accountId: string,
  { track_ids, playlist_id, filter }: PlayRequest,
): Promise<readonly Track[]> {
  const { index } = jukebox.library;
  await jukebox.library.ready();
  if (playlist_id === undefined)
    return track_ids?.flatMap((id) => index.get(id) ?? []) ?? tracksIn(index, filter ?? {});
  const entries = await playlists.entries(await playlists.get(accountId, playlist_id));
  return (await jukebox.resolve(entries)).flatMap(({ track }) => track ?? []);
}

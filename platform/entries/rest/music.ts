import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import { funcsResult } from '../../../src/linx/funcs.ts';
import { report } from '../../../src/linx/protocol.ts';
import { absent } from '../../base/errors.ts';
import type { Account } from '../../base/grant.ts';
import type { Devices } from '../../registry/devices/devices.ts';
import { album, albumsIn, trackFilter, tracksIn } from '../../services/music/browse.ts';
import { MAX_QUEUE } from '../../services/music/jukebox.ts';
import { type LibraryStatus, libraryStatus } from '../../services/music/library.ts';
import { playOf } from '../../services/music/radio-tools.ts';
import type { Music } from '../../services/music/service.ts';
import { summaryOf, type Track, trackSummary } from '../../services/music/track.ts';
import { type Route, route } from './route.ts';

const paging = z.object({
  page: z.coerce.number().int().min(1).max(1e6).default(1),
  page_size: z.coerce.number().int().min(1).max(200).default(50),
});

const playBody = z.object({
  track_ids: z.array(z.string().max(64)).max(MAX_QUEUE).optional(),
  playlist_id: z.string().max(64).optional(),
  radio_id: z.string().max(64).optional(),
  filter: trackFilter.optional().describe('The tracks that it lists. {} is the whole library'),
  shuffle: z.boolean().default(false),
});
export type PlayRequest = z.input<typeof playBody>;

export function musicRoutes({ jukebox, playlists, radios }: Music, devices: Devices): Route[] {
  const { library } = jukebox;
  const tracksFor = async (
    accountId: string,
    { track_ids, playlist_id, filter }: PlayRequest,
  ): Promise<readonly Track[]> => {
    await library.ready();
    if (playlist_id === undefined)
      return track_ids?.flatMap((id) => library.index.get(id) ?? []) ?? tracksIn(library.index, filter ?? {});
    const entries = await playlists.entries((await playlists.get(accountId, playlist_id)).id);
    return (await jukebox.resolve(entries)).flatMap(({ track }) => track ?? []);
  };
  return [
    route({
      method: 'GET',
      path: '/v1/music',
      summary: "Get the music library's size, and the progress of its scan",
      data: libraryStatus,
      handle: async ({ account }) => shownTo(account, library.status),
    }),
    route({
      method: 'POST',
      path: '/v1/music/rescan',
      summary: 'Scan the music folder now',
      data: libraryStatus,
      handle: async ({ account }) => shownTo(account, await library.rescan()),
    }),
    route({
      method: 'GET',
      path: '/v1/music/tracks',
      summary: 'Browse or search the tracks',
      query: trackFilter.extend(paging.shape),
      data: z.object({ tracks: z.array(trackSummary), total: z.int() }),
      async handle({ query }) {
        await library.ready();
        const all = tracksIn(library.index, query);
        return { tracks: pageOf(all, query).map(summaryOf), total: all.length };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/music/albums',
      summary: 'Browse the albums',
      query: paging,
      data: z.object({ albums: z.array(album), total: z.int() }),
      async handle({ query }) {
        await library.ready();
        const all = albumsIn(library.index);
        return { albums: pageOf(all, query), total: all.length };
      },
    }),
    route({
      method: 'POST',
      path: '/v1/devices/:device_id/play',
      summary: 'Play tracks, a playlist or a radio station on a device',
      body: playBody.refine(
        ({ shuffle: _, ...what }) => Object.keys(what).length === 1,
        'give one of track_ids, playlist_id, radio_id and filter',
      ),
      data: report,
      async handle({ account, params, body }) {
        const push = (result: (baseUrl: string) => JsonObject): ReturnType<Devices['push']> =>
          devices.push(account.id, params.device_id, async (baseUrl) => result(baseUrl));
        const station = body.radio_id === undefined ? undefined : await radios.get(account.id, body.radio_id);
        if (station) return push(() => funcsResult([playOf(station)]));
        const tracks = await tracksFor(account.id, body);
        if (tracks.length === 0) throw absent('track', 'the library has none of those tracks');
        return push((baseUrl) => jukebox.play(tracks, body.shuffle, { baseUrl }, () => ''));
      },
    }),
  ];
}

function pageOf<Item>(items: readonly Item[], { page, page_size }: z.output<typeof paging>): Item[] {
  return items.slice((page - 1) * page_size, page * page_size);
}

/** Only an admin sees a library's problems, as they name the operator's paths. */
function shownTo({ admin }: Account, status: LibraryStatus): LibraryStatus {
  return admin || !status.problem ? status : { ...status, problem: 'Some of the music folder cannot be read.' };
}

import { z } from 'zod';
import { report } from '../../../src/linx/protocol.ts';
import type { Account } from '../../base/grant.ts';
import type { Devices } from '../../registry/devices/devices.ts';
import {
  albumsIn,
  albumView,
  trackFilter,
  tracksIn,
  trackView,
  viewOfAlbum,
  viewOfTrack,
} from '../../services/music/browse.ts';
import { type LibraryStatus, leftOutFile, libraryStatus } from '../../services/music/library-status.ts';
import type { Music } from '../../services/music/service.ts';
import type { Track } from '../../services/music/track.ts';
import { playBody, resultOf } from './play-request.ts';
import { type Route, route } from './route.ts';

const paging = z.object({
  page: z.coerce.number().int().min(1).max(1e6).default(1),
  page_size: z.coerce.number().int().min(1).max(200).default(50),
});

export function musicRoutes(music: Music, devices: Devices): Route[] {
  const { library, media } = music.jukebox;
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
      path: '/v1/music/left-out',
      summary: 'For admins: list the files that the last scan left out, and why',
      access: 'admin',
      query: paging,
      data: z.object({ files: z.array(leftOutFile), total: z.int() }),
      handle: async ({ query }) => ({ files: pageOf(library.leftOut, query), total: library.leftOut.length }),
    }),
    route({
      method: 'GET',
      path: '/v1/music/tracks',
      summary: 'Browse or search the tracks',
      query: trackFilter.extend(paging.shape),
      data: z.object({ tracks: z.array(trackView), total: z.int() }),
      async handle({ query }) {
        await library.ready();
        const all = tracksIn(library.index, query);
        return { tracks: pageOf(all, query).map((track) => viewOfTrack(track, library.index)), total: all.length };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/music/albums',
      summary: 'Browse the albums',
      query: paging,
      data: z.object({ albums: z.array(albumView), total: z.int() }),
      async handle({ query, baseUrl }) {
        await library.ready();
        const all = albumsIn(library.index);
        return {
          albums: pageOf(all, query).map((album) =>
            viewOfAlbum(album, media.coverUrl(album.tracks[0] as Track, baseUrl)),
          ),
          total: all.length,
        };
      },
    }),
    route({
      method: 'POST',
      path: '/v1/devices/:device_id/play',
      summary: 'Play tracks, a playlist or a radio station on a device',
      body: playBody,
      data: report,
      handle: async ({ account, params, body }) =>
        devices.push(account.id, params.device_id, await resultOf(music, account.id, body)),
    }),
  ];
}

function pageOf<Item>(items: readonly Item[], { page, page_size }: z.output<typeof paging>): Item[] {
  return items.slice((page - 1) * page_size, page * page_size);
}

/** Only an admin sees a library's problems, as they name the operator's paths. */
function shownTo({ admin }: Account, status: LibraryStatus): LibraryStatus {
  const problem = status.problem && 'Some of the music folder cannot be read.';
  return admin ? status : { ...status, problem, left_out: { ...status.left_out, files: [] } };
}

import { z } from 'zod';
import { noSuch } from '../../base/errors.ts';
import { findTyped, MAX_ENTRIES, playlist, typedPlaylistName } from '../../services/music/playlists.ts';
import type { Music } from '../../services/music/service.ts';
import { type Track, trackSummary } from '../../services/music/track.ts';
import { nothing, type Route, route } from './route.ts';

const trackIds = z.array(z.string().max(64)).max(MAX_ENTRIES).default([]);
const wholePlaylist = playlist.extend({
  entries: z.array(trackSummary.extend({ missing: z.boolean().describe('Its file is not in the library now') })),
});
export type WholePlaylist = z.output<typeof wholePlaylist>;

export function playlistRoutes({ jukebox, playlists }: Music): Route[] {
  const whole = async (accountId: string, id: string): Promise<WholePlaylist> => {
    const found = await playlists.get(accountId, id);
    const entries = (await jukebox.resolve(await playlists.entries(found))).map(
      ({ track_id, title, artist, track }) => ({
        id: track_id,
        title,
        artist,
        album: track?.album ?? '',
        missing: !track,
      }),
    );
    return { ...found, tracks: entries.length, entries };
  };
  const trackOf = (id: string): Track => {
    const track = jukebox.library.index.get(id);
    if (!track) throw noSuch('track', id);
    return track;
  };
  return [
    route({
      method: 'GET',
      path: '/v1/music/playlists',
      summary: 'List your playlists',
      data: z.object({ playlists: z.array(playlist) }),
      handle: async ({ account }) => ({ playlists: await playlists.list(account.id) }),
    }),
    route({
      method: 'POST',
      path: '/v1/music/playlists',
      summary: 'Add tracks to the playlist of this name, which is made if there is none',
      body: z.object({ name: typedPlaylistName, track_ids: trackIds }),
      data: wholePlaylist,
      async handle({ account, body }) {
        const { id } = await playlists.add(account.id, body.name, body.track_ids.map(trackOf), jukebox, findTyped);
        return whole(account.id, id);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/music/playlists/:playlist_id',
      summary: 'Get a playlist, with its tracks',
      data: wholePlaylist,
      handle: ({ account, params }) => whole(account.id, params.playlist_id),
    }),
    route({
      method: 'PUT',
      path: '/v1/music/playlists/:playlist_id',
      summary: 'Rename a playlist, or take tracks out of it',
      body: z.object({ name: typedPlaylistName.optional(), remove_ids: trackIds }),
      data: wholePlaylist,
      async handle({ account, params, body }) {
        const { id } = await playlists.own(account.id, params.playlist_id);
        if (body.name !== undefined) await playlists.rename(id, body.name);
        if (body.remove_ids.length > 0) await playlists.remove(id, body.remove_ids);
        return whole(account.id, id);
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/music/playlists/:playlist_id',
      summary: 'Delete a playlist',
      data: nothing,
      async handle({ account, params }) {
        await playlists.delete((await playlists.own(account.id, params.playlist_id)).id);
        return {};
      },
    }),
  ];
}

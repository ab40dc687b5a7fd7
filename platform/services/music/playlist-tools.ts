import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { findNamed } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/services-packs.ts';
import { errorResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import { addTool, words } from '../common/service.ts';
import type { Jukebox } from './jukebox.ts';
import { playingTrack } from './media.ts';
import { FAVOURITES, playlistName as name, type Playlists } from './playlists.ts';
import type { Track } from './track.ts';

const query = words('The song, artist or album. Leave it out for the song that is playing');
const shuffle = z.boolean().optional();

export function addPlaylistTools(server: McpServer, jukebox: Jukebox, playlists: Playlists): void {
  const tools = new PlaylistTools(jukebox, playlists);
  addTool(server, 'play_playlist', {
    description: "Play one of the user's playlists.",
    input: { name, shuffle },
    run: (args, caller) => tools.play(args.name, args.shuffle, caller),
  });
  addTool(server, 'add_to_playlist', {
    description: 'Add music to a playlist, which is made if it does not exist.',
    input: { name, query, existing_only: z.boolean().optional() },
    run: async (args, caller) =>
      args.existing_only && !(await playlists.find(caller.accountId, args.name))
        ? missing(args.name, caller)
        : tools.add(args.name, args.query, caller),
  });
  addTool(server, 'remove_from_playlist', {
    description: 'Take music out of a playlist.',
    input: { name, query },
    run: (args, caller) => tools.remove(args.name, args.query, caller),
  });
  addTool(server, 'delete_playlist', {
    description: 'Delete a whole playlist.',
    input: { name },
    effect: 'destructive',
    run: (args, caller) => tools.delete(args.name, caller),
  });
  addTool(server, 'list_playlists', {
    description: "List the user's playlists.",
    input: {},
    effect: 'none',
    run: (_args, caller) => tools.list(caller),
  });
  addTool(server, 'play_favourites', {
    description: "Play the user's favourite songs.",
    input: { shuffle },
    run: (args, caller) => tools.play(FAVOURITES, args.shuffle, caller),
  });
  addTool(server, 'add_favourite', {
    description: 'Make a song a favourite.',
    input: { query },
    run: (args, caller) => tools.add(FAVOURITES, args.query, caller),
  });
  addTool(server, 'remove_favourite', {
    description: 'Take a song out of the favourites.',
    input: { query },
    run: (args, caller) => tools.remove(FAVOURITES, args.query, caller),
  });
}

class PlaylistTools {
  readonly #jukebox: Jukebox;
  readonly #playlists: Playlists;

  constructor(jukebox: Jukebox, playlists: Playlists) {
    this.#jukebox = jukebox;
    this.#playlists = playlists;
  }

  async play(name: string, shuffle: boolean | undefined, caller: Caller): Promise<CallToolResult> {
    const say = SERVICE_TEXT[caller.language].music;
    const playlist = await this.#playlists.find(caller.accountId, name);
    if (!playlist) return missing(name, caller);
    const tracks = (await this.#resolve(playlist.id)).flatMap(({ track }) => track ?? []);
    const spoken = playlist.name || say.favourites;
    if (tracks.length === 0) return errorResult(say.nothingToPlay(spoken));
    return this.#jukebox.play(tracks, shuffle ?? false, caller, (count) => say.collection(spoken, count));
  }

  async add(name: string, query: string | undefined, caller: Caller): Promise<CallToolResult> {
    const say = SERVICE_TEXT[caller.language].music;
    const tracks = await this.#meant(query, caller);
    if (tracks.length === 0) return query ? this.#jukebox.noMatch({ query }, caller) : errorResult(say.whichSong);
    try {
      const saved = await this.#playlists.add(caller.accountId, name, tracks, this.#jukebox);
      return textResult(say.added(describe(tracks, caller), saved.name || say.favourites));
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      return errorResult(say.tooMany(error.limit));
    }
  }

  async remove(name: string, query: string | undefined, caller: Caller): Promise<CallToolResult> {
    const say = SERVICE_TEXT[caller.language].music;
    const playlist = await this.#playlists.find(caller.accountId, name);
    if (!playlist) return missing(name, caller);
    const meant = new Set(await this.#meant(query, caller));
    if (!query && meant.size === 0) return errorResult(say.whichSong);
    // By its saved title too, or an entry whose file is gone could never be removed.
    const entries = (await this.#resolve(playlist.id)).filter(({ track, title }) =>
      track ? meant.has(track) : query && findNamed([{ name: title }], query),
    );
    const spoken = playlist.name || say.favourites;
    if (entries.length === 0) return errorResult(say.notIn(spoken));
    await this.#playlists.remove(
      playlist.id,
      entries.map(({ track_id }) => track_id),
    );
    return textResult(say.removed(describe(entries, caller), spoken));
  }

  async delete(name: string, caller: Caller): Promise<CallToolResult> {
    const say = SERVICE_TEXT[caller.language].music;
    const playlist = await this.#playlists.find(caller.accountId, name);
    if (!playlist) return missing(name, caller);
    await this.#playlists.delete(playlist.id);
    return textResult(say.deleted(playlist.name || say.favourites));
  }

  async list({ accountId, language }: Caller): Promise<CallToolResult> {
    const say = SERVICE_TEXT[language].music;
    const playlists = (await this.#playlists.list(accountId)).map(({ name, tracks }) => ({
      name: name || say.favourites,
      tracks,
    }));
    return textResult(say.playlists(say.join(playlists.map((playlist) => playlist.name))), { playlists });
  }

  async #meant(query: string | undefined, caller: Caller): Promise<Track[]> {
    if (query) return (await this.#jukebox.best({ query }))?.tracks ?? [];
    const playing = playingTrack(this.#jukebox.library, caller);
    return playing ? [playing] : [];
  }

  async #resolve(playlistId: string): ReturnType<Jukebox['resolve']> {
    return this.#jukebox.resolve(await this.#playlists.entries(playlistId));
  }
}

function missing(name: string, { language }: Caller): CallToolResult {
  const say = SERVICE_TEXT[language].music;
  return notFound(name === FAVOURITES ? say.noFavourites : say.noPlaylist(name));
}

function describe(tracks: Pick<Track, 'title' | 'artist'>[], { language }: Caller): string {
  const say = SERVICE_TEXT[language].music;
  return tracks.length === 1 && tracks[0] ? say.track(tracks[0]) : say.songs(tracks.length);
}

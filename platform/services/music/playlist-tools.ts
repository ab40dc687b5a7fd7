import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { findNamed } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import { asking } from '../common/dialogue.ts';
import { optionalWords, type Tool, tool } from '../common/service.ts';
import type { Jukebox } from './jukebox.ts';
import { playingTrack } from './media.ts';
import { FAVOURITES, playlistName as name, type Playlist, type Playlists } from './playlists.ts';
import type { Track } from './track.ts';

/** A ripper may have left one with every album. */
const SAID_PLAYLISTS = 20;

const query = optionalWords('The song, artist or album. Leave it out for the song that is playing');
const shuffle = z.boolean().optional();

interface Parts {
  jukebox: Jukebox;
  playlists: Playlists;
}

export const PLAYLIST_TOOLS: Tool<Parts>[] = [
  tool('play_playlist', {
    description: "Play one of the user's playlists.",
    input: { name: name.optional(), shuffle },
    isPerSpeaker: true,
    async run(args, caller, parts): Promise<CallToolResult> {
      if (args.name) return playPlaylist(parts, args.name, args.shuffle, caller);
      const [only, another] = await parts.playlists.list(caller.accountId);
      if (!only) return notFound(SERVICE_TEXT[caller.language].music.playlists(''));
      return another ? askWhich(caller) : playPlaylist(parts, only.name || FAVOURITES, args.shuffle, caller);
    },
  }),
  tool('add_to_playlist', {
    description: 'Add music to a playlist, which is made if it does not exist.',
    input: { name: name.optional(), query, existing_only: z.boolean().optional() },
    async run(args, caller, parts): Promise<CallToolResult> {
      if (!args.name) return askWhich(caller);
      const name = args.existing_only ? (await parts.playlists.find(caller.accountId, args.name))?.name : args.name;
      return name === undefined ? missing(args.name, caller) : add(parts, name, args.query, caller);
    },
  }),
  tool('remove_from_playlist', {
    description: 'Take music out of a playlist.',
    input: { name, query },
    run: (args, caller, parts) => remove(parts, args.name, args.query, caller),
  }),
  tool('delete_playlist', {
    description: 'Delete a whole playlist.',
    input: { name: name.optional() },
    effect: 'destructive',
    run: (args, caller, parts) => (args.name ? deletePlaylist(parts, args.name, caller) : askWhich(caller)),
  }),
  tool('list_playlists', {
    description: "List the user's playlists.",
    input: {},
    effect: 'none',
    run: (_args, caller, parts) => list(parts, caller),
  }),
  tool('play_favourites', {
    description: "Play the user's favourite songs.",
    input: { shuffle },
    isPerSpeaker: true,
    run: (args, caller, parts) => playPlaylist(parts, FAVOURITES, args.shuffle, caller),
  }),
  tool('add_favourite', {
    description: 'Make a song a favourite.',
    input: { query },
    run: (args, caller, parts) => add(parts, FAVOURITES, args.query, caller),
  }),
  tool('remove_favourite', {
    description: 'Take a song out of the favourites.',
    input: { query },
    run: (args, caller, parts) => remove(parts, FAVOURITES, args.query, caller),
  }),
];

export async function playPlaylist(
  parts: Parts,
  name: string,
  shuffle: boolean | undefined,
  caller: Caller,
): Promise<CallToolResult> {
  const say = SERVICE_TEXT[caller.language].music;
  const playlist = await parts.playlists.find(caller.accountId, name);
  if (!playlist) return missing(name, caller);
  const tracks = (await entriesOf(parts, playlist)).flatMap(({ track }) => track ?? []);
  const spoken = playlist.name || say.favourites;
  if (tracks.length === 0) return errorResult(say.nothingToPlay(spoken));
  return parts.jukebox.play(tracks, { shuffle }, caller, (count) => say.collection(spoken, count));
}

async function add(parts: Parts, name: string, query: string | undefined, caller: Caller): Promise<CallToolResult> {
  const say = SERVICE_TEXT[caller.language].music;
  const tracks = await tracksMeant(parts, query, caller);
  if (tracks.length === 0) return query ? parts.jukebox.noMatch({ query }, caller) : errorResult(say.whichSong);
  try {
    const saved = await parts.playlists.add(caller.accountId, name, tracks, parts.jukebox);
    return textResult(say.added(describe(tracks, caller), saved.name || say.favourites));
  } catch (error) {
    if (!(error instanceof LimitReached)) throw error;
    return errorResult(say.tooMany(error.limit));
  }
}

async function remove(parts: Parts, name: string, query: string | undefined, caller: Caller): Promise<CallToolResult> {
  const say = SERVICE_TEXT[caller.language].music;
  const playlist = await parts.playlists.find(caller.accountId, name);
  if (!playlist) return missing(name, caller);
  if (playlist.in_folder) return errorResult(say.inFolder(playlist.name));
  const meant = new Set(await tracksMeant(parts, query, caller));
  if (!query && meant.size === 0) return errorResult(say.whichSong);
  // By its saved title too, or an entry whose file is gone could never be removed.
  const entries = (await entriesOf(parts, playlist)).filter(({ track, title }) =>
    track ? meant.has(track) : query && findNamed([{ name: title }], query),
  );
  const spoken = playlist.name || say.favourites;
  if (entries.length === 0) return errorResult(say.notIn(spoken));
  await parts.playlists.remove(
    playlist.id,
    entries.map(({ track_id }) => track_id),
  );
  return textResult(say.removed(describe(entries, caller), spoken));
}

async function deletePlaylist(parts: Parts, name: string, caller: Caller): Promise<CallToolResult> {
  const say = SERVICE_TEXT[caller.language].music;
  const playlist = await parts.playlists.find(caller.accountId, name);
  if (!playlist) return missing(name, caller);
  if (playlist.in_folder) return errorResult(say.inFolder(playlist.name));
  await parts.playlists.delete(playlist.id);
  return textResult(say.deleted(playlist.name || say.favourites));
}

async function list(parts: Parts, { accountId, language }: Caller): Promise<CallToolResult> {
  const say = SERVICE_TEXT[language].music;
  const playlists = (await parts.playlists.list(accountId)).map(({ name, tracks }) => ({
    name: name || say.favourites,
    tracks,
  }));
  return textResult(say.playlists(say.join(playlists.slice(0, SAID_PLAYLISTS).map((playlist) => playlist.name))), {
    playlists,
  });
}

/** The tracks that a query names or, with no query, the one that is playing. */
async function tracksMeant(parts: Parts, query: string | undefined, caller: Caller): Promise<Track[]> {
  if (query) return (await parts.jukebox.best({ query }))?.tracks ?? [];
  const playing = playingTrack(parts.jukebox.library, caller);
  return playing ? [playing] : [];
}

async function entriesOf(parts: Parts, playlist: Omit<Playlist, 'tracks'>): ReturnType<Jukebox['resolve']> {
  return parts.jukebox.resolve(await parts.playlists.entries(playlist));
}

function askWhich({ language }: Caller): CallToolResult {
  return asking(notFound(SERVICE_TEXT[language].music.whichPlaylist), { slots: ['name'] });
}

function missing(name: string, { language }: Caller): CallToolResult {
  const say = SERVICE_TEXT[language].music;
  return notFound(name === FAVOURITES ? say.noFavourites : say.noPlaylist(name));
}

function describe(tracks: Pick<Track, 'title' | 'artist'>[], { language }: Caller): string {
  const say = SERVICE_TEXT[language].music;
  return tracks.length === 1 && tracks[0] ? say.track(tracks[0]) : say.songs(tracks.length);
}

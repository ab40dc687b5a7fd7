import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { optionalWords, type Service, tool } from '../common/service.ts';
import { type Jukebox, pickAtRandom } from './jukebox.ts';
import type { Query } from './name-index.ts';
import { PLAYLIST_TOOLS } from './playlist-tools.ts';
import type { Playlists } from './playlists.ts';
import { RADIO_TOOLS } from './radio-tools.ts';
import type { Radios } from './radios.ts';
import { addLibraryResources } from './resources.ts';
import { summaryOf, type Track } from './track.ts';

const MIX_LENGTH = 50;
/** More than this is too much to listen to. The rest is in `structuredContent`. */
const SAID_RESULTS = 5;

const queryInput = {
  query: optionalWords('What the user asked for: a title, artist, album, genre or folder, or an artist and a title'),
  title: optionalWords('Only this title'),
  artist: optionalWords('Only this artist'),
  album: optionalWords('Only this album'),
};

/** What the music tools and the REST API's music routes work with. */
export interface Music {
  jukebox: Jukebox;
  playlists: Playlists;
  radios: Radios;
}

export const musicService: Service<Music, { music: Music }> = {
  id: 'music',
  name: 'linx-music',
  description: 'Play the music library, playlists, favourites and saved radio stations',
  help: (text) => text.music.help,
  setUp: ({ music }) => music,
  tools: [
    tool('play_music', {
      description: 'Play music from the library. With no words it plays a random mix. Homophones are forgiven.',
      input: { ...queryInput, shuffle: z.boolean().optional() },
      run: ({ shuffle = false, ...query }, caller, { jukebox }) =>
        Object.values(query).some(Boolean) ? playBest(jukebox, query, shuffle, caller) : playMix(jukebox, caller),
    }),
    tool('search_music', {
      description: 'Find tracks in the library, best first, without playing them.',
      input: { ...queryInput, limit: z.int().min(1).max(100).default(10) },
      effect: 'none',
      run: ({ limit, ...query }, caller, { jukebox }) => search(jukebox, query, limit, caller),
    }),
    tool('rescan_music', {
      description: 'Look through the music folder for new, changed and removed files.',
      input: {},
      async run(_args, { language }, { jukebox }): Promise<CallToolResult> {
        const say = SERVICE_TEXT[language].music;
        const { tracks, scanning, problem } = await jukebox.library.rescan();
        const text = scanning ? say.scanning : `${problem ? say.scanProblem : ''} ${say.scanned(tracks)}`.trim();
        return textResult(text, { tracks, scanning });
      },
    }),
    ...PLAYLIST_TOOLS,
    ...RADIO_TOOLS,
  ],
  register: (server, { jukebox }) => addLibraryResources(server, jukebox.library),
};

async function playMix(jukebox: Jukebox, caller: Caller): Promise<CallToolResult> {
  await jukebox.library.ready();
  const tracks = pickAtRandom(jukebox.library.index.all(), MIX_LENGTH);
  if (tracks.length === 0) return jukebox.noMatch({}, caller);
  return jukebox.play(tracks, false, caller, () => SERVICE_TEXT[caller.language].music.mix);
}

async function playBest(jukebox: Jukebox, query: Query, shuffle: boolean, caller: Caller): Promise<CallToolResult> {
  const say = SERVICE_TEXT[caller.language].music;
  const { field, tracks = [] } = (await jukebox.best(query)) ?? {};
  const [first] = tracks;
  if (!first) return jukebox.noMatch(query, caller);
  const asked = query.query || query.title || query.album || query.artist || '';
  const shared = (name: 'artist' | 'album'): string =>
    (tracks.every((track) => track[name] === first[name]) && first[name]) || asked;
  return jukebox.play(tracks, shuffle, caller, (count) => {
    if (count === 1) return say.here(say.track(first));
    return field === 'artist'
      ? say.byArtist(shared('artist'), count)
      : say.collection(field === 'album' ? shared('album') : asked, count);
  });
}

async function search(jukebox: Jukebox, query: Query, limit: number, caller: Caller): Promise<CallToolResult> {
  const say = SERVICE_TEXT[caller.language].music;
  if (!Object.values(query).some(Boolean)) return errorResult(say.searchWhat);
  await jukebox.library.ready();
  const found = new Set<Track>();
  for (const { tracks } of jukebox.library.index.search(query)) {
    for (const track of tracks.slice(0, limit)) found.add(track);
    if (found.size >= limit) break;
  }
  if (found.size === 0) return jukebox.noMatch(query, caller);
  const tracks = [...found].slice(0, limit).map(summaryOf);
  return textResult(say.found(say.join(tracks.slice(0, SAID_RESULTS).map(say.track))), { tracks });
}

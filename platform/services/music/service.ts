import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { mentions } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, type Func, funcsResult, isNotFound, notFound, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { asking } from '../common/dialogue.ts';
import { optionalWords, type Service, tool } from '../common/service.ts';
import type { Album } from './albums.ts';
import { BOOK_TOOLS } from './book-tools.ts';
import { type Jukebox, pickAtRandom } from './jukebox.ts';
import type { Query } from './name-index.ts';
import { NOISES } from './noise.ts';
import { PLAYLIST_TOOLS, playPlaylist } from './playlist-tools.ts';
import type { Playlists } from './playlists.ts';
import type { RadioDirectory } from './radio-directory.ts';
import { playListedRadio, playSavedRadio, RADIO_TOOLS } from './radio-tools.ts';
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
  directory: RadioDirectory;
}

export const musicService: Service<Music, { music: Music }> = {
  id: 'music',
  name: 'linx-music',
  description: 'Play the music library, playlists, favourites, audiobooks and radio stations',
  help: (text) => text.music.help,
  setUp: ({ music }) => music,
  tools: [
    tool('play_music', {
      description: 'Play music from the library. With no words it plays a random mix. Homophones are forgiven.',
      input: { ...queryInput, shuffle: z.boolean().optional() },
      isAlwaysShown: true,
      isPerSpeaker: true,
      changeable: ['query'],
      async run({ shuffle = false, ...query }, caller, music): Promise<CallToolResult> {
        if (!Object.values(query).some(Boolean)) return playMix(music.jukebox, caller);
        const result = await playBest(music.jukebox, query, shuffle, caller);
        return (isNotFound(result) && query.query && (await playSaved(music, query.query, shuffle, caller))) || result;
      },
    }),
    tool('add_to_queue', {
      description: 'Play music from the library after what is playing.',
      input: { query: queryInput.query, next: z.boolean().optional().describe('Ahead of the tracks that wait') },
      isPerSpeaker: true,
      changeable: ['query'],
      run: ({ query, next }, caller, { jukebox }) => enqueue(jukebox, query, next, caller),
    }),
    tool('play_sound', {
      description: 'Play noise to sleep or work by, for twelve hours.',
      input: { sound: optionalWords(`One of ${NOISES.join(', ')}`) },
      isPerSpeaker: true,
      changeable: ['sound'],
      run: ({ sound }, caller, { jukebox }) => playSound(jukebox, sound || 'white', caller),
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
    ...BOOK_TOOLS,
    ...RADIO_TOOLS,
  ],
  register: (server, { jukebox }) => addLibraryResources(server, jukebox.library),
};

async function playMix(jukebox: Jukebox, caller: Caller): Promise<CallToolResult> {
  await jukebox.library.ready();
  const { index } = jukebox.library;
  const songs = index.remembered('songs', () => index.all().filter(({ isSpoken }) => !isSpoken));
  const tracks = songs.length > 0 ? songs : index.all();
  if (tracks.length === 0) return jukebox.noMatch({}, caller);
  return jukebox.play(
    pickAtRandom(tracks, MIX_LENGTH),
    { shuffle: true },
    caller,
    () => SERVICE_TEXT[caller.language].music.mix,
  );
}

async function playBest(jukebox: Jukebox, query: Query, shuffle: boolean, caller: Caller): Promise<CallToolResult> {
  const say = SERVICE_TEXT[caller.language].music;
  const { field, tracks: found = [] } = (await jukebox.best(query)) ?? {};
  const { tracks, album } = field === 'album' ? withoutNamesakes(jukebox, found) : { tracks: found, album: undefined };
  const [first] = tracks;
  if (!first) return jukebox.noMatch(query, caller);
  const asked = query.query || query.title || query.album || query.artist || '';
  const shared = (name: 'artist' | 'album'): string =>
    (tracks.every((track) => track[name] === first[name]) && first[name]) || asked;
  return jukebox.play(tracks, { shuffle }, caller, (count, resumed) => {
    if (resumed) return say.goingOn(resumed);
    if (album?.artist) return say.collection(say.track({ title: album.name, artist: album.artist }), count);
    if (count === 1) return say.here(say.track(first));
    return field === 'artist'
      ? say.byArtist(shared('artist'), count)
      : say.collection(field === 'album' ? shared('album') : asked, count);
  });
}

/** Of albums with one name, only the first plays. `album` is that one, if there were others. */
function withoutNamesakes({ library: { index } }: Jukebox, found: Track[]): { tracks: Track[]; album?: Album } {
  const firsts = new Map<string, Album | undefined>();
  const tracks = found.filter((track) => {
    const [name, album] = [track.album.toLowerCase(), index.albumOf(track)];
    if (!firsts.has(name)) firsts.set(name, album);
    return firsts.get(name) === album;
  });
  return { tracks, album: tracks.length < found.length && firsts.size === 1 ? [...firsts.values()][0] : undefined };
}

/** A station or a playlist of that name, for words that name nothing in the library. */
async function playSaved(
  music: Music,
  name: string,
  shuffle: boolean,
  caller: Caller,
): Promise<CallToolResult | undefined> {
  const isAnyStation = Object.values(SERVICE_TEXT).some((text) => text.music.radioWords.test(name));
  const station = await playSavedRadio(music.radios, isAnyStation ? undefined : name, caller);
  const result = isNotFound(station) ? await playPlaylist(music, name, shuffle, caller) : station;
  if (!isNotFound(result)) return result;
  // Only words that sound like a station's name are sent out of the house.
  const [stationName] = Object.values(SERVICE_TEXT).flatMap(
    ({ music: { onTheRadio, stationLike } }) => onTheRadio.exec(name)?.[1] ?? (stationLike.test(name) ? name : []),
  );
  const listed = stationName && !isAnyStation ? await playListedRadio(music.directory, stationName, caller) : result;
  return isNotFound(listed) ? undefined : listed;
}

async function enqueue(
  jukebox: Jukebox,
  query: string | undefined,
  next: boolean | undefined,
  caller: Caller,
): Promise<CallToolResult> {
  const say = SERVICE_TEXT[caller.language].music;
  if (!query) return asking(notFound(say.queueWhat), { slots: ['query'] });
  const { field, tracks: found = [] } = (await jukebox.best({ query })) ?? {};
  const tracks = field === 'album' ? withoutNamesakes(jukebox, found).tracks : found;
  if (!tracks[0]) return jukebox.noMatch({ query }, caller);
  const { items } = await jukebox.queueOf(tracks, {}, caller);
  const funcs = items.map((track): Func => ({ name: 'linx_enqueue', arguments: { ...track, ...(next && { next }) } }));
  const what = tracks.length === 1 ? say.track(tracks[0]) : say.songs(items.length);
  return funcsResult(funcs, caller.state?.playing === null ? say.here(what) : say.queued(what, next === true));
}

/** Any other sound, such as rain, is looked for in the library. */
async function playSound(jukebox: Jukebox, sound: string, caller: Caller): Promise<CallToolResult> {
  const say = SERVICE_TEXT[caller.language].music;
  const noise = NOISES.find((name) =>
    Object.values(SERVICE_TEXT).some(({ music }) => mentions(sound, music.noiseWords[name])),
  );
  if (!noise) {
    const found = await playBest(jukebox, { query: sound }, false, caller);
    return isNotFound(found) ? notFound(say.noSound(sound)) : found;
  }
  const title = say.noise(say.noiseWords[noise]);
  const func: Func = {
    name: 'linx_play',
    arguments: { audio_url: jukebox.media.noiseUrl(noise, caller.baseUrl), title },
  };
  return funcsResult([func], say.here(title));
}

async function search(jukebox: Jukebox, query: Query, limit: number, caller: Caller): Promise<CallToolResult> {
  const say = SERVICE_TEXT[caller.language].music;
  if (!Object.values(query).some(Boolean)) return asking(errorResult(say.searchWhat), { slots: ['query'] });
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

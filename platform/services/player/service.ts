import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult, type Func, funcsResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { type Service, type Tool, tool } from '../common/service.ts';
import type { Library } from '../music/library.ts';
import { playingTrack } from '../music/media.ts';
import type { Music } from '../music/service.ts';

const STOP: Func = { name: 'linx_stop', arguments: {} };
/** The volume that "unmute" sets when the earlier one is not known. */
const UNMUTED = 50;
const MAX_MUTED = 1000;

interface Player {
  library: Library;
  /** The volume that each caller had before it was muted, by `callerKey`. */
  muted: LRUCache<string, number>;
}

export const playerService: Service<Player, { music: Music }> = {
  id: 'player',
  name: 'linx-player',
  description: 'Stop, pause, skip, set the volume, and ask what is playing',
  help: (text) => text.player.help,
  setUp: ({ music }) => ({ library: music.jukebox.library, muted: new LRUCache({ max: MAX_MUTED }) }),
  tools: [
    tool('stop_playback', {
      description: 'Stop all sound, a ringing alarm too, and clear the queue.',
      input: { only_if_ringing: z.boolean().optional() },
      isPlainCommand: true,
      // Nothing may stand between the user and silence.
      neverAsks: true,
      run: ({ only_if_ringing }, { state, language }) =>
        only_if_ringing && state && !state.rung?.ringing
          ? notFound(SERVICE_TEXT[language].player.idle)
          : funcsResult([STOP]),
    }),
    queueControl('pause_playback', 'Pause the music.', 'linx_pause', 'with a track'),
    queueControl('resume_playback', 'Go on with paused music.', 'linx_resume', 'with a track'),
    queueControl('next_track', 'Skip to the next track.', 'linx_next', 'with a track'),
    // It also replays the last track of a queue that has run out.
    queueControl('previous_track', 'Go back to the previous track.', 'linx_previous', 'always'),
    tool('set_volume', {
      description: 'Set the volume to a level, or change it by an amount.',
      input: {
        level: z.number().optional().describe('From 0 to 100'),
        delta: z.number().optional().describe('From -100 to 100. 10 is a little louder, -10 a little quieter'),
      },
      isPlainCommand: true,
      run({ level, delta }, caller, { muted }): CallToolResult {
        const { language, state } = caller;
        if ((level === undefined) === (delta === undefined)) return errorResult(SERVICE_TEXT[language].player.oneOfTwo);
        // Checked here and not by the schema, so that "volume 150" gets a sentence.
        const size = level ?? Math.abs(delta ?? 0);
        if (size < 0 || size > 100) return errorResult(SERVICE_TEXT[language].player.range);
        if (level === 0 && state?.volume) muted.set(callerKey(caller), state.volume);
        const func: Func = { name: 'linx_volume', arguments: level === undefined ? { delta } : { level } };
        return funcsResult([func]);
      },
    }),
    tool('unmute', {
      description: 'Go back to the volume from before it was set to 0.',
      input: {},
      isPlainCommand: true,
      run(_args, caller, { muted }): CallToolResult {
        const func: Func = {
          name: 'linx_volume',
          arguments: { level: caller.state?.volume || muted.get(callerKey(caller)) || UNMUTED },
        };
        return funcsResult([func]);
      },
    }),
    tool('get_volume', {
      description: 'Tell the volume, from 0 to 100.',
      input: {},
      effect: 'none',
      isPlainCommand: true,
      run: (_args, { state, language }) =>
        state
          ? textResult(SERVICE_TEXT[language].player.volume(state.volume), { volume: state.volume })
          : errorResult(SERVICE_TEXT[language].player.unknown),
    }),
    tool('now_playing', {
      description: 'Tell what the speaker is playing now.',
      input: {},
      effect: 'none',
      run: (_args, caller, { library }) => nowPlaying(library, caller),
    }),
  ],
};

/** A tool that sends one func with no arguments. */
function queueControl(
  name: string,
  description: string,
  func: Func['name'],
  works: 'with a track' | 'always',
): Tool<Player> {
  return tool(name, {
    description,
    input: {},
    isPlainCommand: true,
    run: (_args, { state, language }) =>
      works === 'with a track' && state?.playing === null
        ? notFound(SERVICE_TEXT[language].player.idle)
        : funcsResult([{ name: func, arguments: {} } as Func]),
  });
}

/** Identifies a paired device, or a caller that acts as one under a label of its own. */
function callerKey({ accountId, deviceRef, deviceId }: Caller): string {
  return deviceRef ?? `${accountId} ${deviceId}`;
}

function nowPlaying(library: Library, caller: Caller): CallToolResult {
  const say = SERVICE_TEXT[caller.language].player;
  if (!caller.state) return errorResult(say.unknown);
  const { playing, queued } = caller.state;
  if (!playing) return textResult(say.idle, { playing, queued });
  const { title, artist, album } = playingTrack(library, caller) ?? {
    title: playing.title || say.untitled,
    artist: '',
    album: '',
  };
  const track = SERVICE_TEXT[caller.language].music.track({ title, artist });
  const text = playing.state === 'paused' ? say.paused(track) : say.playing(track);
  return textResult(text, { playing: { title, artist, album, state: playing.state }, queued });
}

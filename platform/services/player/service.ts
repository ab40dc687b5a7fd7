import type { McpServer } from '@modelcontextprotocol/sdk/server/mcp.js';
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { SERVICE_TEXT } from '../../../src/language/services-packs.ts';
import { errorResult, type Func, funcsResult, notFound, textResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { addTool, type Service } from '../common/service.ts';
import type { Library } from '../music/library.ts';
import { playingTrack } from '../music/media.ts';

export function playerService(library: Library): Service {
  return {
    id: 'player',
    name: 'linx-player',
    description: 'Stop, pause, skip, set the volume, and ask what is playing',
    register(server: McpServer): void {
      addControls(server);
      addVolume(server);
      addTool(server, 'now_playing', {
        description: 'Tell what the speaker is playing now.',
        input: {},
        effect: 'none',
        run: (_args, caller) => nowPlaying(library, caller),
      });
    },
  };
}

const STOP: Func = { name: 'linx_stop', arguments: {} };

function addControls(server: McpServer): void {
  addTool(server, 'stop_playback', {
    description: 'Stop all sound, a ringing alarm too, and clear the queue.',
    input: { only_if_ringing: z.boolean().optional() },
    run: ({ only_if_ringing }, { state, language }) =>
      only_if_ringing && state && !state.rung?.ringing
        ? notFound(SERVICE_TEXT[language].player.idle)
        : funcsResult([STOP]),
  });
  const controls = [
    ['pause_playback', 'linx_pause', 'Pause the music.', 'with a track'],
    ['resume_playback', 'linx_resume', 'Go on with paused music.', 'with a track'],
    ['next_track', 'linx_next', 'Skip to the next track.', 'with a track'],
    // It also replays the last track of a queue that has run out.
    ['previous_track', 'linx_previous', 'Go back to the previous track.', 'always'],
  ] as const;
  for (const [tool, name, description, works] of controls) {
    const func: Func = { name, arguments: {} };
    addTool(server, tool, {
      description,
      input: {},
      run: (_args, { state, language }) =>
        works === 'with a track' && state?.playing === null
          ? notFound(SERVICE_TEXT[language].player.idle)
          : funcsResult([func]),
    });
  }
}

const UNMUTED = 50;
const MAX_MUTED = 1000;

function addVolume(server: McpServer): void {
  /** By device, or by the label of a caller that acts as one: its volume before it was muted. */
  const muted = new LRUCache<string, number>({ max: MAX_MUTED });
  const keyOf = ({ accountId, deviceRef, deviceId }: Caller): string => deviceRef ?? `${accountId} ${deviceId}`;
  addTool(server, 'set_volume', {
    description: 'Set the volume to a level, or change it by an amount.',
    input: {
      level: z.number().optional().describe('From 0 to 100'),
      delta: z.number().optional().describe('From -100 to 100. 10 is a little louder, -10 a little quieter'),
    },
    run({ level, delta }, caller): CallToolResult {
      const { language, state } = caller;
      if ((level === undefined) === (delta === undefined)) return errorResult(SERVICE_TEXT[language].player.oneOfTwo);
      // Checked here and not by the schema, so that "volume 150" gets a sentence.
      const size = level ?? Math.abs(delta ?? 0);
      if (size < 0 || size > 100) return errorResult(SERVICE_TEXT[language].player.range);
      if (level === 0 && state?.volume) muted.set(keyOf(caller), state.volume);
      const func: Func = { name: 'linx_volume', arguments: level === undefined ? { delta } : { level } };
      return funcsResult([func]);
    },
  });
  addTool(server, 'unmute', {
    description: 'Go back to the volume from before it was set to 0.',
    input: {},
    run(_args, caller): CallToolResult {
      const func: Func = {
        name: 'linx_volume',
        arguments: { level: caller.state?.volume || muted.get(keyOf(caller)) || UNMUTED },
      };
      return funcsResult([func]);
    },
  });
  addTool(server, 'get_volume', {
    description: 'Tell the volume, from 0 to 100.',
    input: {},
    effect: 'none',
    run: (_args, { state, language }) =>
      state
        ? textResult(SERVICE_TEXT[language].player.volume(state.volume), { volume: state.volume })
        : errorResult(SERVICE_TEXT[language].player.unknown),
  });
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

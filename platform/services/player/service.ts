import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import {
  DAY_SECONDS,
  errorResult,
  type Func,
  type FuncArguments,
  funcsResult,
  notFound,
  textResult,
} from '../../../src/linx/funcs.ts';
import { MAX_SPEED, MIN_SPEED, offset, type RepeatMode, repeatMode } from '../../../src/linx/protocol.ts';
import type { Caller } from '../../base/caller.ts';
import type { Cluster, Service as Peers } from '../../cluster/cluster.ts';
import { asking, undoneBy } from '../common/dialogue.ts';
import { type Service, type Tool, tool } from '../common/service.ts';
import type { Library } from '../music/library.ts';
import { playingTrack } from '../music/media.ts';
import type { Music } from '../music/service.ts';

const STOP: Func = { name: 'linx_stop', arguments: {} };
/** The volume that "unmute" sets when the earlier one is not known. */
const UNMUTED = 50;
const SEEK_SECONDS = 30;
const MAX_MUTED = 1000;

interface Player {
  library: Library;
  /** The volume that each caller had before it was muted, by `callerKey`. */
  muted: LRUCache<string, number>;
  /** Tells the other nodes, as the caller's next request may come to any. */
  others: Peers<{ note(key: string, volume: number): unknown }>;
}

const TOOLS: Tool<Player>[] = [
  tool('stop_playback', {
    description: 'Stop all sound, a ringing alarm too, and clear the queue.',
    input: { only_if_ringing: z.boolean().optional() },
    isPlainCommand: true,
    isWholeWith: () => true,
    // Nothing may stand between the user and silence.
    neverAsks: true,
    run: ({ only_if_ringing }, { state, language }) =>
      only_if_ringing && state && !state.rung?.ringing
        ? notFound(SERVICE_TEXT[language].player.idle)
        : funcsResult([STOP]),
  }),
  queueControl('pause_playback', 'Pause the music.', 'linx_pause', 'linx_resume'),
  queueControl('resume_playback', 'Go on with paused music.', 'linx_resume', 'linx_pause'),
  queueControl('next_track', 'Skip to the next track.', 'linx_next', 'linx_previous'),
  queueControl('previous_track', 'Go back to the previous track.', 'linx_previous', 'linx_next'),
  queueControl('shuffle_queue', 'Put the tracks that wait into a random order.', 'linx_shuffle'),
  tool('seek_playback', {
    description: 'Move within the track, by some seconds or to a position.',
    input: {
      seconds: z.number().min(-DAY_SECONDS).max(DAY_SECONDS).optional().describe('Negative to go back'),
      position: offset.optional().describe('Seconds from the start'),
    },
    isPlainCommand: true,
    isWholeWith: () => true,
    run({ seconds = SEEK_SECONDS, position }, caller): CallToolResult {
      if (position !== undefined) return withTrack(caller, funcsResult([seeking({ position })]));
      return withTrack(
        caller,
        undoneBy(funcsResult([seeking({ seconds })]), { funcs: [seeking({ seconds: -seconds })] }),
      );
    },
  }),
  tool('set_repeat', {
    description: 'Repeat one track, all of the queue, or nothing.',
    input: { mode: repeatMode },
    isPlainCommand: true,
    isWholeWith: () => true,
    run({ mode }, caller): CallToolResult {
      const [func, undo] = [repeating(mode), repeating(caller.state?.repeat ?? 'off')];
      const said = SERVICE_TEXT[caller.language].player.repeat[mode];
      return withTrack(caller, undoneBy(funcsResult([func], said), { funcs: [undo] }));
    },
  }),
  tool('set_speed', {
    description: 'Play a podcast or a book faster or slower.',
    input: {
      speed: z.number().optional().describe(`From ${MIN_SPEED} to ${MAX_SPEED}. 1 is normal`),
      delta: z.number().optional().describe('0.25 is a little faster, -0.25 a little slower'),
    },
    isPlainCommand: true,
    isWholeWith: () => true,
    run({ speed, delta = 0 }, caller): CallToolResult {
      const [say, { speed: was = 1, live, bookmark } = {}] = [
        SERVICE_TEXT[caller.language].player,
        caller.state?.playing ?? undefined,
      ];
      const wanted = Math.round(100 * (speed ?? was + delta)) / 100;
      if (live) return errorResult(say.liveSpeed);
      // While music plays, "play Faster" asks for a song.
      if (caller.isGuess && !bookmark) return notFound(say.idle);
      if (wanted < MIN_SPEED || wanted > MAX_SPEED) return errorResult(say.speedRange(MIN_SPEED, MAX_SPEED));
      const funcOf = (to: number): Func => ({ name: 'linx_speed', arguments: { speed: to } });
      return withTrack(caller, undoneBy(funcsResult([funcOf(wanted)], say.speed(wanted)), { funcs: [funcOf(was)] }));
    },
  }),
  tool('set_sleep_timer', {
    description: 'Stop the music after a time, with no ring. 0 seconds calls that off.',
    input: { seconds: z.number().min(0).max(DAY_SECONDS).optional() },
    isPlainCommand: true,
    isWholeWith: () => true,
    changeable: ['duration'],
    run({ seconds }, { language }): CallToolResult {
      const { player: say, schedule } = SERVICE_TEXT[language];
      if (seconds === undefined) return asking(notFound(schedule.needsLength), { slots: ['duration'] });
      if (seconds === 0) return funcsResult([sleeping(0)], say.sleepOff);
      return undoneBy(funcsResult([sleeping(seconds)], say.sleepIn(schedule.duration(seconds))), {
        funcs: [sleeping(0)],
      });
    },
  }),
  tool('set_volume', {
    description: 'Set the volume to a level, or change it by an amount.',
    input: {
      level: z.number().optional().describe('From 0 to 100'),
      delta: z.number().optional().describe('From -100 to 100. 10 is a little louder, -10 a little quieter'),
    },
    isPlainCommand: true,
    isWholeWith: ({ level, delta }) => (level ?? delta) !== undefined,
    changeable: ['level'],
    async run({ level, delta }, caller, { muted, others }): Promise<CallToolResult> {
      const { language, state } = caller;
      if (level === undefined && delta === undefined)
        return asking(notFound(SERVICE_TEXT[language].player.whichVolume), { slots: ['level'] });
      if (level !== undefined && delta !== undefined) return errorResult(SERVICE_TEXT[language].player.oneOfTwo);
      // Checked here and not by the schema, so that "volume 150" gets a sentence.
      const size = level ?? Math.abs(delta ?? 0);
      if (size < 0 || size > 100) return errorResult(SERVICE_TEXT[language].player.range);
      if (level === 0 && state?.volume) {
        muted.set(callerKey(caller), state.volume);
        await others.tell('note', callerKey(caller), state.volume).catch(() => {});
      }
      const func: Func = { name: 'linx_volume', arguments: level === undefined ? { delta } : { level } };
      const undo: Func[] = state ? [{ name: 'linx_volume', arguments: { level: state.volume } }] : [];
      return undoneBy(funcsResult([func]), { funcs: undo });
    },
  }),
  tool('unmute', {
    description: 'Go back to the volume from before it was set to 0.',
    input: {},
    isPlainCommand: true,
    isWholeWith: () => true,
    run(_args, caller, { muted }): CallToolResult {
      const func: Func = {
        name: 'linx_volume',
        arguments: { level: caller.state?.volume || muted.get(callerKey(caller)) || UNMUTED },
      };
      const undo: Func = { name: 'linx_volume', arguments: { level: caller.state?.volume ?? 0 } };
      return undoneBy(funcsResult([func]), { funcs: [undo] });
    },
  }),
  tool('get_volume', {
    description: 'Tell the volume, from 0 to 100.',
    input: {},
    effect: 'none',
    isPlainCommand: true,
    isWholeWith: () => true,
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
];

export const playerService: Service<Player, { music: Music; cluster: Cluster }> = {
  id: 'player',
  name: 'linx-player',
  description: 'Stop, pause, skip, seek, repeat, set the volume, and ask what is playing',
  help: (text) => text.player.help,
  setUp({ music, cluster }): Player {
    const muted = new LRUCache<string, number>({ max: MAX_MUTED });
    const others = cluster.offer('muted', { note: (key: string, volume: number) => void muted.set(key, volume) });
    return { library: music.jukebox.library, muted, others };
  },
  tools: TOOLS.map((each) => ({ ...each, isPerSpeaker: true })),
};

/** A tool that sends one func with no arguments. */
function queueControl(name: string, description: string, func: Func['name'], opposite?: Func['name']): Tool<Player> {
  const bare = (funcName: Func['name']): Func => ({ name: funcName, arguments: {} }) as Func;
  return tool(name, {
    description,
    input: {},
    isPlainCommand: true,
    isWholeWith: () => true,
    run(_args, caller): CallToolResult {
      const result = undoneBy(funcsResult([bare(func)]), { funcs: opposite ? [bare(opposite)] : [] });
      // It also replays the last track of a queue that has run out.
      return func === 'linx_previous' ? result : withTrack(caller, result);
    },
  });
}

/** The result, unless the speaker is known to play nothing. */
function withTrack({ state, language }: Caller, result: CallToolResult): CallToolResult {
  return state?.playing === null ? notFound(SERVICE_TEXT[language].player.idle) : result;
}

function seeking(to: FuncArguments<'linx_seek'>): Func {
  return { name: 'linx_seek', arguments: to };
}

function repeating(mode: RepeatMode): Func {
  return { name: 'linx_repeat', arguments: { mode } };
}

function sleeping(seconds: number): Func {
  return { name: 'linx_sleep', arguments: { seconds } };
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
  const { song } = playing;
  const track = song ? say.onStation(song, title) : SERVICE_TEXT[caller.language].music.track({ title, artist });
  const text = playing.state === 'paused' ? say.paused(track) : say.playing(track);
  return textResult(text, { playing: { title, artist, album, state: playing.state, ...(song && { song }) }, queued });
}

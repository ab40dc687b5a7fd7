import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import {
  DAY_SECONDS,
  errorResult,
  type Func,
  funcsResult,
  MAX_FUNCS,
  notFound,
  type Playable,
  playFuncs,
  refusalOf,
  textResult,
  wordsOf,
} from '../../../src/linx/funcs.ts';
import type { MusicState } from '../../../src/linx/protocol.ts';
import type { Control } from '../../../src/playback/controls.ts';
import { tracksIn } from '../../../src/playback/plan.ts';
import type { Caller } from '../../base/caller.ts';
import { ApiError } from '../../base/errors.ts';
import type { DeviceLink } from '../../registry/devices/devices.ts';
import { optionalWords, type Tool, tool } from '../common/service.ts';
import { allowed, noSpeaker, type Parts, send, speakersCalled } from './send.ts';

const PLAY_MUSIC = { service: 'music', name: 'play_music' };
const PLAY_PODCAST = { service: 'news', name: 'play_podcast' };
const LEAVE: Func = { name: 'linx_group', arguments: { id: null } };
const STOP: Func = { name: 'linx_stop', arguments: {} };

export const speaker = optionalWords("A speaker's or a group's name. Leave it out for all speakers");

export const PLAY_TOOLS: Tool<Parts>[] = [
  tool('play_on_speaker', {
    description: "Play music or a station on another of the user's speakers, or in step on a group or on all.",
    input: { query: optionalWords('A title, artist, album, playlist or station. Leave it out for a mix'), speaker },
    callsTool: PLAY_MUSIC,
    run: ({ speaker: name, ...args }, caller, parts, signal) =>
      playFrom(PLAY_MUSIC, args, name, { caller, signal }, parts),
  }),
  tool('play_podcast_on_speaker', {
    description: "Play a podcast's newest episode on another of the user's speakers, or in step on a group or on all.",
    input: { name: optionalWords('The feed'), speaker },
    callsTool: PLAY_PODCAST,
    run: ({ speaker: name, ...args }, caller, parts, signal) =>
      playFrom(PLAY_PODCAST, args, name, { caller, signal }, parts),
  }),
  tool('move_playback', {
    description: 'Carry on with what is playing on another speaker, on a group or on all, from the same second.',
    input: {
      speaker,
      here: z.boolean().optional().describe('To the speaker that is asked, in place of `speaker`'),
      from: optionalWords(
        'The speaker that plays it. Leave it out for the one that is asked, or else the one that plays',
      ),
      keep: z.boolean().optional().describe('It also goes on where it is'),
    },
    namesSpeakers: true,
    async run({ speaker: name, here, from, keep }, caller, parts): Promise<CallToolResult> {
      const say = SERVICE_TEXT[caller.language];
      const all = await speakersCalled(parts, caller, undefined);
      const isOwn = ({ ref }: DeviceLink): boolean => ref === caller.deviceRef;
      const wanted = here ? all.filter(isOwn) : await speakersCalled(parts, caller, name);
      if (wanted.length === 0) return noSpeaker(name, caller);
      const source = sourceAmong(
        from ? await speakersCalled(parts, caller, from) : all,
        (link) => isOwn(link) !== (here === true),
      );
      const session = source && (await parts.groupSessions.of(source.ref));
      const tracks = session?.tracks ?? (await source?.speaker?.queue().catch(() => [])) ?? [];
      if (!source || tracks.length === 0) return notFound(say.player.idle);
      const permitted = await allowed(funcsResult(playFuncs(tracks.slice(0, 1))), caller, parts.gateway());
      if (refusalOf(permitted)) return permitted as CallToolResult;

      const playing = all.filter((link) => link.ref === source.ref || session?.members.includes(link.ref));
      const targets = all.filter((link) => [...wanted, ...(keep ? playing : [])].some(({ ref }) => ref === link.ref));
      const controls = controlsFor(source.speaker?.state);
      const result = await playOn(
        targets,
        { tracks: tracks.slice(0, MAX_FUNCS - controls.length), controls },
        caller,
        parts,
      );
      if (result.isError) return result;
      // Where it has arrived, it is a new queue.
      if (session) await parts.groupSessions.end(session.id);
      else if (!targets.includes(source)) {
        if (isOwn(source)) return funcsResult([STOP], wordsOf(result));
        await send(parts.devices, [source], caller, () => funcsResult([STOP]));
      }
      return result;
    },
  }),
  tool('stop_on_speaker', {
    description: "Stop the sound on another of the user's speakers, on a group or on all. Other rooms play on.",
    input: { speaker, here: z.boolean().optional().describe('On the speaker that is asked, in place of `speaker`') },
    async run({ speaker: name, here }, caller, parts): Promise<CallToolResult> {
      const targets = (await speakersCalled(parts, caller, name)).filter(
        ({ ref }) => !here || ref === caller.deviceRef,
      );
      if (targets.length === 0) return noSpeaker(name, caller);
      const result = await allowed(funcsResult([STOP]), caller, parts.gateway());
      if (refusalOf(result)) return result as CallToolResult;
      const members = await parts.groupSessions.drop(targets.map(({ ref }) => ref));
      return send(parts.devices, targets, caller, () => (members.length > 0 ? funcsResult([LEAVE, STOP]) : result));
    },
  }),
];

/** Calls the agent's own instance of a service, so that its binding and its tool config hold, and plays what that gives. */
async function playFrom(
  source: { service: string; name: string },
  args: JsonObject,
  name: string | undefined,
  call: { caller: Caller; signal: AbortSignal },
  parts: Parts,
): Promise<CallToolResult> {
  const { caller } = call;
  const instance = (await parts.gateway().agent(caller.agentId)).builtin(source.service);
  if (!instance) return errorResult(SERVICE_TEXT[caller.language].announcements.noMusic);
  const targets = await speakersCalled(parts, caller, name);
  if (targets.length === 0) return noSpeaker(name, caller);
  const found = await instance.request('tools/call', { name: source.name, arguments: args }, call);
  const result = await allowed(found, caller, parts.gateway());
  if (refusalOf(result)) return result as CallToolResult;
  return playOn(targets, { tracks: tracksIn(result), words: wordsOf(result), mayDrift: !name }, caller, parts);
}

/** What sets another queue's repeat and sleep timer like this one's. */
function controlsFor({ repeat, sleep_at }: Partial<MusicState> = {}): Control[] {
  const seconds = sleep_at && Math.min(DAY_SECONDS, Math.max(1, (Date.parse(sleep_at) - Date.now()) / 1000));
  return [
    ...(repeat ? [{ name: 'linx_repeat', arguments: { mode: repeat } } as const] : []),
    ...(seconds ? [{ name: 'linx_sleep', arguments: { seconds } } as const] : []),
  ];
}

/** One that sounds beats one that is paused. Among equals, one that `isLikely`. */
function sourceAmong(links: DeviceLink[], isLikely: (link: DeviceLink) => boolean): DeviceLink | undefined {
  const scoreOf = (link: DeviceLink): number =>
    2 * Number(isLikely(link)) + Number(link.speaker?.state?.playing?.state !== 'paused');
  return links.filter(({ speaker }) => speaker?.state?.playing).sort((a, b) => scoreOf(b) - scoreOf(a))[0];
}

interface Programme {
  tracks: Playable[];
  /** They run once the tracks have begun. */
  controls?: Control[];
  words?: string;
  /** Several speakers play apart if the platform cannot keep them in step. */
  mayDrift?: boolean;
}

async function playOn(
  targets: DeviceLink[],
  { tracks, controls = [], words = '', mayDrift }: Programme,
  caller: Caller,
  { devices, groupSessions, urls }: Parts,
): Promise<CallToolResult> {
  const say = SERVICE_TEXT[caller.language].announcements;
  const { missing } = groupSessions;
  const isAlone = targets.length === 1 || targets.every(({ speaker }) => !speaker);
  if (isAlone || (mayDrift && missing.length > 0)) {
    // Each speaker gets our URLs at the address by which it knows the platform.
    const at = (baseUrl: string): Playable[] =>
      tracks.map((track) => ({ ...track, audio_url: urls.at(baseUrl, track.audio_url) ?? track.audio_url }));
    const result = await send(devices, targets, caller, (baseUrl) =>
      funcsResult([...playFuncs(at(baseUrl)), ...controls], words),
    );
    return isAlone || result.isError ? result : withWords(result, say.install(missing));
  }
  if (missing.length > 0) return errorResult(say.install(missing));
  try {
    const { playing, offline, declined } = await groupSessions.play(caller.accountId, targets, tracks, controls);
    const lacking = declined.filter(({ reason }) => reason.includes('snapclient')).map(({ name }) => name);
    const others = declined.map(({ name }) => name).filter((name) => !lacking.includes(name));
    const text = [
      playing.length > 0 && `${words} ${say.reached(playing)}`.trim(),
      lacking.length > 0 && say.installOn(lacking),
      others.length > 0 && say.declined(others),
      offline.length > 0 && say.missed(offline),
    ].filter(Boolean);
    return playing.length > 0 ? textResult(text.join(' ')) : errorResult(text.join(' '));
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    return errorResult(say.notTogether(error.detail));
  }
}

function withWords(result: CallToolResult, more: string): CallToolResult {
  const [funcs, text] = [playFuncs(tracksIn(result)), `${wordsOf(result)} ${more}`];
  return funcs.length > 0 ? funcsResult(funcs, text) : textResult(text);
}

import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import { findNamed, mentions } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import {
  DAY_SECONDS,
  errorResult,
  type Func,
  funcsOf,
  funcsResult,
  notFound,
  refusalOf,
  textResult,
  wordsOf,
} from '../../../src/linx/funcs.ts';
import { MAX_TURN_TEXT, type Report } from '../../../src/linx/protocol.ts';
import type { Caller } from '../../base/caller.ts';
import type { Gateway } from '../../gateway/gateway.ts';
import type { Device, Devices } from '../../registry/devices/devices.ts';
import { asking, undoneBy } from '../common/dialogue.ts';
import { optionalWords, type Service, type ServiceParts, tool } from '../common/service.ts';

const speaker = optionalWords("A speaker's name. Leave it out for all of them");

/** What one speaker is to be sent, given the base of the URLs that it can reach. */
type ResultFor = (baseUrl: string) => Promise<JsonObject>;

const PLAY_MUSIC = { service: 'music', name: 'play_music' };

export const announcementsService: Service<ServiceParts> = {
  id: 'announcements',
  name: 'linx-announcements',
  description: 'Say or play something on another of your speakers, or on all',
  help: (text) => text.announcements.help,
  setUp: (parts) => parts,
  tools: [
    tool('announce', {
      description: "Say a message on another of the user's speakers, or on all.",
      input: {
        text: z.string().trim().max(MAX_TURN_TEXT).optional(),
        speaker,
        addressed: z
          .string()
          .max(MAX_TURN_TEXT)
          .optional()
          .describe("In place of both: a message that starts with the speaker's name"),
      },
      async run({ text = '', speaker: name, addressed }, caller, { devices }): Promise<CallToolResult> {
        const named = addressed
          ? (await devices.list(caller.accountId))
              .sort((a, b) => b.name.length - a.name.length)
              .find((each) => addressed.startsWith(each.name))
          : undefined;
        const message = named ? messageIn(addressed?.slice(named.name.length) ?? '') : text;
        const say = SERVICE_TEXT[caller.language].announcements;
        if (addressed && !named && !message) return notFound(say.noSpeaker(addressed));
        if (!message) return asking(notFound(say.noText), { slots: ['text'] });
        return send(devices, named?.name ?? name, caller, async () => textResult(message));
      },
    }),
    tool('play_on_speaker', {
      description: "Play music from the library on another of the user's speakers, or on all. They are not in step.",
      input: { query: optionalWords('A title, artist or album. Leave it out for a mix'), speaker },
      callsTool: PLAY_MUSIC,
      async run({ query, speaker: name }, caller, { devices, gateway }, signal): Promise<CallToolResult> {
        // Through the agent's own music instance, so that its binding and its tool config hold.
        const music = (await gateway().agent(caller.agentId)).builtin(PLAY_MUSIC.service);
        if (!music) return errorResult(SERVICE_TEXT[caller.language].announcements.noMusic);
        let chosen: Promise<JsonObject> | undefined;
        return send(devices, name, caller, async (baseUrl) => {
          chosen ??= music.request('tools/call', { name: PLAY_MUSIC.name, arguments: { query } }, { caller, signal });
          return allowed(withBase(await chosen, caller.baseUrl, baseUrl), caller, gateway());
        });
      },
    }),
    tool('stop_on_speaker', {
      description: "Stop the sound on another of the user's speakers, or on all.",
      input: { speaker },
      run: (args, caller, { devices, gateway }) =>
        send(devices, args.speaker, caller, () => allowed(funcsResult([{ name: 'linx_stop' }]), caller, gateway())),
    }),
    tool('set_do_not_disturb', {
      description: 'Hold announcements back on this speaker, or let them through again. Alarms still ring.',
      input: {
        on: z.boolean().default(true),
        seconds: z
          .number()
          .min(0)
          .max(7 * DAY_SECONDS)
          .optional(),
      },
      isPlainCommand: true,
      isPerSpeaker: true,
      changeable: ['duration'],
      run({ on, seconds }, { language, state }): CallToolResult {
        const { announcements: say, schedule } = SERVICE_TEXT[language];
        const wasOn = state?.do_not_disturb === true;
        if (state && !on && !wasOn) return notFound(say.notQuiet);
        const func: Func = { name: 'linx_do_not_disturb', arguments: { on, ...(seconds && { seconds }) } };
        const said = on ? say.quiet(seconds ? schedule.duration(seconds) : undefined) : say.notQuiet;
        return undoneBy(funcsResult([func], said), { funcs: [{ name: func.name, arguments: { on: wasOn } }] });
      },
    }),
    tool('list_speakers', {
      description: "List the user's speakers.",
      input: {},
      effect: 'none',
      async run(_args, { accountId, language }, { devices }): Promise<CallToolResult> {
        const say = SERVICE_TEXT[language].announcements;
        const speakers = (await devices.list(accountId)).map(({ name, online }) => ({ name, online }));
        const names = speakers.map(({ name, online }) => (online ? name : say.offline(name)));
        return textResult(names.length > 0 ? say.speakers(names) : say.none, { speakers });
      },
    }),
  ],
};

/** Drops the funcs that the called instance may not send, so that a push passes the same rules as its results. */
async function allowed(result: JsonObject, caller: Caller, gateway: Gateway): Promise<JsonObject> {
  const [instance, kept] = [await gateway.instance(caller.instanceId ?? ''), { ...result }];
  const isEmptied = !instance || (instance.dropFuncs(kept, caller) && funcsOf(kept).length === 0);
  return isEmptied ? errorResult(SERVICE_TEXT[caller.language].announcements.notAllowed) : kept;
}

/** Takes the message from what follows a speaker's name, in whichever language that is. */
function messageIn(afterName: string): string {
  const lengths = Object.values(SERVICE_TEXT).map(
    ({ announcements }) => announcements.afterSpeakerName.exec(afterName)?.[0].length ?? 0,
  );
  return afterName.slice(Math.max(...lengths));
}

/**
 * Pushes a result to the named speaker, or to all. The caller's own speaker gets its funcs in the tool's result
 * instead, as a pushed stop would cancel the very turn that asked.
 */
async function send(
  devices: Devices,
  name: string | undefined,
  caller: Caller,
  resultFor: ResultFor,
): Promise<CallToolResult> {
  const { accountId, language, deviceRef, deviceId } = caller;
  const say = SERVICE_TEXT[language].announcements;
  const all = await devices.list(accountId);
  const targets = name ? speakersCalled(all, name) : all;
  if (targets.length === 0) return notFound(name ? say.noSpeaker(name) : say.none);
  const own = await resultFor(caller.baseUrl);
  if (refusalOf(own)) return own as CallToolResult;

  const isOwn = (device: Device): boolean => deviceRef !== undefined && device.device_id === deviceId;
  const others = targets.filter((device) => !isOwn(device));
  const outcomes = await Promise.all(
    others.map((device) =>
      devices.push(accountId, device.device_id, resultFor).then(
        (report) => outcomeOf(report, device),
        () => 'missed',
      ),
    ),
  );
  const namesWith = (outcome: string): string[] =>
    others.filter((_, index) => outcomes[index] === outcome).map((device) => device.name);
  const [reached, held, declined, missed] = ['reached', 'held', 'declined', 'missed'].map(namesWith) as [
    string[],
    string[],
    string[],
    string[],
  ];
  const hasOwn = targets.some(isOwn);
  const text = [
    hasOwn && wordsOf(own),
    reached.length > 0 && say.reached(reached),
    held.length > 0 && say.held(held),
    declined.length > 0 && say.declined(declined),
    missed.length > 0 && say.missed(missed),
  ]
    .filter(Boolean)
    .join(' ');
  if (hasOwn) return funcsResult(funcsOf(own) as { name: string }[], text);
  return reached.length + held.length > 0 ? textResult(text) : errorResult(text);
}

/** A queue with one bad track still plays, so only a speaker that ran no func has declined. */
function outcomeOf({ funcs, said }: Report, { state }: Device): 'reached' | 'held' | 'declined' {
  if (state?.do_not_disturb && funcs.length + said.length === 0) return 'held';
  return funcs.length > 0 && funcs.every(({ status }) => status === 'skipped') ? 'declined' : 'reached';
}

function speakersCalled(all: Device[], name: string): Device[] {
  const exact = findNamed(all, name) ?? all.find(({ device_id }) => device_id.toLowerCase() === name.toLowerCase());
  return exact ? [exact] : all.filter((device) => mentions(device.name, name));
}

/** Each speaker gets the same tracks, at the address by which it knows the platform. */
function withBase(result: JsonObject, from: string, to: string): JsonObject {
  const moved = JSON.stringify(result.structuredContent ?? null).replaceAll(`"${from}/`, `"${to}/`);
  return { ...result, structuredContent: JSON.parse(moved) ?? undefined };
}

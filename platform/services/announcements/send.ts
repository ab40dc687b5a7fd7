import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../../src/base/json.ts';
import { findNamed, mentions } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import {
  errorResult,
  funcsOf,
  funcsResult,
  notFound,
  refusalOf,
  textResult,
  wordsOf,
} from '../../../src/linx/funcs.ts';
import type { Report } from '../../../src/linx/protocol.ts';
import type { Caller } from '../../base/caller.ts';
import type { Gateway } from '../../gateway/gateway.ts';
import type { SignedUrls } from '../../http/signed-urls.ts';
import type { DeviceLink, Devices } from '../../registry/devices/devices.ts';
import type { SpeakerGroups } from '../../registry/devices/groups.ts';
import type { ServiceParts } from '../common/service.ts';
import type { GroupSessions } from '../groups/sessions.ts';

/** What the tools for other speakers need beyond `ServiceParts`. */
export interface GroupParts {
  groups: SpeakerGroups;
  groupSessions: GroupSessions;
  urls: SignedUrls;
}
export type Parts = ServiceParts & GroupParts;

/** What one speaker is to be sent, given the base of the URLs that it can reach. */
type ResultFor = (baseUrl: string) => JsonObject;

/** The speakers that a name means: one, a group's, or those that have it in their names. With no name, all. */
export async function speakersCalled(
  { devices, groups }: Parts,
  { accountId }: Caller,
  name: string | undefined,
): Promise<DeviceLink[]> {
  const all = await devices.links(accountId);
  if (!name) return all;
  const exact = findNamed(all, name) ?? all.find(({ deviceId }) => deviceId.toLowerCase() === name.toLowerCase());
  if (exact) return [exact];
  const group = findNamed(await groups.list(accountId), name);
  return all.filter((link) => (group ? group.device_ids.includes(link.deviceId) : mentions(link.name, name)));
}

export function noSpeaker(name: string | undefined, { language }: Caller): CallToolResult {
  const say = SERVICE_TEXT[language].announcements;
  return notFound(name ? say.noSpeaker(name) : say.none);
}

/** Drops the funcs that the called instance may not send, so that a push passes the same rules as its results. */
export async function allowed(result: JsonObject, caller: Caller, gateway: Gateway): Promise<JsonObject> {
  const [instance, kept] = [await gateway.instance(caller.instanceId ?? ''), { ...result }];
  const isEmptied = !instance || (instance.dropFuncs(kept, caller) && funcsOf(kept).length === 0);
  return isEmptied ? errorResult(SERVICE_TEXT[caller.language].announcements.notAllowed) : kept;
}

/**
 * Pushes a result to these speakers. The caller's own speaker gets its funcs in the tool's result instead, as a pushed
 * stop would cancel the very turn that asked.
 */
export async function send(
  devices: Devices,
  targets: DeviceLink[],
  caller: Caller,
  resultFor: ResultFor,
): Promise<CallToolResult> {
  const { accountId, language, deviceRef } = caller;
  const say = SERVICE_TEXT[language].announcements;
  const own = resultFor(caller.baseUrl);
  if (refusalOf(own)) return own as CallToolResult;

  const others = targets.filter(({ ref }) => ref !== deviceRef);
  const outcomes = await Promise.all(
    others.map((link) =>
      devices
        .push(accountId, link.deviceId, async (baseUrl) => resultFor(baseUrl))
        .then(
          (report) => outcomeOf(report, link),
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
  const hasOwn = others.length < targets.length;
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
function outcomeOf({ funcs, said }: Report, { speaker }: DeviceLink): 'reached' | 'held' | 'declined' {
  if (speaker?.state?.do_not_disturb && funcs.length + said.length === 0) return 'held';
  return funcs.length > 0 && funcs.every(({ status }) => status === 'skipped') ? 'declined' : 'reached';
}

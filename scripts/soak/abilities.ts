import type { Status } from '../../device/device.ts';
import type { JsonObject } from '../../src/base/json.ts';
import { type Report, report } from '../../src/linx/protocol.ts';
import { until } from '../bench/harness.ts';
import { type Ledger, rolesOf } from './ledger.ts';
import type { Speaker } from './speaker.ts';
import { PHRASE, type World } from './world.ts';

/** Something that a working device does. It throws if it did not. */
export type Ability = (signal: AbortSignal) => Promise<unknown>;

/** All that this device can do, by name. What comes of each try goes into the ledger. */
export function abilitiesOf(speaker: Speaker, world: World, ledger: Ledger): Map<string, Ability> {
  const { platform, remotes, pipe, trackUrl } = world;
  const push = async (funcs: JsonObject[], signal: AbortSignal): Promise<Report> =>
    report.parse(await platform.api('POST', `/v1/devices/${speaker.id}/funcs`, { funcs }, signal));

  /** Does `work`, and waits for the event that it should lead to. */
  const causing = async (
    isIt: (event: JsonObject) => boolean,
    signal: AbortSignal,
    work: () => Promise<unknown>,
  ): Promise<void> => {
    const [{ events }, from] = [speaker, speaker.events.length];
    await work();
    await until('an event', () => events.slice(from).some(isIt) || signal.throwIfAborted());
  };

  const call =
    (tool: string): Ability =>
    (signal) => {
      const mark = ledger.newMark(speaker.id);
      return causing(
        ({ role_prompt }) => role_prompt === rolesOf(mark)[1],
        signal,
        async () => {
          const result = await speaker.command<JsonObject>({ command: 'call', tool, args: { mark } }, signal);
          const seen = result.structuredContent as JsonObject | undefined;
          if (!seen?.mark) throw new Error(JSON.stringify(result).slice(0, 200));
          ledger.answered(mark, seen);
        },
      );
    };

  const takePush: Ability = async (signal) => {
    const mark = ledger.newMark(speaker.id);
    const roles = rolesOf(mark);
    const { funcs } = await push(
      roles.map((role_prompt) => ({ name: 'change_role', arguments: { role_prompt } })),
      signal,
    );
    ledger.counts.answered++;
    const done = roles.filter((_, at) => funcs[at]?.status === 'done');
    for (const role of done) ledger.acknowledged(role);
    if (done.length < roles.length) throw new Error(JSON.stringify(funcs));
  };

  const play: Ability = (signal) => {
    const audio_url = `${trackUrl}?${performance.now()}`;
    return causing(
      ({ event, url }) => event === 'play.started' && url === audio_url,
      signal,
      () => push([{ name: 'linx_play', arguments: { audio_url } }], signal),
    );
  };

  // Only a turn's marks hold a UUID after the device's id.
  const takeTurn: Ability = (signal) =>
    causing(
      ({ role_prompt }) => / \S{36} 2$/.test(String(role_prompt)),
      signal,
      () => speaker.command({ command: 'ask', text: PHRASE }, signal),
    );

  const hear: Ability = async (signal) => {
    const mic = async (): Promise<Status['mic']> => (await speaker.command<Status>({ command: 'status' }, signal)).mic;
    if ((await mic()) === 'off') {
      await speaker.command({ command: 'listen' }, signal);
      await speaker.command({ command: 'stop' }, signal);
    }
    await until('the microphone', async () => (await mic()) === 'up');
  };

  const tools = [...remotes, pipe].map(({ tool }) => tool).concat(speaker.hasOwnServer ? ['own'] : []);
  return new Map([
    speaker.isAloud ? ['hear', hear] : ['take a turn', takeTurn],
    ['take a push', takePush],
    ['play', play],
    ...tools.map((tool) => [`call ${tool}`, call(tool)] as const),
  ]);
}

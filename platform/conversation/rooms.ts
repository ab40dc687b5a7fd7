import type { JsonObject } from '../../src/base/json.ts';
import { anyOf } from '../../src/base/text.ts';
import { mentions } from '../../src/language/fold.ts';
import { ALARM_FAILED, SERVICE_TEXT } from '../../src/language/packs.ts';
import {
  errorResult,
  funcsOf,
  funcsResult,
  isAlarmFunc,
  notFound,
  refusalOf,
  textResult,
  wordsOf,
} from '../../src/linx/funcs.ts';
import type { Caller } from '../base/caller.ts';
import type { ToolRequest } from './conversations.ts';
import type { Turn } from './turn.ts';
import { INTERPRETERS } from './understanding/interpreter.ts';

/** An agent may reach other speakers only as far as it may use this tool. */
const PERMISSION = { service: 'announcements', tool: 'play_on_speaker' };

type Room = NonNullable<ToolRequest['room']>;

/** A room that a sentence names, and the sentence without it. `room` is undefined for the caller's own. */
export interface RoomMention {
  room: Room | undefined;
  /** The room's name as it was said. */
  said: string;
  rest: string;
  /** No speaker has that name, and it stands where a label could, as in "a kitchen timer". */
  mayBeLabel: boolean;
}

/** A usual room that has no speaker is found too, so that "louder in the garage" does not act here. */
export async function roomIn({ context: { text, grammar, devices, call } }: Turn): Promise<RoomMention | undefined> {
  const { accountId, deviceRef } = call.caller;
  const sentence = grammar.normalise(text.normalize('NFKC')).replace(/[\s.!?。]+$/, '');
  if (sentence.includes('@')) return undefined;
  const lower = sentence.toLowerCase();
  const links = (await devices.links(accountId)).map(({ name, deviceId, ref }) => ({
    said: shortName(name),
    isKnown: true,
    room: ref === deviceRef ? undefined : { name, deviceId },
  }));
  const speakers = links.filter(({ said }) => lower.includes(said));
  const usual = grammar.rooms.usual
    .filter((said) => lower.includes(said))
    .map((said) => {
      // "The bedroom" is the master bedroom, where there is no other.
      const [only, another] = links.filter((link) => mentions(link.said, said));
      return only && !another ? { ...only, said } : { said, isKnown: false, room: { name: said } };
    });
  for (const { said, isKnown, room } of [...speakers, ...usual].sort((a, b) => b.said.length - a.said.length)) {
    const marked = sentence.replace(new RegExp(`(?<![a-z])${anyOf([said])}(?![a-z])`, 'i'), '@');
    const [asPlace, rest] = [true, false].map((onlyPlace) =>
      INTERPRETERS.filter((each) => each.grammar.script.test(marked))
        .map((each) => each.withoutRoom(marked, onlyPlace))
        .find(Boolean),
    );
    if (rest) return { room, said, rest, mayBeLabel: !isKnown && !asPlace };
  }
  return undefined;
}

/** "Kitchen speaker" goes by "kitchen". */
export function shortName(name: string): string {
  const short = INTERPRETERS.reduce((bare, { grammar }) => bare.replace(grammar.rooms.speakerWord, ''), name);
  return (short || name).normalize('NFKC').toLowerCase();
}

/** Has `call` make a result as the room's own speaker would, sends its funcs there, and tells how that went. */
export async function inRoom(
  room: Room,
  turn: Turn,
  call: (caller: Caller) => Promise<JsonObject>,
): Promise<JsonObject> {
  const { agent, devices, call: own } = turn.context;
  const { accountId, language } = own.caller;
  const say = SERVICE_TEXT[language].announcements;
  const [link] = room.deviceId ? await devices.links(accountId, room.deviceId) : [];
  if (!link) return notFound(say.noSpeaker(room.name));
  const permitting = agent.builtin(PERMISSION.service);
  if (!permitting) return errorResult(turn.sentences.notBound(`linx-${PERMISSION.service}`));
  if ((await permitting.tools.find(PERMISSION.tool, own)).settings?.enabled === false)
    return errorResult(say.notAllowed);
  const { speaker, deviceId, ref } = link;
  if (!speaker) return errorResult(say.missed([room.name]));

  const result = await call({
    ...own.caller,
    deviceId,
    deviceRef: ref,
    state: speaker.state,
    baseUrl: speaker.baseUrl,
  });
  const words = say.on(room.name, wordsOf(result));
  const told = {
    ...result,
    content: textResult(words).content,
    ...(!refusalOf(result) && { structuredContent: undefined }),
  };
  if (refusalOf(result) || funcsOf(result).length === 0) return told;
  if (permitting.dropFuncs({ ...result }, own.caller)) return errorResult(say.notAllowed);
  const report = await devices
    .push(accountId, deviceId, funcsResult(funcsOf(result) as { name: string }[]))
    .catch(() => undefined);
  if (!report) return errorResult(say.missed([room.name]));
  const skipped = report.funcs.filter(({ status }) => status === 'skipped');
  if (skipped.some(isAlarmFunc)) return errorResult(ALARM_FAILED[language]);
  if (skipped.length === report.funcs.length) return errorResult(say.declined([room.name]));
  return report.caveat ? { ...told, content: textResult(`${words} ${report.caveat}`).content } : told;
}

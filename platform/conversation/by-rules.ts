import type { JsonObject } from '../../src/base/json.ts';
import { HOME } from '../../src/language/learned-types.ts';
import { errorResult, textResult } from '../../src/linx/funcs.ts';
import { nameOfService, traitsOf } from '../services/builtins.ts';
import { byHome } from './by-home.ts';
import { type Candidate, tryCandidates } from './requests.ts';
import { type RoomMention, roomIn } from './rooms.ts';
import type { Turn } from './turn.ts';
import { INTERPRETERS, interpreterOf } from './understanding/interpreter.ts';
import type { Opinion, Proposal } from './understanding/opinion.ts';
import type { Reading } from './understanding/reader.ts';

/** What a turn came to. With no `result`, nothing took it, and `unmet` may say what it would need. */
export interface Outcome {
  result?: JsonObject;
  unmet?: string;
  /** Set when it was perhaps understood. It asks the user whether that is right. */
  ask?(): JsonObject;
}

type Read = Reading & Candidate;

/** Takes only plain commands, by exact rules. One that may be chat, like "go on", is left if it finds nothing to act on. */
export async function byPlainRules(turn: Turn): Promise<JsonObject | undefined> {
  const plain = readingsOf(turn, await roomIn(turn)).filter(
    ({ service, tool }) => traitsOf(service, tool).isPlainCommand,
  );
  return tryCandidates(
    turn,
    plain.map((reading) => ({ ...reading, guess: reading.guess || reading.chatty })),
  );
}

/** Answers with no model: by the exact rules, then by the classifier, and where that is in doubt, with a question. */
export async function byRules(turn: Turn): Promise<Outcome> {
  const mention = await roomIn(turn);
  const readings = readingsOf(turn, mention);
  const firm = readings.filter(({ guess, isLoose, service }) => !guess && (!isLoose || service === HOME));
  const { proposal, need, isCertain } = firm.length > 0 ? {} : await opinionOf(turn, mention, readings);
  // "Play chess with me" fits the rule for a song. It may still play one, but has no say if there is none.
  // But a rule that finds nothing is no reason to offer deleting something else.
  const isOverruled =
    isCertain === true ||
    (proposal?.isSure === true && traitsOf(proposal.service, proposal.tool).effect !== 'destructive');
  const byRule = readings
    .filter(({ service }) => service !== HOME)
    .map((each) => ({ ...each, guess: each.guess || (each.isLoose && isOverruled) }));
  const result = await tryCandidates(turn, [
    ...byRule.filter(({ lastResort }) => !lastResort),
    // A sentence with no sum in it was no question for the calculator after all.
    ...(proposal?.isSure ? [{ ...proposal, guess: 'question' in proposal.args }] : []),
    ...byRule.filter(({ lastResort }) => lastResort),
  ]);
  if (result) return { result };

  const wanted = firm[0] ?? proposal ?? byRule.find(({ guess }) => !guess);
  if (!wanted) return { unmet: need && turn.sentences.needs[need] };
  const act = wanted.service === HOME ? await byHome(turn, wanted) : builtin(turn, wanted);
  if (!act)
    return {
      unmet:
        wanted.service === HOME ? turn.sentences.needs.home : turn.sentences.notBound(nameOfService(wanted.service)),
    };
  if (wanted !== proposal || proposal.isSure) return wanted.service === HOME ? { result: await act.run(turn) } : {};
  const ask = (): JsonObject => {
    turn.ask({ tool: act.tool, onYes: act.run });
    return textResult(turn.sentences.didYouMean(proposal.description));
  };
  return { ask };
}

function builtin(
  { context }: Turn,
  wanted: Candidate,
): { tool: string; run(turn: Turn): Promise<JsonObject> } | undefined {
  const run = async (turn: Turn): Promise<JsonObject> =>
    (await tryCandidates(turn, [wanted])) ?? errorResult(turn.sentences.notUnderstood);
  return context.agent.builtin(wanted.service) && { tool: wanted.tool, run };
}

/** What the sentence may mean, likeliest first. If it names a room, that goes for each tool that concerns one speaker. */
function readingsOf({ context: { text, isSpoken } }: Turn, mention: RoomMention | undefined): Read[] {
  const read = (words: string): Read[] =>
    INTERPRETERS.flatMap(({ reader, grammar: { language } }) =>
      (isSpoken ? reader.readHeard(words) : reader.read(words)).map((reading) => ({
        ...reading,
        language,
        isByRule: true,
      })),
    );
  const whole = read(text);
  const isOwnRoom = (reading: Read, said: RoomMention): boolean =>
    isInMessage(reading, said) ||
    (!reading.guess && (said.mayBeLabel || traitsOf(reading.service, reading.tool).namesSpeakers === true));
  if (!mention || whole.some((reading) => isOwnRoom(reading, mention))) return whole;
  const there = read(mention.rest)
    .filter(({ service, tool }) => traitsOf(service, tool).isPerSpeaker)
    .map((reading) => ({ ...reading, room: mention.room }));
  // The tools for other speakers have read the room themselves.
  const [own, others] = [
    whole.filter(({ tool }) => tool.endsWith('_on_speaker')),
    whole.filter(({ tool }) => !tool.endsWith('_on_speaker')),
  ];
  const isThere = there.some(({ guess }) => !guess);
  return [
    ...own.filter(({ tool }) => there.every((each) => each.tool.startsWith(tool.slice(0, 'play_'.length)))),
    ...there,
    // "The kitchen timer" may be one here, with that label. Nothing may be started here in the room's place.
    ...others.flatMap((reading) =>
      !isThere ? [reading] : /^(set_|snooze)/.test(reading.tool) ? [] : [{ ...reading, guess: true }],
    ),
  ];
}

/** In "remind me to water the plants in the kitchen", the room is no place to ring. */
function isInMessage(
  { service, tool, args }: Pick<Reading, 'service' | 'tool' | 'args'>,
  { said }: RoomMention,
): boolean {
  const { message } = traitsOf(service, tool);
  return message !== undefined && String(args[message]).toLowerCase().includes(said);
}

async function opinionOf(
  { context: { text, grammar } }: Turn,
  mention: RoomMention | undefined,
  readings: Reading[],
): Promise<Opinion & { proposal?: Candidate }> {
  const { language } = grammar;
  const of = async (words: string): Promise<Opinion> => interpreterOf(language).opinionOf(words, readings);
  const { proposal, ...rest } = await of(text);
  const isPerSpeaker = (some: Proposal | undefined): boolean =>
    some !== undefined && traitsOf(some.service, some.tool).isPerSpeaker === true;
  if (!mention || (proposal && (!isPerSpeaker(proposal) || isInMessage(proposal, mention))))
    return { proposal: proposal && { ...proposal, language }, ...rest };
  const { proposal: there } = await of(mention.rest);
  return there && isPerSpeaker(there) ? { proposal: { ...there, language, room: mention.room } } : rest;
}

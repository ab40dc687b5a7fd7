// Runs the calls of built-in tools that a sentence was read as, and takes up what their results ask.
import type { JsonObject } from '../../src/base/json.ts';
import { HOME } from '../../src/language/learned-types.ts';
import { RULES } from '../../src/language/packs.ts';
import { errorResult, funcsOf, funcsResult, isNotFound, refusalOf, textResult } from '../../src/linx/funcs.ts';
import type { Caller } from '../base/caller.ts';
import { traitsOf } from '../services/builtins.ts';
import { dialogueOf, type Question, type Undo, withoutDialogue } from '../services/common/dialogue.ts';
import type { ToolRequest } from './conversations.ts';
import { awaitApproval, describe, detailsOf, type Planned, plan, run } from './planned-call.ts';
import { inRoom } from './rooms.ts';
import { failure, spokenResult } from './spoken-result.ts';
import type { Turn } from './turn.ts';
import { changed } from './understanding/fragments.ts';
import { INTERPRETERS, isAnswer } from './understanding/interpreter.ts';

const MAX_QUOTED = 200;

export interface Candidate extends ToolRequest {
  /** If what it names does not exist, it has nothing to say. */
  guess?: boolean;
  /** An exact rule read it, so a question about it may quote the user's sentence. */
  isByRule?: boolean;
  /** The user has said yes to the tool already. */
  isApproved?: boolean;
}

interface Attempt extends Candidate {
  planned: Planned;
}

/** Tries each candidate until one finds what it names. If none does, the first that was no guess says so. */
export async function tryCandidates(turn: Turn, candidates: Candidate[]): Promise<JsonObject | undefined> {
  const attempts: Attempt[] = [];
  for (const candidate of candidates) {
    // By service, not by the agent's names: another server may hold the tool's name.
    const upstream = turn.context.agent.builtin(candidate.service);
    if (upstream)
      attempts.push({
        ...candidate,
        planned: await plan({ upstream, name: candidate.tool, args: candidate.args }, turn),
      });
  }
  return tryAttempts(turn, attempts);
}

/** Takes back the last action. The result is to be executed, and has no words. */
export async function undo(turn: Turn, request: ToolRequest, { funcs = [], calls = [] }: Undo): Promise<JsonObject> {
  const upstream = turn.context.agent.builtin(request.service);
  if (!upstream) return errorResult(turn.sentences.nothingToUndo);
  return forSpeaker(request, turn, async (caller) => {
    const all: unknown[] = [...funcs];
    for (const { tool, args } of calls) {
      const result = await run(await plan({ upstream, name: tool, args }, turn, 'own'), turn, false, caller).catch(
        (error) => failure(turn, error),
      );
      if (refusalOf(result)) return withoutDialogue(result);
      all.push(...funcsOf(result));
    }
    const result = funcsResult(all as { name: string }[]);
    return upstream.dropFuncs(result, caller) ? errorResult(turn.sentences.toolFailed) : result;
  });
}

async function tryAttempts(turn: Turn, attempts: Attempt[]): Promise<JsonObject | undefined> {
  const { grammar } = turn.context;
  let miss: [Attempt, JsonObject] | undefined;
  for (const [index, attempt] of attempts.entries()) {
    const { planned, guess, isApproved, language } = attempt;
    turn.useLanguage(RULES[language]);
    if (planned.asksFirst && !isApproved) {
      const wasAsked = attempts.some((other) => other.isApproved);
      // A later reading that asks first is not worth a question once an earlier one has an answer.
      if (miss && (wasAsked || !attempt.isByRule)) break;
      return askAbout(attempts.slice(index), turn, wasAsked);
    }
    const result = await forSpeaker(attempt, turn, (caller) =>
      run(planned, turn, guess || miss !== undefined, { ...caller, isGuess: guess }).catch((error) =>
        failure(turn, error),
      ),
    );
    if (!isNotFound(result)) return finish(turn, attempt, result);
    if (!guess) miss ??= [attempt, result];
  }
  turn.useLanguage(miss ? RULES[miss[0].language] : grammar);
  return miss && finish(turn, ...miss);
}

function forSpeaker(
  { room }: ToolRequest,
  turn: Turn,
  call: (caller: Caller) => Promise<JsonObject>,
): Promise<JsonObject> {
  const inTurn = (caller: Caller): Promise<JsonObject> => call({ ...caller, isInTurn: true });
  return room ? inRoom(room, turn, inTurn) : inTurn(turn.context.call.caller);
}

async function finish(turn: Turn, attempt: Attempt, result: JsonObject): Promise<JsonObject> {
  const { service, tool, args, language, room, planned, isApproved } = attempt;
  const [request, { question, undo }, { conversation }] = [
    { service, tool, args, language, room },
    dialogueOf(result),
    turn.context,
  ];
  const final = await turn.finishWith(spokenResult(withoutDialogue(result), turn), planned.upstream);
  conversation.last.request = request;
  if (!refusalOf(final) && traitsOf(service, tool).effect !== 'none')
    conversation.last.acted = undo && { request, undo };
  if (question) {
    // The question of approval told the arguments, so a yes covers a choice among things but no new words.
    const asked = { ...request, isApproved: isApproved && !question.slots };
    turn.ask({
      tool: question.instead?.tool ?? tool,
      hasActed: undo !== undefined,
      onAnswer: (next) => answer(next, asked, question, undo),
    });
  }
  return final;
}

/** Calls the tool again, with what the turn adds. Undefined if the turn is no answer to the question. */
async function answer(
  turn: Turn,
  asked: Candidate,
  question: Question,
  before: Undo | undefined,
): Promise<JsonObject | undefined> {
  const added = argumentsIn(turn, question);
  if (!added) return undefined;
  const { tool, args } = question.instead ?? asked;
  const result = await tryCandidates(turn, [{ ...asked, tool, args: changed(args, added) }]);
  if (question.instead && before && result && !refusalOf(result) && !turn.pending) await undo(turn, asked, before);
  return result;
}

function argumentsIn({ context: { text, agent } }: Turn, { slots, choices, all }: Question): JsonObject | undefined {
  // A request of its own is no answer, though its words would fit: "stop" is not what to put on the list.
  const isRequest = INTERPRETERS.flatMap(({ reader }) => reader.read(text)).some(
    ({ service, guess }) => !guess && (service === HOME || agent.builtin(service)),
  );
  if (all && isAnswer('all', text)) return all;
  for (const { reader, fragments } of isRequest
    ? []
    : INTERPRETERS.filter(({ grammar }) => grammar.script.test(text) || !/\p{L}/u.test(text))) {
    const words = reader.forms(text).at(-1) ?? '';
    const args = choices ? fragments.choose(words, choices)?.args : fragments.read(words, slots ?? [])?.args;
    if (args) return args;
  }
  return undefined;
}

/**
 * The question is the user's own sentence, with what tool configs add to it. So a yes also covers its later readings,
 * such as "play X" as a song when it is no playlist, but none whose tool asks first on its own account.
 */
function askAbout(attempts: Attempt[], turn: Turn, wasAsked: boolean): JsonObject {
  const { text, grammar } = turn.context;
  const first = attempts[0] as Attempt;
  const isQuoted = first.isByRule && !wasAsked && text.length <= MAX_QUOTED;
  const afterYes = attempts.map((attempt, index) => ({
    ...attempt,
    isApproved: index === 0 || (isQuoted && attempt.isByRule && attempt.planned.asksFirst !== 'tool'),
  }));
  awaitApproval(
    [first.planned],
    turn,
    async (next) => (await tryAttempts(next, afterYes)) ?? errorResult(grammar.sentences.notUnderstood),
  );
  const added = afterYes
    .filter(({ isApproved }) => isApproved)
    .flatMap(({ planned, args }) =>
      detailsOf(Object.fromEntries(Object.entries(planned.args).filter(([name]) => !Object.hasOwn(args, name))), turn),
    );
  const described = [describe(first.planned, turn), first.room?.name ?? []].flat();
  return textResult(turn.sentences.confirm((isQuoted ? [text, ...new Set(added)] : described).join(', ')));
}

// Turns that refer to the one before: answers, follow-ups, corrections, "undo" and "say that again".
import type { JsonObject } from '../../src/base/json.ts';
import { errorResult, funcsOf, funcsResult, refusalOf, textResult, wordsOf } from '../../src/linx/funcs.ts';
import { traitsOf } from '../services/builtins.ts';
import type { ToolRequest } from './conversations.ts';
import { tryCandidates, undo } from './requests.ts';
import type { OpenQuestion, Turn } from './turn.ts';
import { changed, type Fragment } from './understanding/fragments.ts';
import { INTERPRETERS, type Interpreter, isAnswer } from './understanding/interpreter.ts';

/** A changed name or item has no more words than this. Longer text is a new sentence. */
const MAX_CHANGED_WORDS = 6;

/** Takes an answer to the open question, or gives undefined. */
export async function byAnswer(turn: Turn, question: OpenQuestion): Promise<JsonObject | undefined> {
  const { text, conversation } = turn.context;
  if (question.onYes && isAnswer('yes', text)) return question.onYes(turn);
  if (isAnswer('no', text) || isAnswer('neverMind', text)) return textResult(turn.sentences.declined);
  // "Cancel that" means the request that is being asked about, and no earlier one.
  if (isAnswer('undo', text)) return question.hasActed ? undefined : textResult(turn.sentences.declined);
  if (!isAnswer('again', text)) return question.onAnswer?.(turn);
  turn.ask(question);
  return textResult(conversation.lastReply);
}

/** Takes a turn that makes sense only after the last, or gives undefined. With `hasModel`, what finds nothing is left. */
export async function byLastTurn(turn: Turn, hasModel: boolean): Promise<JsonObject | undefined> {
  const { text, conversation } = turn.context;
  const { request, acted } = conversation.last;
  if (isAnswer('again', text)) return textResult(conversation.lastReply || turn.sentences.nothingSaid);
  if (isAnswer('neverMind', text)) return hasModel ? undefined : textResult(turn.sentences.done);
  if (isAnswer('undo', text)) {
    const result = acted && (await undoLast(turn));
    if (!result) return hasModel ? undefined : errorResult(turn.sentences.nothingToUndo);
    return refusalOf(result) ? result : withWords(turn, result, acted.request);
  }
  if (!request) return undefined;
  for (const interpreter of INTERPRETERS) {
    for (const kind of ['correction', 'followUp'] as const) {
      const fragment = await changeIn(turn, interpreter, kind, request);
      // A model is the better judge of whether free words go on from the last turn.
      if (!fragment || (hasModel && fragment.text !== undefined)) continue;
      const again = { ...request, args: changed(request.args, fragment.args), language: interpreter.grammar.language };
      const result = await (kind === 'correction' && acted?.request === request
        ? correct(turn, again)
        : tryCandidates(turn, [again]));
      if (result) return result;
    }
  }
  return undefined;
}

async function changeIn(
  turn: Turn,
  interpreter: Interpreter,
  kind: 'followUp' | 'correction',
  { service, tool, args }: ToolRequest,
): Promise<Fragment | undefined> {
  const [{ reader, fragments }, { text }] = [interpreter, turn.context];
  const words = fragments.changeIn(kind, reader.forms(text));
  const lastSeconds = typeof args.seconds === 'number' ? args.seconds : undefined;
  const slots = traitsOf(service, tool).changeable ?? [];
  const fragment =
    words === undefined
      ? undefined
      : fragments.read(words, lastSeconds && slots.includes('duration') ? ['duration', ...slots] : slots, lastSeconds);
  if (fragment?.text === undefined || words === undefined) return fragment;
  // "And turn on the lights" is no item for the list.
  const isRequest = [text, words].some((each) => reader.read(each).some(({ guess }) => !guess));
  const isLong =
    [...new Intl.Segmenter(undefined, { granularity: 'word' }).segment(words)].filter(({ isWordLike }) => isWordLike)
      .length > MAX_CHANGED_WORDS;
  return isRequest || isLong || interpreter.isSentence(words) ? undefined : fragment;
}

/** Puts the new call in the old one's place. If the new one fails, the old one stands. */
async function correct(turn: Turn, again: ToolRequest): Promise<JsonObject | undefined> {
  const { last } = turn.context.conversation;
  const { acted } = last;
  const { replaces } = traitsOf(again.service, again.tool);
  if (acted && replaces === 'before') {
    const undone = await undo(turn, acted.request, acted.undo);
    if (refusalOf(undone)) return undone;
    const result = await tryCandidates(turn, [again]);
    if (!result || refusalOf(result)) await tryCandidates(turn, [acted.request]);
    return result;
  }
  const result = await tryCandidates(turn, [{ ...again, args: { ...again.args, ...acted?.undo.subject } }]);
  if (!result || refusalOf(result) || turn.pending) {
    last.request = acted?.request;
    return result;
  }
  if (!acted || !replaces) return result;
  const undone = await undo(turn, acted.request, acted.undo);
  if (refusalOf(undone)) return undone;
  return withWords(
    turn,
    funcsResult([...funcsOf(undone), ...funcsOf(result)] as { name: string }[]),
    again,
    wordsOf(result),
  );
}

async function undoLast(turn: Turn): Promise<JsonObject | undefined> {
  const { conversation } = turn.context;
  const { acted } = conversation.last;
  if (!acted || (acted.undo.funcs?.length ?? 0) + (acted.undo.calls?.length ?? 0) === 0) return undefined;
  conversation.last = {};
  return undo(turn, acted.request, acted.undo);
}

function withWords(
  turn: Turn,
  result: JsonObject,
  { service }: ToolRequest,
  words: string = turn.sentences.undone,
): Promise<JsonObject> | JsonObject {
  const [funcs, upstream] = [funcsOf(result) as { name: string }[], turn.context.agent.builtin(service)];
  return funcs.length > 0 && upstream ? turn.finishWith(funcsResult(funcs, words), upstream) : textResult(words);
}

import type { JsonObject } from '../../src/base/json.ts';
import { funcsOf, funcsResult, isNotFound, MAX_FUNCS, refusalOf, textResult, wordsOf } from '../../src/linx/funcs.ts';
import type { Routine, Routines } from '../registry/routines/routines.ts';
import { Conversation } from './conversations.ts';
import { Turn } from './turn.ts';
import { formsOf, INTERPRETERS, languageOf } from './understanding/interpreter.ts';
import { tolerantKey } from './understanding/mapped-phrases.ts';

/** Routines belong to this service, so an agent without it has none. */
export const ROUTINE_SERVICE = 'schedule';

/** The routine that the turn names by one of its phrases, or as in "run the movie routine". */
export async function routineIn(
  { context: { text, agent, call } }: Turn,
  routines: Routines,
): Promise<Routine | undefined> {
  if (!agent.builtin(ROUTINE_SERVICE)) return undefined;
  const forms = formsOf(text);
  const said = new Set(forms.map(tolerantKey));
  const names = new Set(
    forms.flatMap((form) => INTERPRETERS.flatMap((each) => each.routineIn(form) ?? [])).map(tolerantKey),
  );
  for (const keys of [said, names]) keys.delete('');
  return (await routines.list(call.caller.accountId)).find(
    ({ enabled, name, phrases }) =>
      enabled && (names.has(tolerantKey(name)) || phrases.some((phrase) => said.has(tolerantKey(phrase)))),
  );
}

/**
 * Takes each request as a turn of its own, and gives one result for all. Nobody can answer a step's question, so a step
 * that has one, or that finds nothing to act on, is left out. `answer` gives undefined for words that it does not know.
 */
export async function runRoutine(
  turn: Turn,
  { reply, requests }: Routine,
  answer: (step: Turn) => Promise<JsonObject | undefined>,
): Promise<JsonObject> {
  const opening =
    requests.length > 0 ? reply.replace(/(?<=\p{Script=Han})$/u, '。').replace(/(?<=[\p{L}\p{N}])$/u, '.') : reply;
  const [said, funcs] = [[opening], [] as unknown[]];
  for (const text of requests) {
    const step = new Turn({
      ...turn.context,
      text,
      isSpoken: false,
      push: undefined,
      conversation: new Conversation(),
    });
    step.useLanguage(languageOf(text, turn.context.grammar.language));
    const result = await answer(step);
    turn.context.call.signal.throwIfAborted();
    if (!result || !isNotFound(result)) turn.calls.push(...step.calls.filter(({ outcome }) => outcome !== 'waiting'));
    if (step.calls.some(({ outcome }) => outcome === 'waiting')) said.push(step.sentences.stepNeedsYes(text));
    else if (!result) said.push(step.sentences.stepNotUnderstood(text));
    else if (!isNotFound(result) && !(step.pending && refusalOf(result))) said.push(wordsOf(result));
    if (result && !refusalOf(result)) funcs.push(...funcsOf(result));
  }
  turn.context.conversation.last = {};
  const words = said.filter(Boolean).join(' ');
  return funcs.length > 0 ? funcsResult(funcs.slice(0, MAX_FUNCS) as { name: string }[], words) : textResult(words);
}

import type { JsonObject } from '../../src/base/json.ts';
import { errorResult, isNotFound, textResult } from '../../src/linx/funcs.ts';
import { traitsOf } from '../services/builtins.ts';
import { awaitApproval, describe, detailsOf, type Planned, plan, run } from './planned-call.ts';
import { failure, spokenResult } from './spoken-result.ts';
import type { Turn } from './turn.ts';
import type { Reader, Reading } from './understanding/reader.ts';

const MAX_QUOTED = 200;

/**
 * Answers a turn with no model, or gives undefined. The scope `plain` takes only plain commands. If one of them may be
 * chat, like "go on", and finds nothing to act on, it is left to the model.
 */
export async function byRules(
  turn: Turn,
  readers: readonly Reader[],
  scope: 'plain' | 'all',
): Promise<JsonObject | undefined> {
  const { text, isSpoken, agent, grammar: guessed } = turn.context;
  for (const reader of readers) {
    const readings = (isSpoken ? reader.readHeard(text) : reader.read(text))
      .filter(
        ({ service, tool }) => agent.builtin(service) && (scope === 'all' || traitsOf(service, tool).isPlainCommand),
      )
      .map((reading) => ({ ...reading, guess: reading.guess || (scope === 'plain' && reading.chatty) }));
    turn.useLanguage(reader.grammar);
    const result = await tryReadings(turn, await attemptsOf(readings, turn));
    if (result) return result;
  }
  turn.useLanguage(guessed);
  return undefined;
}

/** A reading's call. `isApproved`: the user has said yes to it. */
interface Attempt {
  planned: Planned;
  guess: boolean | undefined;
  /** What the tool config has added to the sentence. */
  added: JsonObject;
  isApproved: boolean;
}

async function attemptsOf(readings: Reading[], turn: Turn): Promise<Attempt[]> {
  const attempts: Attempt[] = [];
  for (const { service, tool, args, guess } of readings) {
    // By service, not by the agent's names: another server may hold the tool's name.
    const upstream = turn.context.agent.builtin(service);
    if (!upstream) continue;
    const planned = await plan({ upstream, name: tool, args }, turn);
    const added = Object.fromEntries(Object.entries(planned.args).filter(([name]) => !Object.hasOwn(args, name)));
    attempts.push({ planned, guess, added, isApproved: false });
  }
  return attempts;
}

/** Tries each reading until one finds what it names. If none does, the first that was no guess says so. */
async function tryReadings(turn: Turn, attempts: Attempt[]): Promise<JsonObject | undefined> {
  let miss: JsonObject | undefined;
  for (const [index, { planned, guess, isApproved }] of attempts.entries()) {
    if (planned.asksFirst && !isApproved) {
      const wasAsked = attempts.some((other) => other.isApproved);
      return wasAsked && miss ? miss : askAbout(attempts.slice(index), turn, wasAsked);
    }
    const result = await run(planned, turn, guess).catch((error) => failure(turn, error));
    if (!isNotFound(result)) return turn.finishWith(spokenResult(result, turn), planned.upstream);
    if (!guess) miss ??= result;
  }
  return miss;
}

/**
 * The question is the user's own sentence, with what tool configs add to it. So a yes also covers its later readings,
 * such as "play X" as a song when it is no playlist, but none whose tool asks first on its own account.
 */
function askAbout(attempts: Attempt[], turn: Turn, wasAsked: boolean): JsonObject {
  const { text, grammar } = turn.context;
  const { planned: first } = attempts[0] as Attempt;
  const isQuoted = !wasAsked && text.length <= MAX_QUOTED;
  const afterYes = attempts.map((attempt, index) => ({
    ...attempt,
    isApproved: index === 0 || (isQuoted && attempt.planned.asksFirst !== 'tool'),
  }));
  awaitApproval([first], turn, async (next) => {
    next.useLanguage(grammar);
    return (await tryReadings(next, afterYes)) ?? errorResult(grammar.sentences.notUnderstood);
  });
  const added = afterYes.flatMap(({ added, isApproved }) => (isApproved ? detailsOf(added, turn) : []));
  return textResult(turn.sentences.confirm(isQuoted ? [text, ...new Set(added)].join(', ') : describe(first, turn)));
}

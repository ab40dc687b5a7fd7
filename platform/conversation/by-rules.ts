import type { JsonObject } from '../../src/json.ts';
import { blocksOf, errorResult, funcsOf, funcsResult, refusalOf, textResult, wordsOf } from '../../src/linx/funcs.ts';
import { shorten } from '../../src/text.ts';
import { ToolDisabled } from '../gateway/errors.ts';
import { isNotFound, notFound } from '../services/service.ts';
import { awaitYes, describe, needsApproval } from './approval.ts';
import { type Planned, run } from './planned.ts';
import { phraseKey, type Reader, type Reading } from './rules/reader.ts';
import { sentencesOf } from './sentences.ts';
import type { Turn } from './turn.ts';

/** These never wait for a model. */
const PLAIN_TOOLS = new Set([
  ...['stop_playback', 'pause_playback', 'resume_playback', 'next_track', 'previous_track'],
  ...['set_volume', 'get_volume', 'unmute', 'reset_role'],
  ...['set_timer', 'extend_timer', 'set_alarm', 'set_reminder', 'list_alarms', 'cancel_alarm', 'snooze', 'get_time'],
]);
const MAX_SAID = 1000;

/**
 * Answers a turn with no model, or gives undefined. `plain` takes only what must not wait for one, and leaves to it a
 * phrase that may be chat.
 */
export async function byRules(
  turn: Turn,
  readers: readonly Reader[],
  scope: 'plain' | 'all',
): Promise<JsonObject | undefined> {
  const { text, isSpoken, agent, grammar: guessed } = turn.context;
  for (const reader of readers) {
    const readings = (isSpoken ? reader.readHeard(text) : reader.read(text))
      .filter(({ service, tool }) => agent.builtin(service) && (scope === 'all' || PLAIN_TOOLS.has(tool)))
      .map((reading) => ({ ...reading, guess: reading.guess || (scope === 'plain' && reading.chatty) }));
    turn.speak(reader.grammar);
    const result = await tryReadings(turn, readings, false);
    if (result) return result;
  }
  turn.speak(guessed);
  return undefined;
}

/** Tries each reading until one finds what it names. If none does, the first that was no guess says so. */
async function tryReadings(turn: Turn, readings: Reading[], isApproved: boolean): Promise<JsonObject | undefined> {
  const { agent, text, grammar } = turn.context;
  let miss: JsonObject | undefined;
  for (const [index, { service, tool, args, guess }] of readings.entries()) {
    // By service, not by the agent's names: another server may hold the tool's name.
    const upstream = agent.builtin(service);
    if (!upstream) continue;
    const planned = { upstream, name: tool, args };
    if (!isApproved && (await needsApproval(planned, turn))) {
      awaitYes([planned], turn, async (next) => {
        next.speak(grammar);
        return (await tryReadings(next, readings.slice(index), true)) ?? errorResult(grammar.sentences.notUnderstood);
      });
      return textResult(turn.sentences.confirm(shorten(text, 200)));
    }
    const result = await run(planned, turn, guess).catch((error) => failure(turn, error));
    if (!isNotFound(result)) return turn.finishWith(sayable(result, turn));
    if (!guess) miss ??= result;
  }
  return miss;
}

/** Answers a phrase that the owner has tied to a tool in its `value_mapping`, or gives undefined. */
export async function byMapping(turn: Turn, readers: readonly Reader[]): Promise<JsonObject | undefined> {
  const { agent, text } = turn.context;
  const entries = agent.bound.flatMap((upstream) =>
    upstream.spec.toolConfig.tools.flatMap(({ name, enabled, value_mapping }) =>
      (enabled === false ? [] : (value_mapping ?? [])).map((entry) => ({
        phrase: entry.content?.text,
        upstream,
        name,
        args: entry.arguments ?? {},
      })),
    ),
  );
  if (entries.length === 0) return undefined;
  const said = new Set(readers.flatMap((reader) => reader.keysOf(text)));
  const planned: Planned | undefined = entries.find(({ phrase }) => phrase && said.has(phraseKey(phrase)));
  if (!planned) return undefined;
  const act = async (acting: Turn): Promise<JsonObject> =>
    acting.finishWith(sayable(await run(planned, acting).catch((error) => failure(acting, error)), acting, true));
  if (!(await needsApproval(planned, turn))) return act(turn);
  awaitYes([planned], turn, act);
  return textResult(turn.sentences.confirm(describe(planned)));
}

function failure({ context, sentences }: Turn, error: unknown): JsonObject {
  context.call.signal.throwIfAborted();
  // The activity log has the cause.
  return error instanceof ToolDisabled ? notFound(sentences.turnedOff) : errorResult(sentences.toolFailed);
}

/** A result whose words can be said. Other people's servers write for models: JSON, Markdown and stack traces. */
function sayable(result: JsonObject, { sentences }: Turn, isForeign: boolean = false): JsonObject {
  const words = wordsOf(result);
  if (refusalOf(result)) return isForeign || /^MCP error/.test(words) ? errorResult(sentences.toolFailed) : result;
  if (!isForeign) return result;
  const said = shorten(sentencesOf(words).join(' '), MAX_SAID);
  const funcs = funcsOf(result) as { name: string }[];
  const others = blocksOf(result).filter((block) => (block as JsonObject | null)?.type !== 'text');
  const ours = funcs.length > 0 ? funcsResult(funcs, said) : textResult(said || sentences.done);
  return { ...ours, content: [...ours.content, ...others] };
}

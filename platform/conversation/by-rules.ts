import type { JsonObject } from '../../src/base/json.ts';
import { shorten } from '../../src/base/text.ts';
import {
  blocksOf,
  errorResult,
  funcsOf,
  funcsResult,
  isNotFound,
  notFound,
  refusalOf,
  textResult,
  wordsOf,
} from '../../src/linx/funcs.ts';
import { ToolDisabled } from '../gateway/core/errors.ts';
import { sentencesOf } from '../providers/chat/sentences.ts';
import type { ToolConfig, ToolSettings } from '../registry/instances/tool-config.ts';
import { traitsOf } from '../services/builtins.ts';
import { awaitApproval, describe, detailsOf, type Planned, plan, run } from './planned-call.ts';
import type { Turn } from './turn.ts';
import { phraseKey, type Reader, type Reading } from './understanding/reader.ts';

const MAX_QUOTED = 200;
const [MAX_SAID, MAX_READ] = [1000, 20_000];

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

/** Answers a phrase that the owner has tied to a tool in its `value_mapping`, or gives undefined. */
export async function byMapping(turn: Turn, readers: readonly Reader[]): Promise<JsonObject | undefined> {
  const { agent, text, call } = turn.context;
  const configured = agent.bound.filter(({ spec }) => !spec.tools.isEmpty);
  const said = configured.length > 0 ? readers.flatMap((reader) => reader.keysOf(text)) : [];
  for (const upstream of configured) {
    const phrases = phrasesOf(upstream.spec.tools.config);
    const mapped = said.map((key) => phrases.get(key)).find(Boolean);
    if (!mapped) continue;
    const name = await upstream.tools.nameOf(mapped.settings, call);
    if (name === undefined) return errorResult(turn.sentences.toolFailed);
    const planned = await plan({ upstream, name, args: mapped.args }, turn, 'own');
    const act = async (acting: Turn): Promise<JsonObject> => {
      const result = await run(planned, acting).catch((error) => failure(acting, error));
      return acting.finishWith(spokenResult(result, acting, true), upstream);
    };
    if (!planned.asksFirst) return act(turn);
    awaitApproval([planned], turn, act);
    return textResult(turn.sentences.confirm(describe(planned, turn)));
  }
  return undefined;
}

type Phrases = Map<string, { settings: ToolSettings; args: JsonObject }>;
const PHRASES = new WeakMap<ToolConfig, Phrases>();

/** A config's mapped phrases, by their keys. Of two that sound alike, the first wins. */
function phrasesOf(config: ToolConfig): Phrases {
  const known = PHRASES.get(config);
  if (known) return known;
  const phrases: Phrases = new Map();
  for (const settings of config.tools.filter(({ enabled }) => enabled !== false)) {
    for (const { content, arguments: args } of settings.value_mapping ?? []) {
      const key = content?.text ? phraseKey(content.text) : undefined;
      if (key !== undefined && !phrases.has(key)) phrases.set(key, { settings, args: args ?? {} });
    }
  }
  PHRASES.set(config, phrases);
  return phrases;
}

function failure({ context, sentences }: Turn, error: unknown): JsonObject {
  context.call.signal.throwIfAborted();
  // The activity log has the cause.
  return error instanceof ToolDisabled ? notFound(sentences.turnedOff) : errorResult(sentences.toolFailed);
}

/** Makes a result's text fit to be spoken. Third-party servers write for models: JSON, Markdown and stack traces. */
function spokenResult(result: JsonObject, { sentences, context }: Turn, isThirdParty: boolean = false): JsonObject {
  const words = wordsOf(result);
  if (refusalOf(result)) return isThirdParty || /^MCP error/.test(words) ? errorResult(sentences.toolFailed) : result;
  if (!isThirdParty) return result;
  const safe = context.conversation.secrets.hide(words, sentences.hidden);
  const said = shorten(sentencesOf(shorten(safe, MAX_READ)).join(' '), MAX_SAID);
  const funcs = funcsOf(result) as { name: string }[];
  const others = blocksOf(result).filter((block) => (block as JsonObject | null)?.type !== 'text');
  const ours = funcs.length > 0 ? funcsResult(funcs, said) : textResult(said || sentences.done);
  return { ...ours, content: [...ours.content, ...others] };
}

import { isObject, type JsonObject, parseJson } from '../../src/base/json.ts';
import { blocksOf, errorResult, isEnvelope, messageIn, refusalOf, textResult } from '../../src/linx/funcs.ts';
import type { Upstream } from '../gateway/instances/upstream.ts';
import { PHRASE_SLOT, type ToolConfig, type ToolSettings } from '../registry/instances/tool-config.ts';
import { traitsOf } from '../services/builtins.ts';
import { ModelExchange } from './by-model.ts';
import { awaitApproval, describe, plan, run } from './planned-call.ts';
import { failure, spokenResult } from './spoken-result.ts';
import type { Turn } from './turn.ts';
import { formsOf, INTERPRETERS } from './understanding/interpreter.ts';
import { exactKey, SlottedPhrase, soundKey, tolerantKey, wordsOf } from './understanding/mapped-phrases.ts';

/** The ways to compare two phrases, the strictest first. The last is only for speech. */
const KEYS = [exactKey, tolerantKey, soundKey];

interface Mapped {
  settings: ToolSettings;
  args: JsonObject;
}

interface Phrases {
  /** One table for each of `KEYS`. */
  byKey: Map<string, Mapped>[];
  slotted: (Mapped & { phrase: SlottedPhrase })[];
}

/** Answers a phrase that the owner has tied to a tool in its `value_mapping`, or gives undefined. */
export async function byMapping(turn: Turn): Promise<JsonObject | undefined> {
  const { agent, text, isSpoken } = turn.context;
  const configured = agent.bound.filter(({ spec }) => !spec.tools.isEmpty);
  const forms = configured.length > 0 ? formsOf(text) : [];
  for (const [index, keyOf] of KEYS.slice(0, isSpoken ? undefined : -1).entries()) {
    const keys = forms.map(keyOf);
    for (const upstream of configured) {
      const mapped = keys.map((key) => phrasesOf(upstream.spec.tools.config).byKey[index]?.get(key)).find(Boolean);
      if (mapped) return call(turn, upstream, mapped);
    }
  }
  const slotted = configured.flatMap((upstream) =>
    phrasesOf(upstream.spec.tools.config).slotted.map((each) => ({ ...each, upstream })),
  );
  // "Turn off the {name}" must not take "turn off the alarm".
  if (slotted.length === 0 || isPlainCommand(turn)) return undefined;
  slotted.sort((a, b) => b.phrase.length - a.phrase.length);
  for (const form of forms.toSorted((a, b) => a.length - b.length)) {
    const words = wordsOf(form);
    for (const { phrase, upstream, ...mapped } of slotted) {
      const values = phrase.match(form, words);
      if (values) return call(turn, upstream, mapped, values);
    }
  }
  return undefined;
}

async function call(
  turn: Turn,
  upstream: Upstream,
  { settings, args }: Mapped,
  values?: Record<string, string>,
): Promise<JsonObject> {
  const name = await upstream.tools.nameOf(settings, turn.context.call);
  if (name === undefined) return errorResult(turn.sentences.toolFailed);
  const listed = values && (await upstream.server.list('tools', turn.context.call).catch(() => undefined))?.get(name);
  const planned = await plan(
    { upstream, name, args: values ? withSlots(args, values, listed?.inputSchema) : args },
    turn,
    'own',
  );
  const act = async (acting: Turn): Promise<JsonObject> => {
    acting.context.conversation.last = {};
    const result = await run(planned, acting).catch((error) => failure(acting, error));
    const { model } = acting.context;
    // A Linx service's message may be meant for the agent, as "ask the user which level they want" is.
    if (model && !model.isCoolingDown && !upstream.isOurs && hasMessage(result))
      return new ModelExchange(acting, model).runAfter(planned, result);
    return acting.finishWith(spokenResult(result, acting, true), upstream);
  };
  if (!planned.asksFirst) return act(turn);
  awaitApproval([planned], turn, act);
  return textResult(turn.sentences.confirm(describe(planned, turn)));
}

function hasMessage(result: JsonObject): boolean {
  const inText = blocksOf(result).map((block) => isObject(block) && parseJson(String(block.text)));
  return (
    !refusalOf(result) &&
    [result.structuredContent, ...inText].some((value) => isEnvelope(value) && messageIn(value) !== '')
  );
}

/** A slot's words go wherever an argument names it, or else into the argument of its own name. */
function withSlots(args: JsonObject, values: Record<string, string>, schema: unknown): JsonObject {
  const written = JSON.stringify(args);
  const unplaced = Object.keys(values).filter((slot) => !written.includes(`{${slot}}`));
  const filled = (value: unknown, { type, properties, items }: JsonObject): unknown => {
    const schemaOf = (part: unknown): JsonObject => (isObject(part) ? part : {});
    if (Array.isArray(value)) return value.map((each) => filled(each, schemaOf(items)));
    if (isObject(value))
      return Object.fromEntries(
        Object.entries(value).map(([key, each]) => [key, filled(each, schemaOf(schemaOf(properties)[key]))]),
      );
    if (typeof value !== 'string') return value;
    const text = value.replace(
      PHRASE_SLOT,
      (whole, slot) => (Object.hasOwn(values, slot) ? values[slot] : whole) as string,
    );
    const takesNumber = text !== value && /number|integer/.test(String(type));
    return (
      (takesNumber
        ? INTERPRETERS.map(({ grammar }) => grammar.number(text)).find((each) => each !== undefined)
        : text) ?? text
    );
  };
  const all = { ...args, ...Object.fromEntries(unplaced.map((slot) => [slot, `{${slot}}`])) };
  return filled(all, isObject(schema) ? schema : {}) as JsonObject;
}

function isPlainCommand({ context: { text, agent } }: Turn): boolean {
  return INTERPRETERS.flatMap(({ reader }) => reader.read(text)).some(
    ({ service, tool, guess }) => !guess && agent.builtin(service) && traitsOf(service, tool).isPlainCommand,
  );
}

const PHRASES = new WeakMap<ToolConfig, Phrases>();

/** A config's mapped phrases. Of two with the same key, the first wins. */
function phrasesOf(config: ToolConfig): Phrases {
  const known = PHRASES.get(config);
  if (known) return known;
  const phrases: Phrases = { byKey: KEYS.map(() => new Map()), slotted: [] };
  for (const settings of config.tools.filter(({ enabled }) => enabled !== false)) {
    for (const { content, arguments: args } of settings.value_mapping ?? []) {
      const [text, mapped] = [content?.text ?? '', { settings, args: args ?? {} }];
      const phrase = SlottedPhrase.of(text);
      if (phrase) phrases.slotted.push({ ...mapped, phrase });
      for (const [index, table] of phrase ? [] : phrases.byKey.entries()) {
        const key = KEYS[index]?.(text);
        if (key && !table.has(key)) table.set(key, mapped);
      }
    }
  }
  PHRASES.set(config, phrases);
  return phrases;
}

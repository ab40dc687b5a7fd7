import type { JsonObject } from '../../src/base/json.ts';
import { heapSize } from '../../src/base/json.ts';
import { shorten } from '../../src/base/text.ts';
import { LANGUAGES } from '../../src/language/languages.ts';
import { RULES } from '../../src/language/packs.ts';
import { errorResult, textResult, wordsOf } from '../../src/linx/funcs.ts';
import { TURN_MS } from '../../src/linx/protocol.ts';
import { now } from '../base/clock.ts';
import type { Memory } from '../base/memory.ts';
import type { Journal } from '../db/journal.ts';
import type { Db } from '../db/schema.ts';
import type { Vault } from '../db/vault.ts';
import type { Call } from '../gateway/core/source.ts';
import type { Gateway } from '../gateway/gateway.ts';
import { ModelFailure } from '../providers/chat/chat-model.ts';
import type { Models } from '../providers/chat/models.ts';
import { profileOf } from '../registry/agents/profile.ts';
import { helpPhrases } from '../services/builtins.ts';
import { byMapping } from './by-mapping.ts';
import { apologyFor, ModelExchange } from './by-model.ts';
import { byRules } from './by-rules.ts';
import { Conversations } from './conversations.ts';
import { type CallNote, type OnYes, type Push, Turn } from './turn.ts';
import { Reader } from './understanding/reader.ts';

/** In the order of trying. A turn's language is the first whose script it holds. */
const GRAMMARS = LANGUAGES.map((language) => RULES[language]);
const READERS = GRAMMARS.map((grammar) => new Reader(grammar));

const MAX_KEPT_REPLY = 20_000;

export interface EngineOptions {
  db: Db;
  vault: Vault;
  gateway: Gateway;
  models: Models;
  memory: Memory;
  transcripts: Journal<'transcripts'>;
}

export interface TurnInput {
  text: string;
  /** `text` comes from speech recognition, so it may hold homophones. */
  isSpoken?: boolean;
  /** The device's role prompt. A caller that sends none has the role that its conversation switched to. */
  rolePrompt?: string;
  /** The user has stopped the device since the last turn, and so may not have heard its question. */
  afterStop?: boolean;
  push?: Push;
}

export interface TurnOutcome {
  /** What the caller must still execute: all that was not pushed. */
  result: JsonObject;
  /** All that was said, pushed or not. It is never empty. */
  reply: string;
  /** The agent waits for an answer. */
  asked: boolean;
  calls: CallNote[];
}

/** A newer turn, a stop or the caller ended this one. */
export class TurnCancelled extends Error {}

/** Takes turns of conversation. It knows no transport: every entry point gets a tool result. */
export class Engine {
  readonly #options: EngineOptions;
  readonly #conversations: Conversations<OnYes>;

  constructor(options: EngineOptions) {
    this.#options = options;
    this.#conversations = new Conversations(options.memory.conversationBytes);
  }

  async warmUp(): Promise<void> {
    for (const reader of READERS) await reader.warmUp();
  }

  async turn(
    { text, isSpoken = false, rolePrompt, afterStop, push }: TurnInput,
    { signal, ...call }: Call,
  ): Promise<TurnOutcome> {
    const { db, vault, gateway } = this.#options;
    const { caller } = call;
    const conversation = this.#conversations.of(caller);
    const { abort, onYes } = conversation.begin();
    const cancel = (): void => abort.abort();
    const deadline = setTimeout(() => abort.abort('too long'), TURN_MS);
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    const memory = this.#options.memory.requests.holding(caller.accountId);
    let turn: Turn | undefined;
    let result: JsonObject = {};
    try {
      const spoken =
        GRAMMARS.find(({ script }) => script.test(text)) ??
        GRAMMARS.find(({ language }) => language === caller.language);
      turn = new Turn({
        text,
        isSpoken,
        call: { ...call, signal: abort.signal },
        agent: await gateway.agent(caller.agentId),
        profile: await profileOf(db, vault, caller.agentId),
        conversation,
        rolePrompt: rolePrompt ?? caller.state?.role_prompt ?? conversation.rolePrompt,
        grammar: spoken ?? RULES[LANGUAGES[0]],
        push,
        memory,
      });
      turn.useLanguage(turn.context.grammar);
      abort.signal.throwIfAborted();
      result = await this.#answer(turn, afterStop ? undefined : onYes);
      abort.signal.throwIfAborted();
    } catch (error) {
      if (!abort.signal.aborted) throw error;
      if (!turn || abort.signal.reason !== 'too long') throw new TurnCancelled('the turn was cancelled');
      result = errorResult(turn.sentences.tooLong);
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener('abort', cancel);
      if (turn) this.#record(turn, result);
      const pending = conversation.isAsking ? memory.bytes + heapSize([turn?.calls, caller, rolePrompt]) : 0;
      if (!abort.signal.aborted) this.#conversations.keep(caller, conversation, pending);
      memory.release();
    }
    const reply = replyOf(turn, result) || turn.sentences.done;
    return { result, reply, calls: turn.calls, asked: conversation.isAsking || /[?？][^\p{L}\p{N}]*$/u.test(reply) };
  }

  close(): void {
    this.#conversations.close();
  }

  async #answer(turn: Turn, onYes: OnYes | undefined): Promise<JsonObject> {
    const { text, profile } = turn.context;
    if (onYes && READERS.some((reader) => reader.is('yes', text))) return onYes(turn);
    if (onYes && READERS.some((reader) => reader.is('no', text))) return textResult(turn.sentences.declined);

    const model = this.#options.models.of(profile);
    const rulesFirst = !model || model.isCoolingDown;
    const quick = (await byMapping(turn, READERS)) ?? (await byRules(turn, READERS, rulesFirst ? 'all' : 'plain'));
    if (quick) return quick;
    if (!model)
      return helpResult(
        turn,
        READERS.some((reader) => reader.is('help', text)),
      );
    try {
      return await new ModelExchange(turn, model).run();
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      return (rulesFirst ? undefined : await byRules(turn, READERS, 'all')) ?? errorResult(apologyFor(error, turn));
    }
  }

  #record(turn: Turn, result: JsonObject): void {
    const { text, call, profile, conversation } = turn.context;
    const reply = replyOf(turn, result);
    // A `ModelExchange` adds its own messages to the history. The rules' turns are added here, for the model to see.
    if (turn.by === 'rules' && !call.signal.aborted) {
      conversation.remember([
        { role: 'user', content: text },
        { role: 'assistant', content: reply || turn.sentences.done },
      ]);
    }
    if (!profile.transcripts) return;
    const { accountId: account_id, agentId: agent_id, deviceId: device_id, sessionId: session_id } = call.caller;
    this.#options.transcripts.add({
      account_id,
      time: now(),
      agent_id,
      device_id,
      session_id,
      text: conversation.secrets.hide(text),
      reply: shorten(conversation.secrets.hide(reply), MAX_KEPT_REPLY),
      answered_by: turn.by,
    });
  }
}

function replyOf(turn: Turn, result: JsonObject): string {
  return wordsOf(result) || turn.said;
}

/** Says what the agent can do, because the user asked or because nothing understood them. */
function helpResult({ context: { grammar, agent }, sentences }: Turn, wasAsked: boolean): JsonObject {
  const offered = helpPhrases(grammar.language, (service) => agent.builtin(service) !== undefined);
  if (offered.length === 0) return textResult(sentences.noServices);
  // The whole list is too long to hear after every phrase that is not understood.
  return textResult(
    wasAsked ? sentences.offer(offered) : `${sentences.notUnderstood}${sentences.offer(offered.slice(0, 2))}`,
  );
}

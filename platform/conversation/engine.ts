import type { JsonObject } from '../../src/base/json.ts';
import { heapSize } from '../../src/base/json.ts';
import { shorten } from '../../src/base/text.ts';
import { errorResult, notFound, textResult, wordsOf } from '../../src/linx/funcs.ts';
import { TURN_MS } from '../../src/linx/protocol.ts';
import { now } from '../base/clock.ts';
import type { Memory } from '../base/memory.ts';
import type { Journal } from '../db/journal.ts';
import type { Db } from '../db/schema.ts';
import type { Vault } from '../db/vault.ts';
import type { Call } from '../gateway/core/source.ts';
import type { Gateway } from '../gateway/gateway.ts';
import { ModelFailure } from '../providers/chat/chat-model.ts';
import { CapReached, type Models } from '../providers/chat/models.ts';
import { profileOf } from '../registry/agents/profile.ts';
import type { Devices } from '../registry/devices/devices.ts';
import type { Routine, Routines } from '../registry/routines/routines.ts';
import { helpPhrases } from '../services/builtins.ts';
import { byAnswer, byLastTurn } from './by-dialogue.ts';
import { byMapping } from './by-mapping.ts';
import { apologyFor, ModelExchange } from './by-model.ts';
import { routineIn, runRoutine } from './by-routine.ts';
import { byPlainRules, byRules, type Outcome } from './by-rules.ts';
import { Conversations } from './conversations.ts';
import type { ToolSets } from './tools/tool-sets.ts';
import { type CallNote, type OpenQuestion, type Push, Turn, type TurnEvent } from './turn.ts';
import { INTERPRETERS, isAnswer, languageOf } from './understanding/interpreter.ts';

const MAX_KEPT_REPLY = 20_000;

export interface EngineOptions {
  db: Db;
  vault: Vault;
  gateway: Gateway;
  models: Models;
  toolSets: ToolSets;
  memory: Memory;
  devices: Devices;
  routines: Routines;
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
  /** Run this, whatever `text` says. */
  routine?: Routine;
  push?: Push;
  onEvent?(event: TurnEvent): void;
}

export interface TurnOutcome {
  /** What the caller must still execute: all that was not pushed. */
  result: JsonObject;
  /** All that was said, pushed or not. It is never empty. */
  reply: string;
  /** The agent waits for an answer. */
  asked: boolean;
  calls: CallNote[];
  isUnderstood: boolean;
  /** The tool that waits for an answer. */
  pending?: { name: string };
  modelFailure?: { message: string; isCapReached: boolean };
}

/** A newer turn, a stop or the caller ended this one. */
export class TurnCancelled extends Error {}

/** Takes turns of conversation. It knows no transport: every entry point gets a tool result. */
export class Engine {
  readonly #options: EngineOptions;
  protected readonly conversations: Conversations<OpenQuestion>;

  constructor(options: EngineOptions) {
    this.#options = options;
    this.conversations = new Conversations(options.memory.conversationBytes);
  }

  async warmUp(pause: () => Promise<unknown>): Promise<void> {
    for (const { reader } of INTERPRETERS) await reader.warmUp(pause);
  }

  async turn(
    { text, isSpoken = false, rolePrompt, afterStop, routine, push, onEvent }: TurnInput,
    { signal, caller, peer, hops }: Call,
  ): Promise<TurnOutcome> {
    const { db, vault, gateway, devices, models, toolSets } = this.#options;
    const conversation = this.conversations.of(caller);
    const { abort, question } = conversation.begin();
    const cancel = (): void => abort.abort();
    const deadline = setTimeout(() => abort.abort('too long'), TURN_MS);
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
    const memory = this.#options.memory.requests.holding(caller.accountId);
    let turn: Turn | undefined;
    let result: JsonObject = {};
    try {
      const profile = await profileOf(db, vault, caller.agentId);
      turn = new Turn({
        text,
        isSpoken,
        call: { caller, peer, hops, signal: abort.signal },
        agent: await gateway.agent(caller.agentId),
        profile,
        devices,
        toolSets,
        model: models.of(profile),
        conversation,
        rolePrompt: rolePrompt ?? caller.state?.role_prompt ?? conversation.rolePrompt,
        grammar: languageOf(text, conversation.last.request?.language ?? caller.language),
        push,
        memory,
      });
      turn.onEvent = onEvent;
      turn.useLanguage(turn.context.grammar);
      abort.signal.throwIfAborted();
      result = await (routine ? this.#run(turn, routine) : this.#answer(turn, afterStop ? undefined : question));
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
      if (!abort.signal.aborted) this.conversations.keep(caller, conversation, pending);
      memory.release();
    }
    const reply = replyOf(turn, result) || turn.sentences.done;
    const asked = conversation.isAsking || /[?？][^\p{L}\p{N}]*$/u.test(reply);
    const { calls, pending, modelFailure: failure, isUnderstood } = turn;
    const modelFailure = failure && { message: failure.message, isCapReached: failure instanceof CapReached };
    return { result, reply, calls, asked, isUnderstood, modelFailure, ...(pending && { pending: { name: pending } }) };
  }

  /** Whether this caller's next turn may be the answer to a question. */
  async isAsking(caller: Call['caller']): Promise<boolean> {
    return this.conversations.find(caller)?.isAsking === true;
  }

  close(): void {
    this.conversations.close();
  }

  async #answer(turn: Turn, question: OpenQuestion | undefined): Promise<JsonObject> {
    const { text, model, conversation, rolePrompt } = turn.context;
    const hasModel = model !== undefined;
    const routine = await routineIn(turn, this.#options.routines);
    // A routine's phrase is no item for a list.
    const asked = routine && !question?.onYes ? undefined : question;
    const referring =
      (asked && (await byAnswer(turn, asked))) ?? (await byMapping(turn)) ?? (await byLastTurn(turn, hasModel));
    if (referring) return referring;
    if (routine) return this.#run(turn, routine);
    if (!hasModel && isAnswer('help', text)) return helpResult(turn, true);
    const { result, unmet, ask } = await this.#understand(turn);
    if (result) return result;
    if (ask) return ask();
    if (question?.onAnswer && !question.isRepeated && unmet !== turn.sentences.needs.home) {
      turn.ask({ ...question, isRepeated: true });
      return textResult(turn.sentences.askAgain(conversation.lastReply.split(/(?<=[.。]) ?(?=.)/).at(-1) ?? ''));
    }
    turn.isUnderstood = false;
    // With a role, the user expects talk.
    const reply = unmet ?? (rolePrompt ? turn.sentences.needs.model : undefined);
    return reply ? textResult(reply) : helpResult(turn, false);
  }

  #run(turn: Turn, routine: Routine): Promise<JsonObject> {
    return runRoutine(turn, routine, async (step) => {
      const mapped = await byMapping(step);
      if (mapped) return mapped;
      // A routine's requests were written for the rules, so a model gets only what they leave.
      const { result, unmet } = await byRules(step);
      if (result || !step.context.model) return result ?? (unmet ? notFound(unmet) : undefined);
      return (await this.#understand(step)).result;
    });
  }

  /** With a model, plain commands go first and the model takes the rest. Without one that works, the rules take all. */
  async #understand(turn: Turn): Promise<Outcome> {
    const { model } = turn.context;
    if (!model) return byRules(turn);
    const first = model.isCoolingDown ? await byRules(turn) : undefined;
    const quick = first ? first.result : await byPlainRules(turn);
    if (quick) return { result: quick };
    try {
      return { result: await new ModelExchange(turn, model).run() };
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      const { result, ask } = first ?? (await byRules(turn));
      return result || ask ? { result, ask } : { result: errorResult(apologyFor(error, turn)) };
    }
  }

  #record(turn: Turn, result: JsonObject): void {
    const { text, call, profile, conversation } = turn.context;
    const reply = replyOf(turn, result);
    if (reply && !call.signal.aborted) conversation.lastReply = shorten(reply, MAX_KEPT_REPLY);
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
      understood: Number(turn.isUnderstood),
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

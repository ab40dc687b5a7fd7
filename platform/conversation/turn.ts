import { z } from 'zod';
import { heapSize, isObject, type JsonObject } from '../../src/base/json.ts';
import { ALARM_FAILED } from '../../src/language/packs.ts';
import type { Grammar } from '../../src/language/rules-types.ts';
import {
  blocksOf,
  errorResult,
  funcsOf,
  funcsResult,
  isAlarmFunc,
  MAX_FUNCS,
  refusalOf,
  roleIn,
  textResult,
  wordsOf,
} from '../../src/linx/funcs.ts';
import type { Report } from '../../src/linx/protocol.ts';
import type { Holding } from '../base/budget.ts';
import type { AgentServer } from '../gateway/agent-server.ts';
import type { Call } from '../gateway/core/source.ts';
import type { Upstream } from '../gateway/instances/upstream.ts';
import type { Model } from '../providers/chat/models.ts';
import type { Profile } from '../registry/agents/profile.ts';
import type { Devices } from '../registry/devices/devices.ts';
import type { Conversation } from './conversations.ts';
import type { ToolSets } from './tools/tool-sets.ts';

export type Push = (result: JsonObject) => Promise<Report>;

/** What to do if the user's very next turn is a yes. */
export type OnYes = (turn: Turn) => Promise<JsonObject>;

/** What waits for the user's very next turn. */
export interface OpenQuestion {
  /** The tool that will be called. */
  tool: string;
  onYes?: OnYes;
  /** Takes any other words. It gives undefined for those that are no answer. */
  onAnswer?(turn: Turn): Promise<JsonObject | undefined>;
  /** The turn that asked also did something, which "undo" takes back. */
  hasActed?: boolean;
  /** It is being asked for the second time. */
  isRepeated?: boolean;
}

export const callNote = z.object({
  mcp_name: z.string(),
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  outcome: z.enum(['ok', 'error', 'waiting']).describe('waiting: it runs if the next turn is a yes'),
  text: z.string().describe('The start of what it said'),
});
export type CallNote = z.output<typeof callNote>;

/** A step of a turn whose caller takes no pushes. The turn's outcome holds all of them again. */
export type TurnEvent = { said: string } | { call: CallNote } | { funcs: unknown[]; clips: unknown[] };

export interface TurnContext {
  text: string;
  isSpoken: boolean;
  call: Omit<Call, 'signal'> & { signal: AbortSignal };
  agent: AgentServer;
  profile: Profile;
  devices: Devices;
  toolSets: ToolSets;
  /** Undefined if neither the agent nor the platform has one. */
  model: Model | undefined;
  conversation: Conversation<OpenQuestion>;
  /** The device's own role prompt. When it is empty, the agent's is used. */
  rolePrompt: string;
  grammar: Grammar;
  /** Sends a result before the turn is over. It is undefined for a caller that takes no pushes. */
  push: Push | undefined;
  /** The memory budget for what the turn gathers: a model's answers, and tools' funcs and audio. */
  memory: Holding;
}

/** What became of a result's funcs. `returned`: they go back with the turn's result, and nobody reports on them. */
export type Delivery = { state: 'returned' | 'unknown' } | { state: 'reported'; funcs: Report['funcs'] };

/** One turn and its output. Each func and sentence is sent exactly once: pushed now, or kept for the result. */
export class Turn {
  readonly context: TurnContext;
  /** Who answered. */
  by: 'rules' | 'model' = 'rules';
  readonly calls: CallNote[] = [];
  /** The tool that waits for an answer to this turn's question. */
  pending: string | undefined;
  /** False if nothing could be made of the words. */
  isUnderstood = true;
  /** Why the model gave no answer, if it was asked and did not. */
  modelFailure: Error | undefined;
  onEvent: ((event: TurnEvent) => void) | undefined;
  readonly #said: string[] = [];
  /** The funcs that go back with the turn's result, with the instance that gave them. */
  readonly #funcs: { funcs: unknown[]; from: Upstream }[] = [];
  readonly #blocks: unknown[] = [];
  #pushes: Promise<unknown> = Promise.resolve();

  constructor(context: TurnContext) {
    this.context = context;
  }

  get sentences(): Grammar['sentences'] {
    return this.context.grammar.sentences;
  }

  get said(): string {
    return this.#said.reduce(
      (all, next) => (all === '' || /[。！？；]$/.test(all) ? all + next : `${all} ${next}`),
      '',
    );
  }

  /** From here on the turn, and the tools that it calls, answer in this language. */
  useLanguage(grammar: Grammar): void {
    const { call } = this.context;
    this.context.grammar = grammar;
    this.context.call = { ...call, caller: { ...call.caller, language: grammar.language } };
  }

  ask(question: OpenQuestion): void {
    this.pending = question.tool;
    this.context.conversation.ask(question);
  }

  say(words: string): void {
    const sentence = this.context.conversation.secrets.hide(words, this.sentences.hidden);
    this.#said.push(sentence);
    this.onEvent?.({ said: sentence });
    void this.#push(textResult(sentence));
  }

  /** Sends a tool's funcs and audio on, without its words. */
  async deliver(result: JsonObject, from: Upstream): Promise<Delivery> {
    const funcs = refusalOf(result) ? [] : funcsOf(result);
    const content = blocksOf(result).filter((block) => isObject(block) && block.type === 'audio');
    if (!this.context.push || funcs.length + content.length === 0) {
      this.context.memory.grow(heapSize([funcs, content]));
      this.#funcs.push({ funcs: funcs.slice(0, MAX_FUNCS), from });
      for (const block of content) this.#blocks.push(block);
      if (funcs.length + content.length > 0) this.onEvent?.({ funcs: funcs.slice(0, MAX_FUNCS), clips: content });
      this.#noteRole(funcs, from);
      return { state: 'returned' };
    }
    const report = await this.#push({ content, structuredContent: { code: 0, message: '', funcs } }, from);
    this.#noteRole(
      funcs.filter((_, index) => report?.funcs[index]?.status !== 'skipped'),
      from,
    );
    return report ? { state: 'reported', funcs: report.funcs } : { state: 'unknown' };
  }

  /** What to say in place of "it is set", if the device did not confirm the result's alarms. */
  alarmWarning(result: JsonObject, delivery: Delivery): string | undefined {
    if (delivery.state === 'unknown' && funcsOf(result).some(isAlarmFunc)) return this.sentences.unconfirmed;
    const failed =
      delivery.state === 'reported' && delivery.funcs.some((func) => func.status === 'skipped' && isAlarmFunc(func));
    return failed ? ALARM_FAILED[this.context.grammar.language] : undefined;
  }

  /** Ends the turn with one tool's whole result. Alarm funcs are pushed first, so that the device confirms them. */
  async finishWith(result: JsonObject, from: Upstream): Promise<JsonObject> {
    if (!this.context.push || refusalOf(result) || !funcsOf(result).some(isAlarmFunc)) {
      if (!refusalOf(result)) this.#noteRole(funcsOf(result), from);
      return result;
    }
    const warning = this.alarmWarning(result, await this.deliver(result, from));
    return warning ? errorResult(warning) : textResult(wordsOf(result));
  }

  /** Ends a turn that was said and delivered piece by piece. */
  async finish(isError: boolean = false): Promise<JsonObject> {
    await this.#pushes;
    const reply = this.said;
    if (this.context.push) return { content: [], structuredContent: { reply }, isError };
    // An error's funcs would not run, and their tools have.
    const funcs = this.#funcs.flatMap(({ funcs, from }) => (this.context.agent.has(from) ? funcs : []));
    const result =
      funcs.length > 0 ? funcsResult(funcs as { name: string }[], reply) : { ...textResult(reply), isError };
    return { ...result, content: [...result.content, ...this.#blocks] };
  }

  /** Pushes results in order and never retries. The report is undefined when the device's answer was lost. */
  #push(result: JsonObject, from?: Upstream): Promise<Report | undefined> {
    const { push, call, agent } = this.context;
    const isWanted = (): boolean => !call.signal.aborted && (!from || agent.has(from));
    const sent = this.#pushes.then(() => (isWanted() ? push?.(result) : undefined)).catch(() => undefined);
    this.#pushes = sent;
    return sent;
  }

  #noteRole(funcs: unknown[], from: Upstream): void {
    const prompt = roleIn({ structuredContent: { funcs } });
    if (prompt === undefined) return;
    this.context.rolePrompt = prompt;
    this.context.conversation.role = { prompt, binding: this.context.agent.bindingOf(from) };
  }
}

import { z } from 'zod';
import { isObject, type JsonObject } from '../../src/json.ts';
import { ALARM_FAILED } from '../../src/linx/alarms.ts';
import {
  blocksOf,
  errorResult,
  funcsOf,
  funcsResult,
  isAlarmFunc,
  refusalOf,
  textResult,
  wordsOf,
} from '../../src/linx/funcs.ts';
import type { Report } from '../../src/linx/protocol.ts';
import type { Profile } from '../agents/profile.ts';
import type { AgentServer } from '../gateway/agent-server.ts';
import type { Call } from '../gateway/source.ts';
import type { Conversation } from './conversations.ts';
import type { Grammar } from './rules/grammar.ts';

export type Push = (result: JsonObject) => Promise<Report>;

export const callNote = z.object({
  mcp_name: z.string(),
  name: z.string(),
  arguments: z.record(z.string(), z.unknown()),
  outcome: z.enum(['ok', 'error', 'waiting']).describe('waiting: it runs if the next turn is a yes'),
  text: z.string().describe('The start of what it said'),
});
export type CallNote = z.output<typeof callNote>;

export interface TurnContext {
  text: string;
  isSpoken: boolean;
  call: Omit<Call, 'signal'> & { signal: AbortSignal };
  agent: AgentServer;
  profile: Profile;
  conversation: Conversation;
  /** The device's own. Empty means the agent's. */
  rolePrompt: string;
  grammar: Grammar;
  /** Given when the caller takes results before the turn is over. */
  push: Push | undefined;
}

/** What became of a result's funcs. `returned`: they go back with the turn's result, and nobody reports on them. */
export type Delivery = { state: 'returned' | 'unknown' } | { state: 'reported'; funcs: Report['funcs'] };

/** One turn, and its way out. Each func and sentence goes exactly once: pushed now, or kept for the result. */
export class Turn {
  readonly context: TurnContext;
  /** Who answered. */
  by: 'rules' | 'model' = 'rules';
  readonly calls: CallNote[] = [];
  readonly #said: string[] = [];
  readonly #funcs: unknown[] = [];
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
  speak(grammar: Grammar): void {
    const { call } = this.context;
    this.context.grammar = grammar;
    this.context.call = { ...call, caller: { ...call.caller, language: grammar.language } };
  }

  say(sentence: string): void {
    this.#said.push(sentence);
    void this.#push(textResult(sentence));
  }

  /** Sends a tool's funcs and audio on, without its words. */
  async deliver(result: JsonObject): Promise<Delivery> {
    const funcs = refusalOf(result) ? [] : funcsOf(result);
    const content = blocksOf(result).filter((block) => isObject(block) && block.type === 'audio');
    if (!this.context.push || funcs.length + content.length === 0) {
      this.#funcs.push(...funcs);
      this.#blocks.push(...content);
      this.#noteRole(funcs);
      return { state: 'returned' };
    }
    const report = await this.#push({ content, structuredContent: { code: 0, message: '', funcs } });
    this.#noteRole(funcs.filter((_, index) => report?.funcs[index]?.status !== 'skipped'));
    return report ? { state: 'reported', funcs: report.funcs } : { state: 'unknown' };
  }

  /** What to say in place of "it is set", if the device did not confirm the result's alarms. */
  alarmDoubt(result: JsonObject, delivery: Delivery): string | undefined {
    if (delivery.state === 'unknown' && funcsOf(result).some(isAlarmFunc)) return this.sentences.unconfirmed;
    const failed =
      delivery.state === 'reported' && delivery.funcs.some((func) => func.status === 'skipped' && isAlarmFunc(func));
    return failed ? ALARM_FAILED[this.context.grammar.language] : undefined;
  }

  /** Ends the turn with one tool's result, words and all. Only alarms cost a round trip first. */
  async finishWith(result: JsonObject): Promise<JsonObject> {
    if (!this.context.push || refusalOf(result) || !funcsOf(result).some(isAlarmFunc)) {
      if (!refusalOf(result)) this.#noteRole(funcsOf(result));
      return result;
    }
    const doubt = this.alarmDoubt(result, await this.deliver(result));
    return doubt ? errorResult(doubt) : textResult(wordsOf(result));
  }

  /** Ends a turn that was said and delivered piece by piece. */
  async finish(isError: boolean = false): Promise<JsonObject> {
    await this.#pushes;
    const reply = this.said;
    if (this.context.push) return { content: [], structuredContent: { reply }, isError };
    // An error's funcs would not run, and their tools have.
    const result =
      this.#funcs.length > 0
        ? funcsResult(this.#funcs as { name: string }[], reply)
        : { ...textResult(reply), isError };
    return { ...result, content: [...result.content, ...this.#blocks] };
  }

  /** In order, and never again: a lost acknowledgement gives no report. */
  #push(result: JsonObject): Promise<Report | undefined> {
    const { push, call } = this.context;
    const sent = this.#pushes.then(() => (call.signal.aborted ? undefined : push?.(result))).catch(() => undefined);
    this.#pushes = sent;
    return sent;
  }

  #noteRole(funcs: unknown[]): void {
    for (const func of funcs.filter(isObject)) {
      const prompt = func.name === 'change_role' && isObject(func.arguments) ? func.arguments.role_prompt : undefined;
      if (typeof prompt !== 'string') continue;
      this.context.rolePrompt = prompt.trim();
      this.context.conversation.rolePrompt = prompt.trim();
    }
  }
}

import { randomUUID } from 'node:crypto';
import { McpError } from '@modelcontextprotocol/sdk/types.js';
import { UserError } from '../../src/base/errors.ts';
import type { JsonObject } from '../../src/base/json.ts';
import { CHAT_TOOL, declaresLinx, heardIn, MAX_TURN_TEXT, TURN_MS } from '../../src/linx/protocol.ts';
import type { Link } from '../../src/mcp/client/link.ts';
import { listAll } from '../../src/mcp/client/paging.ts';
import { plainMessage } from '../../src/mcp/wire/errors.ts';
import type { Conversation } from '../../src/speaker/conversation.ts';
import type { Reporter } from './reporter.ts';

const CALL_MS = 60_000;
/** So that the platform, which has a sentence for it, is the one to end a long turn. */
const GRACE_MS = 10_000;

export type Said = { text: string } | { audio: string; wake_phrase: string | undefined; woken: boolean };

/** The device's requests to its server. They give results, and execute nothing. Failures are `UserError`s. */
export class Calls {
  readonly #link: Link;
  readonly #conversation: Conversation;
  readonly #reporter: Reporter;
  readonly #rolePrompt: () => string;
  readonly #pending = new Set<AbortController>();
  #turn: { id: string; abort: AbortController } | undefined;
  #wasStopped = false;

  constructor(link: Link, conversation: Conversation, reporter: Reporter, rolePrompt: () => string) {
    this.#link = link;
    this.#conversation = conversation;
    this.#reporter = reporter;
    this.#rolePrompt = rolePrompt;
  }

  async tools(): Promise<JsonObject[]> {
    try {
      return [...(await listAll(this.#link, 'tools')).values()];
    } catch (error) {
      throw new UserError(`The tools could not be listed: ${plainMessage(error)}`);
    }
  }

  call(name: string, args: JsonObject, signal?: AbortSignal): Promise<JsonObject> {
    return this.#tracked(new AbortController(), signal, (abort) =>
      this.#conversation.call(() => this.#callTool(name, args, CALL_MS, abort)),
    );
  }

  /** A new turn cancels the one before. */
  async ask(said: Said, signal?: AbortSignal): Promise<JsonObject> {
    if ('text' in said && (said.text.trim() === '' || said.text.length > MAX_TURN_TEXT)) {
      throw new UserError(`A turn needs from 1 to ${MAX_TURN_TEXT} characters.`);
    }
    this.#turn?.abort.abort();
    const turn = { id: randomUUID(), abort: new AbortController() };
    this.#turn = turn;
    const args = {
      ...said,
      role_prompt: this.#rolePrompt(),
      turn_id: turn.id,
      ...(this.#wasStopped && { after_stop: true }),
    };
    const result = await this.#tracked(turn.abort, signal, async (abort) => {
      await this.#requireChat();
      return this.#conversation.turn(() => this.#callTool(CHAT_TOOL, args, TURN_MS + GRACE_MS, abort));
    });
    // A recording with no words in it is no turn.
    if ('text' in said || heardIn(result)?.text) this.#wasStopped = false;
    return result;
  }

  /** Whether this turn is still waiting for its answer. */
  isCurrent(turnId: string): boolean {
    const turn = this.#turn;
    return turn?.id === turnId && this.#pending.has(turn.abort) && !turn.abort.signal.aborted;
  }

  /** After a stop, an answer that is still on its way must not start the music again. */
  cancelAll(): void {
    this.#wasStopped = true;
    for (const call of this.#pending) call.abort();
  }

  get isInTurn(): boolean {
    return this.#turn !== undefined && this.#pending.has(this.#turn.abort);
  }

  async #tracked(
    call: AbortController,
    signal: AbortSignal | undefined,
    run: (abort: AbortSignal) => Promise<JsonObject>,
  ): Promise<JsonObject> {
    signal?.addEventListener('abort', () => call.abort(), { once: true });
    this.#pending.add(call);
    try {
      return await run(call.signal);
    } catch (error) {
      if (error instanceof UserError) throw error;
      throw new UserError(
        `${error instanceof McpError ? 'The server refused the call' : 'The call failed'}: ${plainMessage(error)}`,
      );
    } finally {
      this.#pending.delete(call);
    }
  }

  async #callTool(name: string, args: JsonObject, timeoutMs: number, signal: AbortSignal): Promise<JsonObject> {
    await this.#link.ready();
    await this.#reporter.flush();
    return this.#link.request('tools/call', { name, arguments: args }, { timeoutMs, signal });
  }

  async #requireChat(): Promise<void> {
    await this.#link.ready();
    if (declaresLinx(this.#link.capabilities)) return;
    if ((await listAll(this.#link, 'tools')).has(CHAT_TOOL)) return;
    throw new UserError(`This server has no ${CHAT_TOOL} tool, so it takes no turns. Use "tools" and "call" instead.`);
  }
}

import { LRUCache } from 'lru-cache';
import type { JsonObject } from '../../src/base/json.ts';
import { heapSize } from '../../src/base/json.ts';
import { startOf } from '../../src/base/text.ts';
import type { Language } from '../../src/language/languages.ts';
import { type Caller, conversationKey } from '../base/caller.ts';
import type { Binding } from '../gateway/agent-server.ts';
import type { Undo } from '../services/common/dialogue.ts';
import { SpokenSecrets } from './secrets.ts';

const MAX_TURNS = 10;
const MAX_HISTORY_CHARS = 16_000;
const IDLE_MS = 30 * 60_000;
/** What a conversation costs beside what it remembers. */
const BASE_BYTES = 1000;
/** A "yes" this long after the question may be meant for something else. */
export const ANSWER_MS = 120_000;

/** A call of a built-in tool. With `room`, it is for that speaker and not for the caller. */
export interface ToolRequest {
  service: string;
  tool: string;
  args: JsonObject;
  language: Language;
  room?: { deviceId?: string; name: string };
}

/** What one conversation remembers. It lives in memory only. `Question` is what waits for the user's next turn. */
export class Conversation<Question> {
  /** The last request that the rules made, for a follow-up, and the last that changed something, for "undo". */
  last: { request?: ToolRequest; acted?: { request: ToolRequest; undo: Undo } } = {};
  /** For "say that again". */
  lastReply = '';
  /** A role that a caller with no device of its own has switched to, and the binding of the instance that gave it. */
  role: { prompt: string; binding: Binding } | undefined;
  /** When its latest turn began. */
  usedAt = performance.now();
  readonly secrets = new SpokenSecrets();
  /** Each turn's messages, kept together so that a tool's result never loses its call. */
  readonly #turns: JsonObject[][] = [];
  #question: { question: Question; at: number } | undefined;
  #running: AbortController | undefined;

  get rolePrompt(): string {
    return this.role && !this.role.binding.hasEnded ? this.role.prompt : '';
  }

  get size(): number {
    return BASE_BYTES + heapSize([this.#turns, this.last, this.lastReply, this.rolePrompt, this.secrets.values]);
  }

  get history(): JsonObject[] {
    // A turn that alone is too long keeps only its question and its answer.
    const ends = (turn: JsonObject[]): JsonObject[] => [
      turn[0] ?? {},
      { role: 'assistant', content: startOf(String(turn.at(-1)?.content), MAX_HISTORY_CHARS / 2) },
    ];
    return this.#turns.flatMap((turn) => (JSON.stringify(turn).length > MAX_HISTORY_CHARS ? ends(turn) : turn));
  }

  /** Starts a turn and cancels the one before. Only this turn can answer the open question, so it takes that. */
  begin(): { abort: AbortController; question: Question | undefined } {
    const open = this.#question;
    this.usedAt = performance.now();
    this.#question = undefined;
    this.#running?.abort();
    this.#running = new AbortController();
    return {
      abort: this.#running,
      question: open && performance.now() - open.at < ANSWER_MS ? open.question : undefined,
    };
  }

  get isAsking(): boolean {
    return this.#question !== undefined;
  }

  ask(question: Question): void {
    this.#question = { question, at: performance.now() };
  }

  remember(messages: JsonObject[]): void {
    this.#turns.push(messages);
    const isTooLong = (): boolean =>
      this.#turns.length > MAX_TURNS || JSON.stringify(this.#turns).length > MAX_HISTORY_CHARS;
    while (this.#turns.length > 1 && isTooLong()) this.#turns.shift();
  }

  forget(messages: JsonObject[]): void {
    if (this.#turns.at(-1) === messages) this.#turns.pop();
  }

  cancel(): void {
    this.#running?.abort();
  }
}

/** Each account's conversations. An account over its budget loses its own least recently used ones, never another's. */
export class Conversations<Question> {
  readonly #bytesPerAccount: number;
  readonly #byAccount = new Map<string, LRUCache<string, Conversation<Question>>>();

  constructor(bytesPerAccount: number) {
    this.#bytesPerAccount = bytesPerAccount;
  }

  find(caller: Caller): Conversation<Question> | undefined {
    return this.#byAccount.get(caller.accountId)?.get(conversationKey(caller));
  }

  of(caller: Caller): Conversation<Question> {
    const conversation = this.find(caller) ?? new Conversation<Question>();
    this.keep(caller, conversation);
    return conversation;
  }

  /**
   * Measures a conversation again, and restarts its idle time. `extraBytes` is the size of the turn that an open
   * question keeps alive.
   */
  keep(caller: Caller, conversation: Conversation<Question>, extraBytes: number = 0): void {
    const maxSize = this.#bytesPerAccount;
    const kept = this.#byAccount.get(caller.accountId) ?? new LRUCache({ maxSize, ttl: IDLE_MS, ttlAutopurge: true });
    this.#byAccount.set(caller.accountId, kept);
    const key = conversationKey(caller);
    // The cache ignores a new size for a value that it already holds.
    kept.delete(key);
    kept.set(key, conversation, { size: Math.min(maxSize, conversation.size + extraBytes) });
  }

  close(): void {
    for (const kept of this.#byAccount.values()) {
      for (const conversation of kept.values()) conversation.cancel();
      kept.clear();
    }
  }
}

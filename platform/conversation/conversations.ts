import { LRUCache } from 'lru-cache';
import type { JsonObject } from '../../src/json.ts';
import { startOf } from '../../src/text.ts';
import { type Caller, conversationKey } from '../gateway/caller.ts';
import type { Turn } from './turn.ts';

const MAX_TURNS = 10;
const MAX_HISTORY_CHARS = 16_000;
const IDLE_MS = 30 * 60_000;
const MAX_CONVERSATIONS = 10_000;
/** A "yes" this long after the question may be meant for something else. */
const ANSWER_MS = 2 * 60_000;

/** What to do if the user's very next turn is a yes. */
export type OnYes = (turn: Turn) => Promise<JsonObject>;

/** What one conversation remembers. It lives in memory only. */
export class Conversation {
  /** A role that a caller with no device of its own has switched to. */
  rolePrompt = '';
  /** Each turn's messages, kept together so that a tool's result never loses its call. */
  readonly #turns: JsonObject[][] = [];
  #question: { onYes: OnYes; at: number } | undefined;
  #running: AbortController | undefined;

  get history(): JsonObject[] {
    // A turn that alone is too long keeps only its question and its answer.
    const ends = (turn: JsonObject[]): JsonObject[] => [
      turn[0] ?? {},
      { role: 'assistant', content: startOf(String(turn.at(-1)?.content), MAX_HISTORY_CHARS / 2) },
    ];
    return this.#turns.flatMap((turn) => (JSON.stringify(turn).length > MAX_HISTORY_CHARS ? ends(turn) : turn));
  }

  /** Cancels the turn before. The question that was open is open no longer, whatever this turn is. */
  begin(): { abort: AbortController; onYes: OnYes | undefined } {
    const question = this.#question;
    this.#question = undefined;
    this.#running?.abort();
    this.#running = new AbortController();
    return {
      abort: this.#running,
      onYes: question && performance.now() - question.at < ANSWER_MS ? question.onYes : undefined,
    };
  }

  get isAsking(): boolean {
    return this.#question !== undefined;
  }

  ask(onYes: OnYes): void {
    this.#question = { onYes, at: performance.now() };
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

export class Conversations {
  readonly #byKey = new LRUCache<string, Conversation>({ max: MAX_CONVERSATIONS, ttl: IDLE_MS, ttlAutopurge: true });

  of(caller: Caller): Conversation {
    const key = conversationKey(caller);
    const conversation = this.#byKey.get(key) ?? new Conversation();
    // Setting it again starts its idle time anew.
    this.#byKey.set(key, conversation);
    return conversation;
  }

  close(): void {
    for (const conversation of this.#byKey.values()) conversation.cancel();
    this.#byKey.clear();
  }
}

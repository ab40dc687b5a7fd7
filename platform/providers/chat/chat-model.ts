// To add a chat engine, implement `ChatEngine` and add it to `#engines` in models.ts.
import type { JsonObject } from '../../../src/base/json.ts';
import type { ModelConfig } from '../../registry/models/apis.ts';
import type { Tokens } from '../../registry/models/usage.ts';
import type { ApiAccess } from '../openai/client.ts';
import type { Answer } from './answer.ts';

export interface ChatEngine {
  /** Whether this engine speaks the protocol of the model that an operator or an agent has set. */
  accepts(config: ModelConfig): boolean;
  /** Makes one streamed request. Rejects with a `ModelFailure` if the model gives no answer. */
  ask(options: ModelOptions, request: ModelRequest): Promise<Answer>;
}

export interface ModelOptions extends ModelConfig, ApiAccess {
  /** The request fails when the model sends nothing for this long. */
  silenceMs: number;
}

/** Messages and tools have the form of OpenAI's chat API. */
export interface ModelRequest {
  messages: JsonObject[];
  tools: JsonObject[];
  signal: AbortSignal;
  onText(text: string): void;
  /** Called with the size of each piece that the answer keeps, in characters. It may throw to end the answer. */
  onSize?(length: number): void;
  /** Called once, unless the server refused the request. */
  onUsage(tokens: Tokens): void;
}

/** The model gave no answer. The message is for the log, and holds no key. */
export class ModelFailure extends Error {}

/** The request does not fit in the model's context. */
export class PromptTooLong extends ModelFailure {
  constructor(cause: string) {
    super(`${cause}. ${CONTEXT_FIX}`);
  }
}

export const CONTEXT_FIX =
  "Give the server a larger context (llama-server -c, OLLAMA_CONTEXT_LENGTH), and set the model's context to the same";

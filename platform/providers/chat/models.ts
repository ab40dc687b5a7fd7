import { LRUCache } from 'lru-cache';
import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { PlatformSettings } from '../../base/settings.ts';
import type { Outbound } from '../../http/outbound.ts';
import type { Profile } from '../../registry/agents/profile.ts';
import type { Apis, ModelConfig } from '../../registry/models/apis.ts';
import type { Usage } from '../../registry/models/usage.ts';
import { newFailureCooldown } from '../cooldown.ts';
import type { Answer } from './answer.ts';
import {
  type ChatEngine,
  CONTEXT_FIX,
  ModelFailure,
  type ModelOptions,
  type ModelRequest,
  PromptTooLong,
} from './chat-model.ts';
import { OpenAiChat } from './openai-engine.ts';

/** Ollama's default on most machines, and so the least that a model is likely to have. */
const DEFAULT_CONTEXT_TOKENS = 4096;

/** The account has used its tokens for today. */
export class CapReached extends ModelFailure {}

export type TestedModel = Pick<Model, 'ask' | 'contextTokens'>;

export interface Model {
  /** Whether it is in its failure cooldown: its last request failed, a short while ago. */
  isCoolingDown: boolean;
  contextTokens: number;
  /** Logs that a prompt of this size, with no history, is more than the context. Ollama would cut it in silence. */
  warnOfSize(tokens: number): void;
  /** Logs that its answer was of no use, and gives the error to throw. */
  failure(cause: string): ModelFailure;
  ask(request: Omit<ModelRequest, 'onUsage'>): Promise<Answer>;
}

/** Chooses an agent's model, and counts and caps its use. */
export class Models {
  readonly #settings: PlatformSettings;
  readonly #apis: Apis;
  readonly #outbound: Outbound;
  readonly #usage: Usage;
  readonly #log: Logger;
  /** The first that accepts a model's settings is asked. If it fails, the conversation falls back on its rules. */
  readonly #engines: ChatEngine[] = [new OpenAiChat()];
  /** The agents whose long prompt has been logged lately. */
  readonly #warned = new LRUCache<string, true>({ max: 1000, ttl: 86_400_000 });
  /** By agent id. */
  readonly #cooldown = newFailureCooldown();

  constructor(settings: PlatformSettings, apis: Apis, outbound: Outbound, usage: Usage, log: Logger) {
    this.#settings = settings;
    this.#apis = apis;
    this.#outbound = outbound;
    this.#usage = usage;
    this.#log = log;
  }

  /** The agent's model, or else the platform's. Their settings never mix, so no agent's URL gets the platform's key. */
  of(profile: Profile): Model | undefined {
    const config = profile.llm ?? this.#apis.get('llm');
    if (!config) return undefined;
    const options = this.#optionsOf(config, !profile.llm || profile.admin);
    const contextTokens = config.context_tokens ?? DEFAULT_CONTEXT_TOKENS;
    const onUsage: ModelRequest['onUsage'] = (tokens) =>
      void this.#usage
        .add(profile.accountId, tokens)
        .catch((error) => this.#log.warn(`Model use was not counted: ${messageOf(error)}`));
    const logged = (error: ModelFailure): ModelFailure => {
      const model = `The model "${config.model}" at ${new URL(config.url).origin}`;
      this.#log.warn({ agent: profile.id }, `${model} failed: ${error.message}`);
      return error;
    };
    return {
      failure: (cause) => logged(new ModelFailure(cause)),
      isCoolingDown: this.#cooldown.has(profile.id),
      contextTokens,
      warnOfSize: (tokens) => {
        if (this.#warned.has(profile.id)) return;
        this.#warned.set(profile.id, true);
        const size = `about ${tokens} tokens, with the role and the servers' instructions`;
        this.#log.warn(
          { agent: profile.id },
          `A prompt has ${size}, and the model's context is taken to be ${contextTokens}. ${CONTEXT_FIX}.`,
        );
      },
      ask: async (request) => {
        await this.#requireAllowance(profile);
        try {
          const answer = await this.#ask(options, { ...request, onUsage });
          this.#cooldown.delete(profile.id);
          return answer;
        } catch (error) {
          if (!(error instanceof ModelFailure)) throw error;
          if (!(error instanceof PromptTooLong)) this.#cooldown.set(profile.id, true);
          throw logged(error);
        }
      },
    };
  }

  /** A model for a test. Its tokens are not counted, and its failures are not logged. */
  forTest(config: ModelConfig | undefined, trusted: boolean): TestedModel {
    if (!config) throw new ModelFailure('no chat model is set');
    return {
      contextTokens: config.context_tokens ?? DEFAULT_CONTEXT_TOKENS,
      ask: (request) => this.#ask(this.#optionsOf(config, trusted), { ...request, onUsage: () => {} }),
    };
  }

  async #ask(options: ModelOptions, request: ModelRequest): Promise<Answer> {
    const engine = this.#engines.find((candidate) => candidate.accepts(options));
    if (!engine) throw new ModelFailure('no chat engine accepts it');
    return engine.ask(options, request);
  }

  #optionsOf(config: ModelConfig, trusted: boolean): ModelOptions {
    return { ...config, outbound: this.#outbound, trusted, silenceMs: this.#settings.llmTimeout * 1000 };
  }

  async #requireAllowance({ accountId, dailyTokens }: Profile): Promise<void> {
    const cap = dailyTokens ?? this.#settings.llmDailyTokens;
    if (cap !== undefined && (await this.#usage.tokensToday(accountId)) >= cap) throw new CapReached();
  }
}

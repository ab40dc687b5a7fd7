import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { PlatformSettings } from '../../base/settings.ts';
import type { Outbound } from '../../http/outbound.ts';
import type { Profile } from '../../registry/agents/profile.ts';
import type { Apis, ModelConfig } from '../../registry/models/apis.ts';
import type { Usage } from '../../registry/models/usage.ts';
import { newFailureCooldown } from '../cooldown.ts';
import type { Answer } from './answer.ts';
import { type ChatEngine, ModelFailure, type ModelOptions, type ModelRequest } from './chat-model.ts';
import { openAiChat } from './openai-engine.ts';
import { sentencesOf } from './sentences.ts';

/** The first that accepts a model's settings is asked. If it fails, the conversation falls back on its rules. */
const ENGINES: ChatEngine[] = [openAiChat];

/** The account has used its tokens for today. */
export class CapReached extends ModelFailure {}

export interface Model {
  /** Whether it is in its failure cooldown: its last request failed, a short while ago. */
  isCoolingDown: boolean;
  ask(request: Omit<ModelRequest, 'onUsage'>): Promise<Answer>;
}

/** Chooses an agent's model, and counts and caps its use. */
export class Models {
  readonly #settings: PlatformSettings;
  readonly #apis: Apis;
  readonly #outbound: Outbound;
  readonly #usage: Usage;
  readonly #log: Logger;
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
    const onUsage: ModelRequest['onUsage'] = (tokens) =>
      void this.#usage
        .add(profile.accountId, tokens)
        .catch((error) => this.#log.warn(`Model use was not counted: ${messageOf(error)}`));
    return {
      isCoolingDown: this.#cooldown.has(profile.id),
      ask: async (request) => {
        await this.#requireAllowance(profile);
        try {
          const answer = await askModel(options, { ...request, onUsage });
          this.#cooldown.delete(profile.id);
          return answer;
        } catch (error) {
          if (!(error instanceof ModelFailure)) throw error;
          this.#cooldown.set(profile.id, true);
          this.#log.warn(
            { agent: profile.id },
            `The model "${config.model}" at ${new URL(config.url).origin} failed: ${error.message}`,
          );
          throw error;
        }
      },
    };
  }

  /** What the platform's model answers, with no role and no tools. The tokens are not counted. */
  async test(content: string, signal: AbortSignal): Promise<string> {
    const config = this.#apis.get('llm');
    if (!config) throw new ModelFailure('no chat model is set');
    const request = { messages: [{ role: 'user', content }], tools: [], signal, onText: () => {}, onUsage: () => {} };
    return sentencesOf((await askModel(this.#optionsOf(config, true), request)).content).join(' ');
  }

  #optionsOf(config: ModelConfig, trusted: boolean): ModelOptions {
    return { ...config, outbound: this.#outbound, trusted, silenceMs: this.#settings.llmTimeout * 1000 };
  }

  async #requireAllowance({ accountId, dailyTokens }: Profile): Promise<void> {
    const cap = dailyTokens ?? this.#settings.llmDailyTokens;
    if (cap !== undefined && (await this.#usage.tokensToday(accountId)) >= cap) throw new CapReached();
  }
}

async function askModel(options: ModelOptions, request: ModelRequest): Promise<Answer> {
  const engine = ENGINES.find((candidate) => candidate.accepts(options));
  if (!engine) throw new ModelFailure('no chat engine accepts it');
  return engine.ask(options, request);
}

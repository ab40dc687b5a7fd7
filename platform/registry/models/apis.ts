import { z } from 'zod';
import { isHttpUrl } from '../../../src/base/text.ts';
import { apiBase, isWyoming, WYOMING_RULE, wyomingUrl } from '../../base/base-url.ts';
import { ApiError, invalidBody } from '../../base/errors.ts';
import { extraBody, MAX_CONTEXT_TOKENS, MIN_CONTEXT_TOKENS } from '../../base/extra-body.ts';
import { httpUrl } from '../../base/fields.ts';
import type { PlatformSettings } from '../../base/settings.ts';
import type { Changes } from '../../cluster/changes.ts';
import type { Db } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';

/** The kinds of API, named as their flags begin: chat, speech recognition and speech synthesis. */
export const JOBS = ['llm', 'asr', 'tts'] as const;
export type Job = (typeof JOBS)[number];

export const modelConfig = z.object({
  url: httpUrl.transform(apiBase).describe('An OpenAI-compatible base, such as …/v1'),
  model: z.string().trim().min(1).max(200),
  key: z
    .string()
    .trim()
    .regex(/^[!-~]{0,4096}$/, 'give the key alone, in ASCII')
    .optional()
    .describe('Left out, it stays as long as the URL does'),
  context_tokens: z
    .int()
    .min(MIN_CONTEXT_TOKENS)
    .max(MAX_CONTEXT_TOKENS)
    .optional()
    .describe("A chat model's context, which decides how many tools it is shown. By default, 4096"),
  extra_body: extraBody.optional().meta({
    description: 'Further fields for each request to a chat model. Null takes one of ours out',
    examples: [{ thinking: { type: 'disabled' } }],
  }),
});
export type ModelConfig = z.output<typeof modelConfig>;

/** A Wyoming server needs no model's name. */
export const apiConfig = modelConfig
  .extend({
    url: z
      .string()
      .trim()
      .max(2048)
      .refine((url) => (isWyoming(url) ? wyomingUrl(url) : isHttpUrl(url)), {
        error: ({ input }) => (isWyoming(String(input)) ? WYOMING_RULE : 'must be an http(s) URL'),
      })
      .transform((url) => wyomingUrl(url) ?? apiBase(url))
      .describe('An OpenAI-compatible base, such as …/v1. For asr and tts, also a Wyoming server: tcp://HOST:PORT'),
    model: z.string().trim().max(200).default(''),
    voice: z.string().trim().max(100).optional(),
  })
  .refine(({ url, model }) => model !== '' || isWyoming(url), {
    path: ['model'],
    error: 'name the model to ask there',
  });
export type ApiConfig = z.output<typeof apiConfig>;

export const modelView = z.object({
  url: z.string(),
  model: z.string(),
  has_key: z.boolean(),
  context_tokens: modelConfig.shape.context_tokens,
  extra_body: modelConfig.shape.extra_body,
});

export function viewOfModel({ url, model, key, context_tokens, extra_body }: ModelConfig): z.output<typeof modelView> {
  return { url, model, has_key: Boolean(key), context_tokens, extra_body };
}

/** A key is never read back, so a change that sends none keeps it, but only for the URL that it was given for. */
export function withKeptKey<Config extends ModelConfig>(change: Config, before: ModelConfig | undefined): Config {
  return change.url === before?.url ? { key: before.key, ...change } : change;
}

/** The platform's own APIs: what its flags name, or else what an admin has set. */
export class Apis {
  readonly #db: Db;
  readonly #vault: Vault;
  readonly #settings: PlatformSettings;
  readonly #changes: Changes;
  #stored = new Map<string, ApiConfig>();

  constructor(db: Db, vault: Vault, settings: PlatformSettings, changes: Changes) {
    for (const type of ['apis.changed', 'missed'] as const) changes.on(type, () => this.load());
    this.#changes = changes;
    this.#db = db;
    this.#vault = vault;
    this.#settings = settings;
  }

  async load(): Promise<void> {
    const rows = await this.#db.selectFrom('apis').selectAll().execute();
    this.#stored = new Map(rows.map(({ job, sealed_config }) => [job, this.#vault.unseal(sealed_config)]));
  }

  get(job: Job): ApiConfig | undefined {
    return this.byFlags(job) ?? this.#stored.get(job);
  }

  byFlags(job: Job): ApiConfig | undefined {
    const {
      [`${job}Url` as const]: url,
      [`${job}Model` as const]: model = '',
      [`${job}Key` as const]: key,
    } = this.#settings;
    const { ttsVoice: voice, llmContext: context_tokens, llmExtraBody: extra_body } = this.#settings;
    const own = { llm: { context_tokens, extra_body }, asr: {}, tts: { voice } };
    return url ? { url, model, key, ...own[job] } : undefined;
  }

  async set(job: Job, change: ApiConfig | null): Promise<void> {
    if (this.byFlags(job)) throw new ApiError(409, 'set by flags', `the platform was started with --${job}-url`);
    if (job === 'llm' && change && isWyoming(change.url))
      throw invalidBody('api.url: a chat model needs an http(s) URL').because('invalid_url', { field: 'api.url' });
    const config = change && withKeptKey(change, this.get(job));
    await this.#db.transaction().execute(async (tx) => {
      await tx.deleteFrom('apis').where('job', '=', job).execute();
      if (config)
        await tx
          .insertInto('apis')
          .values({ job, sealed_config: this.#vault.seal(config) })
          .execute();
    });
    await this.#changes.publish({ type: 'apis.changed' });
  }
}

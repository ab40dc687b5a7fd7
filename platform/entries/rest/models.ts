import { z } from 'zod';
import { messageOf } from '../../../src/base/errors.ts';
import { LANGUAGES, type Language } from '../../../src/language/languages.ts';
import { SPEECH } from '../../../src/language/packs.ts';
import { spoken } from '../../../src/linx/protocol.ts';
import { ApiError, noSuch } from '../../base/errors.ts';
import type { Limit } from '../../cluster/shared-limit.ts';
import { testModel } from '../../conversation/model-test.ts';
import type { Gateway } from '../../gateway/gateway.ts';
import type { Models } from '../../providers/chat/models.ts';
import type { Recogniser } from '../../providers/speech/recogniser.ts';
import type { Synthesiser } from '../../providers/speech/synthesiser.ts';
import type { Agents } from '../../registry/agents/agents.ts';
import {
  type ApiConfig,
  type Apis,
  apiConfig,
  JOBS,
  type Job,
  modelConfig,
  modelView,
  viewOfModel,
  withKeptKey,
} from '../../registry/models/apis.ts';
import { type Route, route } from './route.ts';

const jobView = z.object({
  by: z.string().nullable().describe('The model that does the job. Null if there is none'),
  api: modelView.extend({ voice: z.string().optional() }).nullable().describe('Shown only to admins'),
  by_flags: z.boolean().describe('Flags set the API, so it cannot be changed here'),
});
const modelsView = z.object({
  llm: jobView,
  asr: jobView,
  tts: jobView.extend({
    voices: z.record(z.enum(LANGUAGES), z.array(z.string())).describe('Those that are installed, for agents to choose'),
    is_api: z.boolean(),
  }),
});
export type ModelsView = z.output<typeof modelsView>;

const trial = z.object({
  text: z.string(),
  duration_ms: z.int(),
  speech: spoken.optional(),
  called: z.string().nullable().optional().describe('For a chat model: the tool that it called, if any'),
});
export type Trial = z.output<typeof trial>;
type Outcome = Promise<Omit<Trial, 'duration_ms'>>;
const language = z.enum(LANGUAGES).default('en');

export interface ModelParts {
  apis: Apis;
  agents: Agents;
  calls: Limit;
  models: Models;
  gateway: Gateway;
  recogniser: Recogniser;
  synthesiser: Synthesiser;
}

export function modelRoutes({ apis, agents, calls, models, gateway, recogniser, synthesiser }: ModelParts): Route[] {
  const view = (admin: boolean): ModelsView => {
    const of = (job: Job, embedded: string | undefined): z.output<typeof jobView> => {
      const api = apis.get(job);
      return {
        by: api ? api.model || 'Wyoming' : (embedded ?? null),
        api: api && admin ? { ...viewOfModel(api), voice: api.voice } : null,
        by_flags: apis.byFlags(job) !== undefined,
      };
    };
    const tts = {
      ...of('tts', synthesiser.embedded),
      voices: synthesiser.voices,
      is_api: apis.get('tts') !== undefined,
    };
    return { llm: of('llm', undefined), asr: of('asr', recogniser.embedded), tts };
  };
  const trials: Record<Job, (typed: ApiConfig | undefined, language: Language, signal: AbortSignal) => Outcome> = {
    llm: (typed, language, signal) =>
      testModel(models.forTest(typed ?? apis.get('llm'), true), gateway, SPEECH[language].sampleSentence, signal),
    asr: async (typed, language, signal) => ({
      text: await (typed ? recogniser.at(typed) : recogniser).test(SPEECH[language].sampleSentence, language, signal),
    }),
    tts: async (typed, language, signal) => ({
      text: SPEECH[language].sampleSentence,
      speech: await (typed ? synthesiser.at(typed) : synthesiser).test(
        SPEECH[language].sampleSentence,
        language,
        signal,
      ),
    }),
  };
  return [
    route({
      method: 'GET',
      path: '/v1/models',
      summary: "Get the platform's chat, recognition and synthesis models",
      data: modelsView,
      handle: async ({ account }) => view(account.admin),
    }),
    route({
      method: 'PUT',
      path: '/v1/models/:job',
      access: 'admin',
      summary: 'For admins: set the API of llm, asr or tts. Null removes it',
      body: z.object({ api: apiConfig.nullable() }),
      data: modelsView,
      handle: ({ params, body }) => apis.set(jobNamed(params.job), body.api).then(() => view(true)),
    }),
    route({
      method: 'POST',
      path: '/v1/models/:job/test',
      access: 'admin',
      summary:
        'For admins: try that model with one sentence, and no fallback. A chat model is shown tools, as in a turn',
      body: z.object({ language, api: apiConfig.optional().describe('Try this in the place of what is saved') }),
      data: trial,
      handle({ params, body, signal }) {
        const job = jobNamed(params.job);
        return timed(() => trials[job](body.api && withKeptKey(body.api, apis.get(job)), body.language, signal));
      },
    }),
    route({
      method: 'POST',
      path: '/v1/agents/:agent_id/model/test',
      summary: "Try an agent's own chat model in the same way",
      body: z.object({ language, llm: modelConfig.optional().describe('Try this in the place of what is saved') }),
      data: trial,
      async handle({ account, params, body, signal }) {
        const config = await agents.modelOf(account.id, params.agent_id, body.llm);
        await calls.take(account.id);
        const text = SPEECH[body.language].sampleSentence;
        return timed(() => testModel(models.forTest(config, account.admin), gateway, text, signal));
      },
    }),
  ];
}

async function timed(run: () => Outcome): Promise<Trial> {
  const start = performance.now();
  try {
    return { ...(await run()), duration_ms: Math.round(performance.now() - start) };
  } catch (error) {
    throw new ApiError(502, 'model failed', messageOf(error));
  }
}

function jobNamed(name: string): Job {
  const job = JOBS.find((known) => known === name);
  if (!job) throw noSuch('job', name);
  return job;
}

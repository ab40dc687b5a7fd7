import { randomUUID } from 'node:crypto';
import { z } from 'zod';
import { isObject } from '../../../src/base/json.ts';
import { blocksOf, funcsOf, refusalOf } from '../../../src/linx/funcs.ts';
import { deviceState } from '../../../src/linx/protocol.ts';
import { faultReason } from '../../../src/linx/reasons.ts';
import { ApiError, invalidBody, refuseIf } from '../../base/errors.ts';
import type { Limit } from '../../cluster/shared-limit.ts';
import { type Engine, TurnCancelled } from '../../conversation/engine.ts';
import { type Recognition, recogniseAudio, textOrAudio } from '../../conversation/speech-input.ts';
import { callNote, type TurnEvent } from '../../conversation/turn.ts';
import type { Recogniser } from '../../providers/speech/recogniser.ts';
import type { Agents } from '../../registry/agents/agents.ts';
import { type Route, route } from './route.ts';

const BODY_BYTES = 4 << 20;

const chatBody = textOrAudio.safeExtend({
  session_id: z
    .string()
    .regex(/^[!-~]{1,128}$/, 'use up to 128 ASCII characters')
    .optional()
    .describe('Send the last one to go on with that conversation'),
  state: deviceState.optional().describe('From a caller that acts as a speaker: what it plays, its role and language'),
});

const chatAnswer = z.object({
  session_id: z.string(),
  heard: z.string().optional().describe('The words in the audio. With none, no turn was taken'),
  reply: z.string(),
  funcs: z.array(z.unknown()),
  clips: z.array(z.unknown()).describe("The audio blocks in tools' results"),
  calls: z.array(callNote),
  pending: z.object({ name: z.string() }).optional().describe('The tool that waits for an answer to `reply`'),
  model_fault: z
    .object({ reason: z.string(), detail: z.string(), is_own: z.boolean().describe("It is the agent's own model") })
    .optional()
    .describe("Why the model gave no answer. Of the platform's model, only an admin gets the detail"),
});
export type ChatAnswer = z.output<typeof chatAnswer>;
export type ChatEvent = TurnEvent | { heard: string };

export function chatRoute(agents: Agents, engine: Engine, recogniser: Recogniser, limit: Limit): Route {
  return route({
    method: 'POST',
    path: '/v1/agents/:agent_id/chat',
    summary:
      'Take a turn with an agent. Its funcs are returned, and run nowhere. With `Accept: application/x-ndjson`, each sentence, call and func comes first as a line',
    bodyLimit: BODY_BYTES,
    body: chatBody,
    data: chatAnswer,
    async handle({ account, params, body: { text, audio, state, session_id = randomUUID() }, baseUrl, signal, emit }) {
      const agent = await agents.get(account.id, params.agent_id);
      await limit.take(account.id);
      const language = state?.language ?? 'en';
      const who = { accountId: account.id, agentId: agent.id, deviceId: session_id, sessionId: session_id };
      const caller = { ...who, baseUrl, language, state };
      const about = { language, isAnswer: await engine.isAsking(caller) };
      const heard =
        audio === undefined ? undefined : wordsOrRefusal(await recogniseAudio(audio, about, recogniser, signal));
      if (heard === '') return { session_id, heard, reply: '', funcs: [], clips: [], calls: [] };
      if (heard) emit({ heard });
      const cancelled = (): Error =>
        new ApiError(409, 'turn cancelled', 'a newer turn of this conversation took its place');
      const { result, reply, calls, pending, modelFailure } = await engine
        .turn({ text: heard ?? text ?? '', isSpoken: heard !== undefined, onEvent: emit }, { caller, signal })
        .catch(refuseIf((error) => error instanceof TurnCancelled, cancelled));
      const clips = blocksOf(result).filter((block) => isObject(block) && block.type === 'audio');
      const model_fault = modelFailure && {
        reason: modelFailure.isCapReached ? 'cap_reached' : (faultReason(modelFailure.message) ?? 'model_failed'),
        detail: agent.llm || account.admin ? modelFailure.message : '',
        is_own: agent.llm !== null,
      };
      const funcs = refusalOf(result) ? [] : funcsOf(result);
      return { session_id, heard, reply, funcs, clips, calls, pending, model_fault };
    },
  });
}

function wordsOrRefusal(recognition: Recognition): string {
  if (!recognition.fault) return recognition.words;
  if (recognition.fault === 'invalid') throw invalidBody(recognition.cause);
  if (recognition.fault === 'notSetUp') throw new ApiError(409, 'no recogniser', recognition.cause);
  throw new ApiError(502, 'recognition failed', recognition.cause);
}

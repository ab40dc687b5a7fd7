import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { describeIssues, messageOf } from '../../../src/base/errors.ts';
import type { JsonObject } from '../../../src/base/json.ts';
import { LANGUAGES, MAX_SPOKEN_TEXT, SPEAK_METHOD, spoken } from '../../../src/linx/protocol.ts';
import { abortSignalOf } from '../../../src/mcp/wire/cancellation.ts';
import { ApiError } from '../../base/errors.ts';
import type { RateLimit } from '../../cluster/rate-limit.ts';
import { RpcError } from '../../gateway/core/errors.ts';
import type { Call, Source } from '../../gateway/core/source.ts';
import type { Synthesiser } from '../../providers/speech/synthesiser.ts';
import type { Agents } from '../../registry/agents/agents.ts';
import { type Route, route } from '../rest/route.ts';

const speakParams = z.object({ text: z.string().trim().min(1).max(MAX_SPOKEN_TEXT) });

/** Lets an MCP client ask for a sentence in its agent's voice. */
export function withSpeakMethod(source: Source, agents: Agents, synthesiser: Synthesiser): Source {
  const speak = async (params: JsonObject, { caller, signal }: Call): Promise<JsonObject> => {
    const input = speakParams.safeParse(params);
    if (input.error) throw new RpcError(ErrorCode.InvalidParams, describeIssues(input.error));
    const { voice } = await agents.get(caller.accountId, caller.agentId);
    return synthesiser.speak(input.data.text, caller.language, voice, abortSignalOf(signal));
  };
  return {
    ...source,
    request: (method, params, call) =>
      method === SPEAK_METHOD ? speak(params, call) : source.request(method, params, call),
  };
}

export function speakRoute(agents: Agents, synthesiser: Synthesiser, calls: RateLimit): Route {
  return route({
    method: 'POST',
    path: '/v1/agents/:agent_id/speak',
    summary: "Get a sentence in the agent's voice, in base64",
    body: speakParams.extend({ language: z.enum(LANGUAGES).default('en').describe('For a text with no letters') }),
    data: spoken,
    async handle({ account, params, body, signal }) {
      const { voice } = await agents.get(account.id, params.agent_id);
      calls.take(`${account.id} speech`);
      return synthesiser.speak(body.text, body.language, voice, signal).catch((error) => {
        throw new ApiError(502, 'synthesis failed', messageOf(error));
      });
    },
  });
}

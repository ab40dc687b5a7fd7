import { z } from 'zod';
import { messageOf } from '../../../src/base/errors.ts';
import { LANGUAGES } from '../../../src/language/languages.ts';
import { spoken } from '../../../src/linx/protocol.ts';
import { ApiError } from '../../base/errors.ts';
import type { Limit } from '../../cluster/shared-limit.ts';
import type { Synthesiser } from '../../providers/speech/synthesiser.ts';
import type { Agents } from '../../registry/agents/agents.ts';
import { speakParams } from '../mcp/speak-method.ts';
import { type Route, route } from './route.ts';

export function speakRoute(agents: Agents, synthesiser: Synthesiser, calls: Limit): Route {
  return route({
    method: 'POST',
    path: '/v1/agents/:agent_id/speak',
    summary: "Get a sentence in the agent's voice, in base64",
    body: speakParams.extend({ language: z.enum(LANGUAGES).default('en').describe('For a text with no letters') }),
    data: spoken,
    async handle({ account, params, body, signal }) {
      const { voice } = await agents.get(account.id, params.agent_id);
      await calls.take(`${account.id} speech`);
      return synthesiser.speak(body.text, body.language, voice, signal).catch((error) => {
        throw new ApiError(502, 'synthesis failed', messageOf(error));
      });
    },
  });
}

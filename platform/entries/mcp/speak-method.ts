import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { describeIssues } from '../../../src/base/errors.ts';
import type { JsonObject } from '../../../src/base/json.ts';
import { MAX_SPOKEN_TEXT, SPEAK_METHOD } from '../../../src/linx/protocol.ts';
import { abortSignalOf } from '../../../src/mcp/wire/cancellation.ts';
import { RpcError } from '../../gateway/core/errors.ts';
import type { Call, Source } from '../../gateway/core/source.ts';
import type { Synthesiser } from '../../providers/speech/synthesiser.ts';
import type { Agents } from '../../registry/agents/agents.ts';

export const speakParams = z.object({ text: z.string().trim().min(1).max(MAX_SPOKEN_TEXT) });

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

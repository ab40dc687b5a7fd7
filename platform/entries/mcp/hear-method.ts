import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { z } from 'zod';
import { describeIssues } from '../../../src/base/errors.ts';
import type { JsonObject } from '../../../src/base/json.ts';
import { HEAR_METHOD, MAX_WAKE_PHRASE } from '../../../src/linx/protocol.ts';
import { abortSignalOf } from '../../../src/mcp/wire/cancellation.ts';
import type { Engine } from '../../conversation/engine.ts';
import { endingOf } from '../../conversation/heard-words.ts';
import { recogniseAudio } from '../../conversation/speech-input.ts';
import { RpcError } from '../../gateway/core/errors.ts';
import type { Call, Source } from '../../gateway/core/source.ts';
import type { Recogniser } from '../../providers/speech/recogniser.ts';

export const wakeFields = {
  wake_phrase: z.string().trim().max(MAX_WAKE_PHRASE).optional().describe('Left out, if the audio begins with it'),
  woken: z.boolean().optional().describe('The device heard it there'),
};
const hearParams = z.object({ audio: z.string(), ...wakeFields });

/** Lets a device ask whether a request is over, while it still listens. It takes no turn, and records nothing. */
export function withHearMethod(source: Source, engine: Engine, recogniser: Recogniser): Source {
  const hear = async (params: JsonObject, { caller, signal }: Call): Promise<JsonObject> => {
    const { language } = caller;
    const { data: input, error } = hearParams.safeParse(params);
    if (error) throw new RpcError(ErrorCode.InvalidParams, describeIssues(error));
    if (!recogniser.hearsEarly) return {};
    const about = {
      language,
      wakePhrase: input.wake_phrase,
      woken: input.woken,
      isAnswer: await engine.isAsking(caller),
      isEarly: true,
    };
    const recognition = await recogniseAudio(input.audio, about, recogniser, abortSignalOf(signal));
    if (recognition.fault === 'invalid') throw new RpcError(ErrorCode.InvalidParams, recognition.cause);
    return recognition.fault ? {} : { ending: endingOf(recognition.words, language) };
  };
  return {
    ...source,
    request: (method, params, call) =>
      method === HEAR_METHOD ? hear(params, call) : source.request(method, params, call),
  };
}

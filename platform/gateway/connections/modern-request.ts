import { ErrorCode } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type JsonObject } from '../../../src/base/json.ts';
import { abortSignalOf } from '../../../src/mcp/wire/cancellation.ts';
import { INPUT_CAPABILITIES, META, MISSING_CAPABILITY, metaOf, needsInput } from '../../../src/mcp/wire/modern.ts';
import { quoted, RpcError } from '../core/errors.ts';
import type { Call } from '../core/source.ts';

const MAX_ROUNDS = 10;
const MAX_INPUTS = 16;

/**
 * One request to a modern server. What the server asks for goes back in the result to a client that takes it so. Any
 * other client is asked over its session, and the request is repeated with its answers.
 */
export async function modernRequest(
  send: (params: JsonObject) => Promise<JsonObject>,
  given: JsonObject,
  call: Call,
): Promise<JsonObject> {
  const { peer, roundTrip } = call;
  const { sampling, elicitation, roots } = peer?.capabilities ?? {};
  const capabilities: JsonObject = { sampling, elicitation, roots };
  // A legacy client that has set no level gets every log, and a modern one gets none.
  const logLevel = peer?.logLevel ?? (peer && !peer.isModern ? 'debug' : undefined);
  const params = {
    ...given,
    _meta: { ...metaOf(given), [META.capabilities]: capabilities, [META.logLevel]: logLevel },
  };
  let result = await send({ ...params, ...roundTrip });
  for (let round = 1; needsInput(result); round++) {
    const asked = inputRequestsOf(result, capabilities);
    if (roundTrip) break;
    if (round === MAX_ROUNDS) throw new RpcError(ErrorCode.InternalError, `it asked for input ${MAX_ROUNDS} times`);
    const answers: [string, unknown][] = [];
    for (const [key, { method, params }] of asked)
      answers.push([key, await peer?.request(method, params, abortSignalOf(call.signal))]);
    const inputResponses = answers.length > 0 ? Object.fromEntries(answers) : undefined;
    result = await send({ ...params, inputResponses, requestState: result.requestState });
  }
  return result;
}

/** A result's requests, by their keys. It throws for one that the client did not declare. */
function inputRequestsOf(
  { inputRequests }: JsonObject,
  capabilities: JsonObject,
): [string, { method: string; params: JsonObject | undefined }][] {
  const entries = Object.entries(isObject(inputRequests) ? inputRequests : {});
  if (entries.length > MAX_INPUTS)
    throw new RpcError(ErrorCode.InternalError, `it asked for more than ${MAX_INPUTS} inputs at once`);
  return entries.map(([key, request]) => {
    const { method, params } = isObject(request) ? request : {};
    const needed = INPUT_CAPABILITIES.get(method);
    if (!needed)
      throw new RpcError(ErrorCode.InternalError, `it asked for ${quoted(method)}, which is no kind of input`);
    if (!capabilities[needed]) {
      const data = { requiredCapabilities: { [needed]: {} } };
      throw new RpcError(MISSING_CAPABILITY, `it needs a client that declares ${needed}`, data);
    }
    return [key, { method: String(method), params: isObject(params) ? params : undefined }];
  });
}

import { z } from 'zod';
import { describeIssues } from '../../../src/base/errors.ts';
import { isObject, type JsonObject } from '../../../src/base/json.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { errorResult } from '../../../src/linx/funcs.ts';
import { CHAT_TOOL, HEARD_META, MAX_ROLE_PROMPT } from '../../../src/linx/protocol.ts';
import { abortSignalOf } from '../../../src/mcp/wire/cancellation.ts';
import type { Engine, TurnInput } from '../../conversation/engine.ts';
import { recogniseAudio, textOrAudio } from '../../conversation/speech-input.ts';
import type { Call, Items, Source } from '../../gateway/core/source.ts';
import type { Recogniser } from '../../providers/speech/recogniser.ts';
import { wakeFields } from './hear-method.ts';

const chatInput = textOrAudio.safeExtend({
  ...wakeFields,
  role_prompt: z.string().max(MAX_ROLE_PROMPT).optional().describe("The device's role prompt"),
  after_stop: z.boolean().optional().describe('The device was stopped since its last turn'),
  turn_id: z.string().max(64).optional().describe("Comes back on this turn's pushes"),
});
type ChatInput = z.output<typeof chatInput>;

const chatTool = {
  name: CHAT_TOOL,
  description: 'Take one turn of conversation with the agent, in Chinese or English.',
  inputSchema: z.toJSONSchema(chatInput, { io: 'input' }),
};

/** What `/mcp` serves: the agent's bound instances, and `linx_chat`. */
export function withChatTool(agents: Source, engine: Engine, recogniser: Recogniser): Source {
  const extended = new WeakMap<Items, Items>();
  return {
    subscribe: agents.subscribe,
    async list(list, call, freshness): Promise<Items> {
      const items = await agents.list(list, call, freshness);
      if (list !== 'tools') return items;
      const all = extended.get(items) ?? new Map([[CHAT_TOOL, chatTool], ...items]);
      extended.set(items, all);
      return all;
    },
    request: (method, params, call) =>
      method === 'tools/call' && params.name === CHAT_TOOL
        ? chat(params, call, engine, recogniser)
        : agents.request(method, params, call),
  };
}

async function chat(params: JsonObject, call: Call, engine: Engine, recogniser: Recogniser): Promise<JsonObject> {
  const { data: input, error } = chatInput.safeParse(params.arguments ?? {});
  if (error) return refusal(describeIssues(error));
  if (input.text === undefined) return spokenTurn(input, call, engine, recogniser);
  return (await engine.turn(turnOf(input.text, input, call), call)).result;
}

async function spokenTurn(input: ChatInput, call: Call, engine: Engine, recogniser: Recogniser): Promise<JsonObject> {
  const { language } = call.caller;
  const start = performance.now();
  const about = {
    language,
    wakePhrase: input.wake_phrase,
    woken: input.woken,
    isAnswer: await engine.isAsking(call.caller),
  };
  const recognition = await recogniseAudio(input.audio ?? '', about, recogniser, abortSignalOf(call.signal));
  if (recognition.fault === 'invalid') return refusal(recognition.cause);
  if (recognition.fault) return errorResult(SERVICE_TEXT[language].recognition[recognition.fault]);
  const heard = { text: recognition.words, recognition_ms: Math.round(performance.now() - start) };
  // Silence, or the wake phrase alone, is no turn: a question stays open.
  if (heard.text === '') return { content: [], _meta: { [HEARD_META]: heard } };

  const turn = turnOf(heard.text, input, call);
  turn.push?.({ content: [], _meta: { [HEARD_META]: heard } }).catch(() => {});
  const { result, asked } = await engine.turn({ ...turn, isSpoken: true }, call);
  return { ...result, _meta: { ...(isObject(result._meta) && result._meta), [HEARD_META]: { ...heard, asked } } };
}

function turnOf(text: string, { role_prompt, after_stop, turn_id }: ChatInput, { peer }: Call): TurnInput {
  const push = peer?.push;
  return { text, rolePrompt: role_prompt, afterStop: after_stop, push: push && ((result) => push(result, turn_id)) };
}

function refusal(cause: string): JsonObject {
  return errorResult(`${CHAT_TOOL} cannot take these arguments: ${cause}`);
}

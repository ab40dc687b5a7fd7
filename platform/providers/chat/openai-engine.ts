import { heapSize, isObject, type JsonObject } from '../../../src/base/json.ts';
import { OverBudget } from '../../base/budget.ts';
import { apiFault, openAiClient } from '../openai/client.ts';
import { Answer } from './answer.ts';
import { type ChatEngine, ModelFailure, type ModelOptions, type ModelRequest } from './chat-model.ts';

const MAX_ANSWER_CHARS = 20_000;
/** Estimates the usage of servers that report none. */
const CHARS_PER_TOKEN = 3;

/** Any OpenAI-compatible chat API. */
export const openAiChat: ChatEngine = { accepts: () => true, ask };

async function ask(options: ModelOptions, request: ModelRequest): Promise<Answer> {
  const { model, key, silenceMs } = options;
  const { messages, tools, signal } = request;
  const client = await openAiClient(options);

  // Not `AbortSignal.any`: Node 20 never frees one that has a listener, and the library leaves its own on.
  const stop = new AbortController();
  const abort = (): void => stop.abort();
  const silence = setTimeout(abort, silenceMs);
  signal.addEventListener('abort', abort);
  const answer = new Answer();
  let usage: JsonObject | undefined;
  let chunks = 0;
  try {
    signal.throwIfAborted();
    const body = {
      model,
      messages,
      ...(tools.length > 0 && { tools }),
      stream: true,
      stream_options: { include_usage: true },
    };
    const stream = await client.chat.completions.create(body as never, { signal: stop.signal });
    for await (const chunk of stream as unknown as AsyncIterable<JsonObject | null>) {
      chunks++;
      silence.refresh();
      if (isObject(chunk?.usage)) usage = chunk.usage;
      const [choice] = Array.isArray(chunk?.choices) ? chunk.choices : [];
      if (isObject(choice?.delta)) request.onSize?.(keptLength(choice.delta));
      if (isObject(choice?.delta)) request.onText(answer.add(choice.delta));
      // Small models can repeat themselves for ever.
      if (answer.content.length > MAX_ANSWER_CHARS) return answer;
    }
    // The library ends an aborted stream as if it were whole.
    stop.signal.throwIfAborted();
    if (chunks === 0) throw new Error('it sent no event stream. Check that the URL is an API base, such as …/v1');
    if (answer.isEmpty && messages.at(-1)?.role !== 'tool') throw new Error('it said nothing');
    return answer;
  } catch (error) {
    signal.throwIfAborted();
    if (error instanceof OverBudget) throw new ModelFailure(error.detail);
    throw new ModelFailure(stop.signal.aborted ? `it was silent for ${silenceMs / 1000} s` : apiFault(error, key));
  } finally {
    clearTimeout(silence);
    signal.removeEventListener('abort', abort);
    if (chunks > 0 || signal.aborted) {
      request.onUsage({
        input_tokens: counted(usage?.prompt_tokens, [messages, tools]),
        output_tokens: counted(usage?.completion_tokens, answer.finish().message),
      });
    }
  }
}

/** The memory that `Answer` needs for this delta, in characters: a text by its length, and the rest by its heap size. */
function keptLength(delta: JsonObject): number {
  return Object.values(delta).reduce<number>(
    (sum, piece) => sum + (typeof piece === 'string' ? piece.length : piece ? heapSize(piece) / 2 : 0),
    0,
  );
}

function counted(reported: unknown, sent: unknown): number {
  const isSane = typeof reported === 'number' && reported >= 0 && reported < 1e8;
  return Math.ceil(isSane ? reported : JSON.stringify(sent).length / CHARS_PER_TOKEN);
}

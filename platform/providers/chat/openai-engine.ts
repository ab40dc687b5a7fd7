import { LRUCache } from 'lru-cache';
import { heapSize, isObject, type JsonObject } from '../../../src/base/json.ts';
import { OverBudget } from '../../base/budget.ts';
import { apiFault, objectionIn, openAiClient } from '../openai/client.ts';
import { Answer } from './answer.ts';
import { type ChatEngine, ModelFailure, type ModelOptions, type ModelRequest, PromptTooLong } from './chat-model.ts';
import { adapted, type Dialect, isTooLong, requestBody } from './dialect.ts';
import { type ThinkingHabit, ThoughtFilter } from './thought.ts';

/** Small models can repeat themselves for ever. A thought may be longer than an answer. */
const [MAX_ANSWER_CHARS, MAX_THOUGHT_CHARS] = [20_000, 200_000];
/** Estimates the usage of servers that report none. */
const CHARS_PER_TOKEN = 3;
/** How often one request is changed to suit its server, and sent again. */
const MAX_ADAPTATIONS = 5;

/** What has been learned of one model at one URL. */
interface Habits extends ThinkingHabit {
  dialect: Dialect;
}

/** Any OpenAI-compatible chat API. */
export class OpenAiChat implements ChatEngine {
  readonly #habits = new LRUCache<string, Habits>({ max: 1000, memoMethod: () => ({ dialect: {}, holdsFor: 0 }) });

  accepts(): boolean {
    return true;
  }

  async ask(options: ModelOptions, request: ModelRequest): Promise<Answer> {
    const { url, model, key, silenceMs } = options;
    const { messages, tools, signal } = request;
    const habits = this.#habits.memo(JSON.stringify([url, model, key]));

    // Not `AbortSignal.any`: Node 20 never frees one that has a listener, and the library leaves its own on.
    const stop = new AbortController();
    const abort = (): void => stop.abort();
    const silence = setTimeout(abort, silenceMs);
    signal.addEventListener('abort', abort);
    const [answer, thought] = [new Answer(), new ThoughtFilter(habits)];
    let usage: JsonObject | undefined;
    let chunks = 0;
    let wasCut = false;
    try {
      signal.throwIfAborted();
      for await (const chunk of await openStream(options, request, habits, stop.signal)) {
        chunks++;
        silence.refresh();
        if (isObject(chunk?.usage)) usage = chunk.usage;
        const [choice] = Array.isArray(chunk?.choices) ? chunk.choices : [];
        if (isObject(choice?.delta)) request.onSize?.(keptLength(choice.delta));
        if (isObject(choice?.delta)) request.onText(thought.add(answer.add(choice.delta)));
        const isEndless = thought.answer.length > (thought.isThinking ? MAX_THOUGHT_CHARS : MAX_ANSWER_CHARS);
        wasCut ||= isEndless || choice?.finish_reason === 'length';
        if (isEndless) break;
      }
      // The library ends an aborted stream as if it were whole.
      stop.signal.throwIfAborted();
      if (chunks === 0) throw new Error('it sent no event stream. Check that the URL is an API base, such as …/v1');
      request.onText(thought.finish(wasCut));
      answer.content = thought.answer;
      if (answer.isEmpty && messages.at(-1)?.role !== 'tool') throw new Error('it said nothing');
      return answer;
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof OverBudget) throw new ModelFailure(error.detail);
      if (isTooLong(objectionIn(error) ?? '')) throw new PromptTooLong(apiFault(error, key));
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
}

/** A refused request has cost nothing, so it is changed as the refusal suggests. Only what then works is remembered. */
async function openStream(
  options: ModelOptions,
  { messages, tools }: ModelRequest,
  habits: Habits,
  signal: AbortSignal,
): Promise<AsyncIterable<JsonObject | null>> {
  const client = await openAiClient(options);
  const body = { model: options.model, messages, tools, extra: options.extra_body ?? {} };
  const tried: Dialect[] = [];
  let firstError: unknown;
  for (let dialect: Dialect | undefined = habits.dialect; dialect; ) {
    tried.push(dialect);
    try {
      const stream = await client.chat.completions.create(requestBody(body, dialect) as never, { signal });
      habits.dialect = dialect;
      return stream as unknown as AsyncIterable<JsonObject | null>;
    } catch (error) {
      const objection = objectionIn(error);
      firstError ??= error;
      if (objection === undefined) throw error;
      dialect = adapted(dialect, objection, body);
      if (!dialect) throw error;
      if (tried.length > MAX_ADAPTATIONS || tried.some((earlier) => isSame(earlier, dialect))) break;
    }
  }
  throw firstError;
}

function isSame(a: Dialect, b: Dialect | undefined): boolean {
  const keyOf = (dialect: Dialect | undefined): string =>
    String(
      Object.entries(dialect ?? {})
        .filter(([, value]) => value)
        .sort(),
    );
  return keyOf(a) === keyOf(b);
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

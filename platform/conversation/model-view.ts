import { isObject, type JsonObject } from '../../src/base/json.ts';
import type { Upstream } from '../gateway/instances/upstream.ts';
import type { Model } from '../providers/chat/models.ts';
import { resultForModel, roomForTools, systemMessage, toolBudget } from './prompt.ts';
import { tokensIn } from './tools/definitions.ts';
import { LongResults, READ_TOOL, resultText } from './tools/results.ts';
import { FIND_TOOL, Selection } from './tools/selection.ts';
import { type ServerNotes, serverNotes } from './tools/server-notes.ts';
import type { Delivery, TurnContext } from './turn.ts';

/** A page of a result has this many characters for each token of the context, within these bounds. */
const [PAGE_PER_TOKEN, MIN_PAGE, MAX_PAGE] = [1, 6000, 40_000];

/** What a model sees of its agent in one exchange: the system message, the tools, and their results. */
export class ModelView {
  readonly #model: Model;
  readonly #longResults: LongResults;
  /** The user's sentence and the one before, and the tools that the conversation has called. */
  readonly #texts: string[];
  readonly #used: string[];
  #selection: Selection | undefined;
  #notes: ServerNotes | undefined;

  /** `onKept` is told the characters of each long result that is kept. */
  constructor(model: Model, { text, conversation: { history } }: TurnContext, onKept: (characters: number) => void) {
    this.#model = model;
    this.#longResults = new LongResults(
      Math.min(MAX_PAGE, Math.max(MIN_PAGE, PAGE_PER_TOKEN * model.contextTokens)),
      onKept,
    );
    const before = history.findLast(({ role }) => role === 'user')?.content ?? '';
    this.#texts = [text, String(before).replace(/^<context>.*?<\/context>/, '')];
    const calls = history.flatMap(({ tool_calls }) => (Array.isArray(tool_calls) ? tool_calls : []));
    this.#used = calls.flatMap((call) => (isObject(call.function) ? [String(call.function.name)] : []));
  }

  /** For the next request, in which the exchange has these `messages`. The role and the tools may have changed. */
  async prompt(context: TurnContext, messages: JsonObject[]): Promise<{ system: JsonObject; tools: JsonObject[] }> {
    const { agent, call, toolSets, rolePrompt, profile } = context;
    const set = await toolSets.of(agent, call);
    this.#notes ??= await serverNotes(agent, call);
    const system = systemMessage(rolePrompt || profile.rolePrompt, this.#notes.inSystem);
    const { contextTokens } = this.#model;
    if (this.#selection?.set !== set) this.#selection = new Selection(set, toolBudget(contextTokens, system));
    const room = roomForTools(contextTokens, [system, ...messages]);
    const chosen = await this.#selection.definitions(this.#texts, this.#used, room);
    const tools = [...chosen, ...this.#longResults.tools];
    const tokens = tokensIn(JSON.stringify([system, tools]));
    if (tokens > contextTokens) this.#model.warnOfSize(tokens);
    return { system, tools };
  }

  /** Answers a call of one of our own two tools, which only look things up. Undefined for any other name. */
  lookUp(name: string, args: JsonObject): Promise<string> | string | undefined {
    if (name === READ_TOOL) return this.#longResults.read(args);
    return name === FIND_TOOL ? this.#selection?.find(args.query) : undefined;
  }

  tell(result: JsonObject, from: Upstream, delivery: Delivery): string {
    const told = resultForModel(result, this.#longResults.firstPage(resultText(result, from.isOurs)), delivery);
    const note = this.#notes?.later.get(from);
    this.#notes?.later.delete(from);
    return note ? `${told}\n${note}` : told;
  }
}

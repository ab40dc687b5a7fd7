import type { JsonObject } from '../../../src/base/json.ts';
import { shorten } from '../../../src/base/text.ts';
import { traitsOf } from '../../services/builtins.ts';
import { type Definition, definitionOf, type Form } from './definitions.ts';
import { rankTools } from './ranking.ts';
import type { BoundTool, ToolSet } from './tool-set.ts';

export const FIND_TOOL = 'linx_find_tools';
/** OpenAI's API refuses more than 128, and the tool that reads a long result needs a place. */
const MAX_TOOLS = 127;
/** The share of the budget that small servers may take, whose tools are then shown in every turn. */
const SMALL_SERVERS_SHARE = 0.3;
/** This many of the likeliest tools keep their arguments' descriptions. The others are shown in brief. */
const DESCRIBED = 3;
const MAX_FOUND = 6;

/** Whether all of these tools can be shown as they are. */
function fitsWhole(set: ToolSet, budget: number): boolean {
  let tokens = 0;
  return (
    set.tools.length <= MAX_TOOLS &&
    set.tools.every((tool) => {
      tokens += set.definition(tool, 'whole').tokens;
      return tokens <= budget;
    })
  );
}

/**
 * Chooses the tools that one exchange shows its model, within `budget` tokens. Those that every turn gets come first,
 * in a fixed order, so that a server can reuse what it has computed of the prompt's start.
 */
export class Selection {
  readonly set: ToolSet;
  readonly #budget: number;
  readonly #constant: BoundTool[];
  /** What the user's words may need, once that has been worked out, and what the model has searched for. */
  #wanted: BoundTool[] | undefined;
  #found: BoundTool[] = [];

  constructor(set: ToolSet, budget: number) {
    this.set = set;
    this.#budget = budget;
    this.#constant = constantTools(set, budget);
  }

  /**
   * `texts` are the user's sentence and the one before it. `used` names the tools that the conversation has called.
   * Where long results have left less `room` than the budget, only the likeliest tools stay.
   */
  async definitions(
    texts: readonly string[],
    used: readonly string[],
    room: number = this.#budget,
  ): Promise<JsonObject[]> {
    const { set } = this;
    const [budget, constant] = room < this.#budget ? [room, []] : [this.#budget, this.#constant];
    if (fitsWhole(set, budget)) return set.tools.map((tool) => set.definition(tool, 'whole').json);
    this.#wanted ??= await this.#rank(texts, used);
    const finder = finderFor(set);
    const shown = new Map<BoundTool, Definition>();
    let left = budget - finder.tokens;
    const show = (tool: BoundTool, forms: Form[], isForced: boolean = false): boolean => {
      if (shown.has(tool)) return true;
      const options = forms.map((form) => set.definition(tool, form));
      const definition = options.find(({ tokens }) => tokens <= left) ?? (isForced ? options.at(-1) : undefined);
      if (!definition || shown.size >= MAX_TOOLS - 1) return false;
      shown.set(tool, definition);
      left -= definition.tokens;
      return true;
    };
    for (const tool of constant) show(tool, ['short']);
    // A tool that is larger than the whole budget must still be reached.
    for (const [rank, tool] of this.#found.entries()) show(tool, ['short', 'brief'], rank === 0);
    for (const [rank, tool] of this.#wanted.slice(0, MAX_TOOLS).entries())
      show(tool, rank < this.#described ? ['short', 'brief'] : ['brief']);
    const chosen = [...shown.keys()].filter((tool) => !constant.includes(tool));
    const spare = spareTools(set)
      .slice(0, MAX_TOOLS)
      .filter((tool) => !shown.has(tool) && show(tool, ['short']));
    const inOrder = [...constant, ...spare, ...chosen].map((tool) => shown.get(tool));
    return [finder, ...inOrder].filter((each) => each !== undefined).map(({ json }) => json);
  }

  /** Answers the model's call of `FIND_TOOL`. What it finds is shown from the next request on. */
  async find(query: unknown): Promise<string> {
    const found = (await rankTools(this.set, String(query ?? ''), this.#searchesByMeaning)).slice(0, MAX_FOUND);
    this.#found = [...new Set([...found, ...this.#found])];
    if (found.length === 0) return 'No tool matches. Try other words, in English or Chinese, or tell the user.';
    return `These tools can now be called: ${found.map(({ name }) => name).join(', ')}.`;
  }

  get #described(): number {
    return Math.max(DESCRIBED, Math.floor(this.#budget / 800));
  }

  /** The embedding model is not started for the built-in tools alone. */
  get #searchesByMeaning(): boolean {
    return this.set.tools.some((tool) => !tool.builtin && !this.#constant.includes(tool));
  }

  /** A follow-up such as "and tomorrow?" needs the tools of the turn before. */
  async #rank([text = '', before]: readonly string[], used: readonly string[]): Promise<BoundTool[]> {
    const [now, earlier] = (await Promise.all(
      [text, before].map((each) => (each ? rankTools(this.set, each, this.#searchesByMeaning) : [])),
    )) as [BoundTool[], BoundTool[]];
    const called = used.slice(-DESCRIBED).flatMap((name) => this.set.tools.find((tool) => tool.name === name) ?? []);
    return [...new Set([...now.slice(0, 2), ...called.reverse(), ...now.slice(2, 5), ...earlier.slice(0, 2), ...now])];
  }
}

/** The built-in tools that are needed most, and all the tools of the smallest servers. */
function constantTools(set: ToolSet, budget: number): BoundTool[] {
  const constant = set.tools.filter(({ builtin }) => builtin && traitsOf(builtin.service, builtin.tool).isAlwaysShown);
  let left = SMALL_SERVERS_SHARE * budget;
  for (const tools of byServer(set).sort((a, b) => a.length - b.length)) {
    if (constant.length + tools.length > MAX_TOOLS / 2) break;
    const tokens = tools.reduce((sum, tool) => sum + set.definition(tool, 'short').tokens, 0);
    if (tokens > left) continue;
    left -= tokens;
    constant.push(...tools);
  }
  return constant;
}

/** What fills the rest of the budget: some tools of each other server in turn, and then the built-in ones. */
function spareTools(set: ToolSet): BoundTool[] {
  const placed = byServer(set).flatMap((tools) => tools.slice(0, MAX_TOOLS).map((tool, place) => ({ tool, place })));
  return [
    ...placed.sort((a, b) => a.place - b.place).map(({ tool }) => tool),
    ...set.tools.filter(({ builtin }) => builtin),
  ];
}

/** The tools that are not built in, in a list for each server. */
function byServer({ tools }: ToolSet): BoundTool[][] {
  const groups = new Map<string, BoundTool[]>();
  for (const tool of tools.filter(({ builtin }) => !builtin)) {
    if (groups.has(tool.server)) groups.get(tool.server)?.push(tool);
    else groups.set(tool.server, [tool]);
  }
  return [...groups.values()];
}

function finderFor({ tools }: ToolSet): Definition {
  const services = shorten(
    [...new Set(tools.map(({ server, builtin }) => builtin?.service ?? server))].reverse().join(', '),
    300,
  );
  const query = { type: 'string', description: 'The job to be done, in a few English words' };
  const description = `Only some tools are shown. If none fits the request, find more with this. They come from: ${services}`;
  return definitionOf(
    { name: FIND_TOOL, description, inputSchema: { properties: { query }, required: ['query'] } },
    'whole',
  );
}

import type MiniSearch from 'minisearch';
import { isObject, type JsonObject } from '../../../src/base/json.ts';
import { startOf } from '../../../src/base/text.ts';
import type { EmbeddedSet, Embedder } from '../../providers/embedding/embedder.ts';
import { termsOf } from '../../services/common/search-terms.ts';
import { type Definition, definitionOf, type Form } from './definitions.ts';

/** How much of each of a tool's texts is searched. */
const MAX_TEXT = 1000;
// These weights were tuned on half of the requests in `npm run bench -- tools`.
const FIELD_WEIGHTS = { name: 2, description: 1, fields: 1, details: 0.5 };
/** What the best match by words adds to a likeness in meaning, which is at most 1. */
const WORDS_WEIGHT = 0.3;

/** One of an agent's tools. */
export interface BoundTool {
  /** As the agent calls it. */
  name: string;
  listing: JsonObject;
  /** Its instance's name. */
  server: string;
  /** For a built-in tool: its service's id, and its own name there. */
  builtin?: { service: string; tool: string };
}

export interface Match {
  tool: BoundTool;
  /** How well its words match, where 1 is the best of all the tools. */
  byWords: number;
}

/** All of an agent's tools, and their search. It is kept for as long as they do not change. */
export class ToolSet {
  readonly tools: readonly BoundTool[];
  readonly #embedder: Embedder | undefined;
  readonly #definitions = new Map<BoundTool, Partial<Record<Form, Definition>>>();
  #index: Promise<MiniSearch> | undefined;
  #meanings: EmbeddedSet | undefined;

  /** With no `embedder`, it is searched by words alone. */
  constructor(tools: readonly BoundTool[], embedder?: Embedder) {
    this.tools = tools;
    this.#embedder = embedder;
  }

  definition(tool: BoundTool, form: Form): Definition {
    const forms = this.#definitions.get(tool) ?? {};
    this.#definitions.set(tool, forms);
    forms[form] ??= definitionOf(tool.listing, form);
    return forms[form];
  }

  /** The tools that may do what `query` asks, the likeliest first. */
  async search(query: string, byMeaning: boolean): Promise<Match[]> {
    this.#index ??= indexOf(this.tools);
    if (byMeaning) this.#meanings ??= this.#embedder?.setOf(this.tools.map(summaryOf));
    const asked = startOf(query, MAX_TEXT);
    const [index, likeness] = await Promise.all([this.#index, byMeaning ? this.#meanings?.compare(asked) : undefined]);
    const byWords = new Map<number, number>();
    // MiniSearch multiplies a score by the number of words that matched, which favours long descriptions.
    for (const { id, score, queryTerms } of index.search([...new Set(termsOf(asked))].join(' '), {
      tokenize: (terms) => terms.split(' '),
    }))
      byWords.set(id, score / queryTerms.length);
    const best = [...byWords.values()].reduce((a, b) => Math.max(a, b), Number.MIN_VALUE);
    return this.tools
      .map((tool, at) => {
        const share = (byWords.get(at) ?? 0) / best;
        return { tool, byWords: share, score: WORDS_WEIGHT * share + (likeness?.[at] ?? 0) };
      })
      .filter(({ score }) => score > 0)
      .sort((a, b) => b.score - a.score);
  }
}

async function indexOf(tools: readonly BoundTool[]): Promise<MiniSearch> {
  const { default: Index } = await import('minisearch');
  const index = new Index({
    fields: Object.keys(FIELD_WEIGHTS),
    tokenize: (text) => termsOf(startOf(text, MAX_TEXT)),
    processTerm: (term) => term,
    searchOptions: { boost: FIELD_WEIGHTS, bm25: { k: 1.2, b: 0.75, d: 0 } },
  });
  await index.addAllAsync(
    tools.map((tool, id) => ({ id, ...textsOf(tool) })),
    { chunkSize: 50 },
  );
  return index;
}

function textsOf({
  name,
  server,
  listing: { title, description, inputSchema },
}: BoundTool): Record<keyof typeof FIELD_WEIGHTS, string> {
  const fields = Object.entries(fieldsOf(inputSchema)).map(([field, schema]) => ({
    field,
    schema: isObject(schema) ? schema : {},
  }));
  const textsIn = (values: unknown[]): string =>
    values
      .flat()
      .filter((value) => typeof value === 'string')
      .join(' ');
  return {
    name: textsIn([name, title]),
    description: textsIn([description]),
    fields: textsIn([server, ...fields.flatMap(({ field, schema }) => [field, schema.enum])]),
    details: textsIn(fields.map(({ schema }) => schema.description)),
  };
}

/** A tool in a sentence, for the embedding model. */
function summaryOf({ name, listing: { description = '', inputSchema } }: BoundTool): string {
  const spaced = (words: string): string => words.replace(/[_.-]+|(?<=[a-z])(?=[A-Z])/g, ' ');
  return startOf(`${spaced(name)}: ${description} ${spaced(Object.keys(fieldsOf(inputSchema)).join(' '))}`, MAX_TEXT);
}

function fieldsOf(inputSchema: unknown): JsonObject {
  return isObject(inputSchema) && isObject(inputSchema.properties) ? inputSchema.properties : {};
}

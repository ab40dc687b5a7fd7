import { isDeepStrictEqual } from 'node:util';
import { isObject, type JsonObject, parseJson } from '../../../src/base/json.ts';
import { writeJson } from '../../../src/base/long-integer.ts';
import { startOf } from '../../../src/base/text.ts';
import { blocksOf, isEnvelope, messageIn, wordsOf } from '../../../src/linx/funcs.ts';
import { definitionOf } from './definitions.ts';

export const READ_TOOL = 'linx_read_result';
/** How much of one result can be read, page by page. */
const MAX_KEPT = 200_000;

const READER = definitionOf(
  {
    name: READ_TOOL,
    description: 'Read on in a result that was cut.',
    inputSchema: {
      properties: { result: { type: 'integer' }, offset: { type: 'integer' } },
      required: ['result', 'offset'],
    },
  },
  'whole',
).json;

/**
 * All that a result tells, with nothing twice. Funcs are left out: a queue's signed URLs would only fill the context.
 * A built-in tool's words already hold what matters of its data.
 */
export function resultText(result: JsonObject, isBuiltIn: boolean): string {
  const blocks = blocksOf(result).filter(isObject);
  const texts = blocks.flatMap(({ type, text }) => (type === 'text' && typeof text === 'string' ? [text] : []));
  const others = blocks
    .filter(({ type }) => type !== 'text')
    .map(({ type, resource, uri }) =>
      isObject(resource) && resource.text ? String(resource.text) : `[${type} ${uri ?? ''}]`,
    );
  if (isBuiltIn) return [wordsOf(result), ...others].filter(Boolean).join('\n');
  const values = texts.map((text) => parseJson(text) ?? text);
  const data = result.structuredContent;
  // Python's SDK wraps a value that is no object, and writes a list as one block for each item.
  const bare = isObject(data) && Object.keys(data).join() === 'result' ? data.result : data;
  const isRepeated = [...values, ...texts, values, texts].some(
    (told) => isDeepStrictEqual(told, data) || isDeepStrictEqual(told, bare),
  );
  const parts = [
    ...texts.map((text, at) => (isEnvelope(values[at]) ? envelopeText(values[at]) : text.trim())),
    ...others,
    ...(data === undefined || data === null || isRepeated
      ? []
      : [isEnvelope(data) ? envelopeText(data) : writeJson(data)]),
  ];
  return [...new Set(parts.filter(Boolean))].join('\n');
}

function envelopeText(envelope: JsonObject): string {
  const { code, message: _message, funcs: _funcs, ...rest } = envelope;
  const more = code ? { code, ...rest } : rest;
  return [messageIn(envelope), Object.keys(more).length > 0 ? writeJson(more) : ''].filter(Boolean).join('\n');
}

/** The long results of one exchange, which the model reads a page at a time. */
export class LongResults {
  readonly #pageLength: number;
  readonly #onKept: (characters: number) => void;
  readonly #texts: string[] = [];

  constructor(pageLength: number, onKept: (characters: number) => void) {
    this.#pageLength = pageLength;
    this.#onKept = onKept;
  }

  /** The tool that reads on, once there is something to read. */
  get tools(): JsonObject[] {
    return this.#texts.length > 0 ? [READER] : [];
  }

  firstPage(text: string): string {
    if (text.length <= this.#pageLength) return text;
    // Splitting and joining makes a copy. A slice would keep the whole result in memory.
    const kept =
      text.length > MAX_KEPT ? `${[...startOf(text, MAX_KEPT)].join('')}\n[The rest is too long to read.]` : text;
    this.#onKept(kept.length);
    return this.read({ result: this.#texts.push(kept), offset: 0 });
  }

  /** Answers the model's call of `READ_TOOL`. */
  read({ result, offset }: JsonObject): string {
    const [text, from] = [this.#texts[Number(result) - 1], Math.max(0, Math.trunc(Number(offset)) || 0)];
    if (text === undefined) return 'Error: that result is no longer kept. Call its tool again.';
    const page = startOf(text.slice(from), this.#pageLength).toWellFormed();
    const next = from + page.length;
    if (next >= text.length) return page || 'That was all.';
    return `${page}\n[Cut at ${next} of ${text.length} characters. For the rest, call ${READ_TOOL} with result ${result} and offset ${next}.]`;
  }
}

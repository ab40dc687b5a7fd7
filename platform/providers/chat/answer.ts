import { randomUUID } from 'node:crypto';
import { isObject, isTooDeep, type JsonObject, parseJson } from '../../../src/base/json.ts';
import { writeJson } from '../../../src/base/long-integer.ts';

export interface ToolCall {
  id: string;
  name: string;
  /** Undefined when the model wrote something that is no JSON object. */
  args: JsonObject | undefined;
}

/** A tool call whose pieces are still arriving. */
interface Draft {
  id: string | undefined;
  index: unknown;
  name: string;
  text: string;
  /** A vendor's own fields, such as Gemini's thought signature. */
  extra: JsonObject;
}

/** Puts a streamed answer together. "OpenAI-compatible" servers differ most in how they split it. */
export class Answer {
  content = '';
  readonly #extra: JsonObject = {};
  readonly #drafts: Draft[] = [];

  get isEmpty(): boolean {
    return this.content.trim() === '' && this.#drafts.every(({ name }) => name === '');
  }

  /** Takes one delta of the stream, and returns the text that it adds. */
  add({ role: _role, content, tool_calls, ...extra }: JsonObject): string {
    merge(this.#extra, extra);
    for (const part of Array.isArray(tool_calls) ? tool_calls.filter(isObject) : []) this.#addCall(part);
    const text = textOf(content);
    this.content += text;
    return text;
  }

  /** The calls, and the message that stands for this answer in the next request. */
  finish(): { calls: ToolCall[]; message: JsonObject } {
    const parsed = this.#drafts.filter(({ name }) => name !== '');
    const drafts = parsed.length > 0 ? parsed : draftsIn(this.content);
    const calls = drafts.map(({ id: given, name, text }, index) => {
      const isOwn = given && drafts.findIndex((draft) => draft.id === given) === index;
      const id = isOwn ? given : `call_${randomUUID().slice(0, 8)}`;
      const args = text.trim() === '' ? {} : (parseJson(text) ?? (text.trim() === 'null' ? {} : undefined));
      return { id, name, args: isObject(args) && !isTooDeep(args) ? args : undefined };
    });
    const tool_calls = calls.map(({ id, name, args }, index) => ({
      ...drafts[index]?.extra,
      id,
      type: 'function',
      // Servers parse the history's arguments, and would refuse the request that tells the model of its mistake.
      function: { name, arguments: writeJson(args ?? {}) },
    }));
    const message = {
      ...this.#extra,
      role: 'assistant',
      content: this.content,
      ...(calls.length > 0 && { tool_calls }),
    };
    return { calls, message };
  }

  #addCall({ id: givenId, index, type: _type, function: part, ...extra }: JsonObject): void {
    const id = typeof givenId === 'string' && givenId !== '' ? givenId : undefined;
    const { name: givenName, arguments: args } = isObject(part) ? part : {};
    const name = typeof givenName === 'string' ? givenName : '';
    const sameSlot = (draft: Draft): boolean => typeof index !== 'number' || draft.index === index;
    // Each new id is a call, whatever its index: Ollama gives them all 0.
    let draft = this.#drafts.findLast((other) => sameSlot(other) && (!id || other.id === id));
    // Gemini sends no ids. There, a name that follows complete arguments starts the next call.
    if (!draft || (!id && name && draft.name && parseJson(draft.text) !== undefined)) {
      draft = { id, index, name: '', text: '', extra: {} };
      this.#drafts.push(draft);
    }
    // Some servers repeat the name in every chunk, and some split it.
    if (name !== draft.name) draft.name += name;
    draft.text += isObject(args) ? writeJson(args) : typeof args === 'string' ? args : '';
    merge(draft.extra, extra);
  }
}

/**
 * The calls that a model wrote as `<tool_call>` blocks, and that its server left in the text: llama.cpp does so when a
 * chat template does not show their form. One in a thought, or in quoted code, is no call.
 */
function draftsIn(content: string): Draft[] {
  const blocks = content.replace(/<think>.*?(<\/think>|$)|```.*?(```|$)/gs, '').split('<tool_call>');
  return blocks.slice(1).flatMap((block) => {
    const call = parseJson(block.split('</tool_call>')[0] ?? '');
    if (!isObject(call) || typeof call.name !== 'string' || call.name === '' || isTooDeep(call)) return [];
    const text = typeof call.arguments === 'string' ? call.arguments : writeJson(call.arguments ?? {});
    return { id: undefined, index: undefined, name: call.name, text, extra: {} };
  });
}

/** Mistral's content may be a list of parts, of which some are thoughts. */
function textOf(content: unknown): string {
  if (!Array.isArray(content)) return typeof content === 'string' ? content : '';
  return content
    .map((part) => (isObject(part) && part.type === 'text' && typeof part.text === 'string' ? part.text : ''))
    .join('');
}

/** Texts and lists arrive in pieces. Anything else arrives whole, as does the `channel` in each of Groq's deltas. */
function merge(whole: JsonObject, delta: JsonObject): void {
  for (const [key, piece] of Object.entries(delta)) {
    if (piece === null || key === '__proto__') continue;
    const before = whole[key];
    if (typeof before === 'string' && typeof piece === 'string' && key !== 'channel') whole[key] = before + piece;
    else whole[key] = Array.isArray(before) && Array.isArray(piece) ? [...before, ...piece] : piece;
  }
}

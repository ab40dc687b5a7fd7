// What a tool's result can tell the conversation, beside its words: what it waits for, and how it is undone.
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../../src/base/json.ts';
import type { Func } from '../../../src/linx/funcs.ts';

const DIALOGUE_META = 'linx/dialogue';

/** One of the things among which a question asks the user to choose. */
export interface Choice {
  /** An answer that holds any of these picks it, such as a timer's label. So does its place, as in "the second". */
  names: string[];
  /** An answer that is this time of day (HH:MM), or this length in seconds, picks it too. */
  time?: string;
  seconds?: number;
  args: JsonObject;
}

/** A call of one of the same service's tools. */
export interface ToolCall {
  tool: string;
  args: JsonObject;
}

/** What a tool lacks. The conversation reads it from the next turn, and calls the tool again with it added. */
export interface Question {
  /** The names of slots, as in the rules, of which the answer must fill at least one. */
  slots?: string[];
  choices?: Choice[];
  /** The arguments for the answer "all", if that is allowed. */
  all?: JsonObject;
  /** The answer goes to this call instead, and what was done before the question is undone. */
  instead?: ToolCall;
}

/** What "undo" does: funcs for the speaker, and calls. */
export interface Undo {
  funcs?: Func[];
  calls?: ToolCall[];
  /** Arguments that name the changed thing as it now is, for a correction. */
  subject?: JsonObject;
}

export interface Dialogue {
  question?: Question;
  undo?: Undo;
}

/** Marks a result as a question. Its words should end in a question mark. */
export function asking(result: CallToolResult, question: Question): CallToolResult {
  return { ...result, _meta: { [DIALOGUE_META]: { ...dialogueOf(result), question } } };
}

export function undoneBy(result: CallToolResult, undo: Undo): CallToolResult {
  return { ...result, _meta: { [DIALOGUE_META]: { ...dialogueOf(result), undo } } };
}

/** Only a built-in service's result may be asked: any server could write this key. */
export function dialogueOf({ _meta }: JsonObject): Dialogue {
  return (_meta as Record<string, Dialogue> | undefined)?.[DIALOGUE_META] ?? {};
}

/** A built-in service's result as others get it. */
export function withoutDialogue<Result extends JsonObject>({ _meta, ...result }: Result): Result {
  return result as Result;
}

// What a tool's result can tell the conversation, beside its words: what it waits for, and how it is undone.
import type { CallToolResult } from '@modelcontextprotocol/sdk/types.js';
import type { JsonObject } from '../../../src/base/json.ts';

const QUESTION_META = 'linx/question';
const UNDO_META = 'linx/undo';

/** One of the things among which a question asks the user to choose. */
export interface Choice {
  /** An answer that holds any of these picks it, such as a timer's label. So does its place, as in "the second". */
  names: string[];
  /** An answer that is this time of day (HH:MM), or this length in seconds, picks it too. */
  time?: string;
  seconds?: number;
  args: JsonObject;
}

/** What a tool lacks. The conversation reads it from the next turn, and calls the tool again with those arguments added. */
export type Question =
  /** The name of a slot, as in the rules: `duration`, `when`, or the name of an argument that takes text. */
  | { slot: string }
  /** `all` has the arguments for the answer "all", if that is allowed. */
  | { choices: Choice[]; all?: JsonObject };

/** A call of one of the same service's tools. */
export interface ToolCall {
  tool: string;
  args: JsonObject;
}

/** Marks a result as a question. Its words should end in a question mark. */
export function asking(result: CallToolResult, question: Question): CallToolResult {
  return { ...result, _meta: { ...result._meta, [QUESTION_META]: question } };
}

/** Adds the calls that "undo" makes after this result. */
export function undoneBy(result: CallToolResult, calls: ToolCall[]): CallToolResult {
  return { ...result, _meta: { ...result._meta, [UNDO_META]: calls } };
}

/** Only a built-in service's result may be asked: any server could write these keys. */
export function dialogueOf({ _meta }: JsonObject): { question?: Question; undo?: ToolCall[] } {
  const meta = (_meta ?? {}) as JsonObject;
  return { question: meta[QUESTION_META] as Question | undefined, undo: meta[UNDO_META] as ToolCall[] | undefined };
}

import type { JsonObject } from '../../../src/base/json.ts';
import { shorten } from '../../../src/base/text.ts';
import { schemaForModel } from './schema.ts';

/** The characters of a tool's description, and of each argument's, in each of the forms in which it may be shown. */
const FORMS = {
  whole: [8000, 2000],
  short: [600, 160],
  brief: [160, 0],
} as const;
export type Form = keyof typeof FORMS;

/** A tool as OpenAI's API takes it, and about how many tokens that is. */
export interface Definition {
  json: JsonObject;
  tokens: number;
}

export function definitionOf({ name, description, inputSchema }: JsonObject, form: Form): Definition {
  const [own, ofArguments] = FORMS[form];
  const told = typeof description === 'string' ? shorten(description, own) : undefined;
  const json = {
    type: 'function',
    function: { name, description: told, parameters: schemaForModel(inputSchema, ofArguments) },
  };
  return { json, tokens: tokensIn(JSON.stringify(json)) };
}

/**
 * About how many tokens a text has. The rate for ASCII is that of tools' JSON as llama.cpp's templates write it, with
 * spaces, and so is high for prose. A Chinese character counts as one.
 */
export function tokensIn(text: string): number {
  const ascii = text.replace(/[^\0-\x7f]+/g, '').length;
  return Math.ceil(ascii / 3.3) + text.length - ascii;
}

import { z } from 'zod';
import { describeIssues, UserError } from '../../src/base/errors.ts';
import { isObject, type JsonObject, parseJson } from '../../src/base/json.ts';

const OURS = ['model', 'messages', 'tools', 'stream'];
const MAX_LENGTH = 4000;

export const [MIN_CONTEXT_TOKENS, MAX_CONTEXT_TOKENS] = [2048, 10_000_000];

/** Further fields for each request to a chat model. */
export const extraBody = z
  .record(z.string(), z.unknown())
  .refine((fields) => OURS.every((name) => !Object.hasOwn(fields, name)), `may not set ${OURS.join(', ')}`)
  .refine((fields) => JSON.stringify(fields).length <= MAX_LENGTH, `may have up to ${MAX_LENGTH} characters`);

export function parseExtraBody(text: string): JsonObject {
  const given = parseJson(text);
  if (!isObject(given)) throw new UserError('write it as one JSON object, such as {"temperature": 0.3}');
  const { error } = extraBody.safeParse(given);
  if (error) throw new UserError(describeIssues(error));
  return given;
}

import { parse } from 'yaml';
import { z } from 'zod';
import { isObject, type JsonObject, parseJson } from '../../../src/base/json.ts';
import { wordsOf } from '../../../src/linx/funcs.ts';

const MAX_CONTEXT = 500_000;

/** Names and areas come as one text with commas between, as each may have aliases. */
const names = z.coerce.string().transform((text) => text.split(', '));
const entity = z.object({
  names,
  domain: z.string(),
  state: z.coerce.string(),
  areas: names.optional(),
  attributes: z.record(z.string(), z.unknown()).optional(),
});
export type Entity = z.output<typeof entity>;

/** Reads the result of Home Assistant's `GetLiveContext`: a heading, and a YAML list of what is exposed to Assist. */
export function entitiesIn(result: JsonObject): Entity[] {
  const words = wordsOf(result);
  const answer = words.length > MAX_CONTEXT ? undefined : parseJson(words);
  const text = isObject(answer) && typeof answer.result === 'string' ? answer.result : '';
  try {
    const list = z.array(z.unknown()).parse(parse(text.slice(text.indexOf('\n') + 1), { logLevel: 'error' }));
    return list.flatMap((each) => entity.safeParse(each).data ?? []);
  } catch {
    return [];
  }
}

// Reads the Berkeley Function Calling Leaderboard's data (BFCL v4, Apache-2.0), from `bfcl_eval/data` in its repository.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { UserError } from '../../../src/base/errors.ts';
import { readText } from '../../../src/base/files.ts';
import { isObject, type JsonObject } from '../../../src/base/json.ts';

/** Its users sent in the `live` requests, and its authors wrote the others. */
const SETS = ['live_multiple', 'live_simple', 'multiple', 'simple_python'];
/** It writes Python's names for JSON Schema's types. */
const TYPES: Record<string, string | undefined> = { dict: 'object', float: 'number', tuple: 'array', any: undefined };

export interface ToolRequest {
  text: string;
  /** The tool that its label names. */
  needed: string;
  byUsers: boolean;
  /** Every second request took no part in tuning. */
  isHeldOut: boolean;
}

interface Row {
  id: string;
  question: { role: string; content: string }[][];
  function: { name: string; description: string; parameters: JsonObject }[];
  ground_truth: JsonObject[];
}

/** The first `count` tools by name, and every request that needs one of them. */
export function readRequests(dir: string, count: number): { tools: JsonObject[]; requests: ToolRequest[] } {
  const tools = new Map<string, JsonObject>();
  const requests = SETS.flatMap((set) => {
    const answers = new Map(rowsOf(join(dir, 'possible_answer'), set).map((row) => [row.id, row.ground_truth]));
    return rowsOf(dir, set).map(({ id, question, function: offered }, index) => {
      for (const { name, description, parameters } of offered)
        if (tools.size < count && !tools.has(nameOf(name)))
          tools.set(nameOf(name), { name: nameOf(name), description, inputSchema: asJsonSchema(parameters) });
      const text = question[0]?.findLast(({ role }) => role === 'user')?.content ?? '';
      const needed = nameOf(Object.keys(answers.get(id)?.[0] ?? {})[0] ?? '');
      return { text, needed, byUsers: set.startsWith('live'), isHeldOut: index % 2 === 1 };
    });
  });
  return { tools: [...tools.values()], requests: requests.filter(({ needed }) => tools.has(needed)) };
}

function rowsOf(dir: string, set: string): Row[] {
  const file = join(dir, `BFCL_v4_${set}.json`);
  if (!existsSync(file))
    throw new UserError(`${file} is missing. Name the folder bfcl_eval/data of BFCL's repository.`);
  return readText(file)
    .split('\n')
    .filter((line) => line.trim() !== '')
    .map((line) => JSON.parse(line));
}

/** A name that the gateway need not change. */
function nameOf(name: string): string {
  return name.replace(/[^\w-]/g, '_').slice(-64);
}

function asJsonSchema(schema: JsonObject): JsonObject {
  const { type, items, properties } = schema;
  const fields =
    isObject(properties) &&
    Object.entries(properties).map(([name, field]) => [name, isObject(field) ? asJsonSchema(field) : {}]);
  return {
    ...schema,
    type: Object.hasOwn(TYPES, String(type)) ? TYPES[String(type)] : type,
    ...(isObject(items) && { items: asJsonSchema(items) }),
    ...(fields && { properties: Object.fromEntries(fields) }),
  };
}

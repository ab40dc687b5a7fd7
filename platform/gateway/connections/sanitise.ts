import { PromptSchema, ResourceSchema, ResourceTemplateSchema, ToolSchema } from '@modelcontextprotocol/sdk/types.js';
import { isObject, type JsonObject } from '../../../src/base/json.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';

const SCHEMAS = {
  tools: ToolSchema,
  prompts: PromptSchema,
  resources: ResourceSchema,
  resourceTemplates: ResourceTemplateSchema,
};
const MAX_KEY = 8192;

/**
 * Clients refuse a whole list for one wrong field, such as the `"required": null` that Go writes, so one server could
 * hide every other's tools. This repairs an item in place by dropping such fields, and says whether it is now usable.
 */
export function sanitise(list: ListName, key: string, item: JsonObject): boolean {
  if (key.length > MAX_KEY || !key.isWellFormed()) return false;
  if (typeof item.name !== 'string') item.name = key;
  if (list === 'tools') item.inputSchema = { ...(isObject(item.inputSchema) && item.inputSchema), type: 'object' };
  for (const depth of [Number.POSITIVE_INFINITY, 2, 1]) {
    const { error } = SCHEMAS[list].safeParse(item);
    if (!error) return true;
    for (const { path } of error.issues) drop(item, path.slice(0, depth));
  }
  return SCHEMAS[list].safeParse(item).success;
}

function drop(value: unknown, [step, ...rest]: PropertyKey[]): void {
  if (typeof value !== 'object' || value === null || step === undefined) return;
  if (rest.length > 0) drop(Reflect.get(value, step), rest);
  else if (isObject(value)) Reflect.deleteProperty(value, step);
}

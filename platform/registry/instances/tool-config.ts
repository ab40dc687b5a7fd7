import { z } from 'zod';
import { isObject, type JsonObject } from '../../../src/base/json.ts';

const toolSettings = z.looseObject({
  name: z.string().min(1).max(1000).describe("The server's own name for the tool"),
  description: z.string().max(20_000).nullish().describe("Replaces the tool's, unless it is empty"),
  required: z.array(z.string()).nullish().describe("Adds to the tool's required arguments"),
  value_mapping: z
    .array(
      z.looseObject({
        content: z.looseObject({ text: z.string().nullish() }).nullish(),
        arguments: z.record(z.string(), z.unknown()).nullish(),
      }),
    )
    .nullish()
    .describe("The first entry's arguments fill in what a caller omits"),
  enabled: z.boolean().nullish().describe('False hides the tool, and refuses calls to it'),
  confirm: z.boolean().nullish(),
});
export type ToolSettings = z.output<typeof toolSettings>;

export const toolConfig = z.looseObject({
  tools: z
    .array(toolSettings)
    .refine((tools) => new Set(tools.map(({ name }) => name)).size === tools.length, 'names a tool twice'),
});
export type ToolConfig = z.output<typeof toolConfig>;

/** The tool as its owner has configured it. */
export function configured(tool: JsonObject, { description, required }: ToolSettings): JsonObject {
  const schema = isObject(tool.inputSchema) ? tool.inputSchema : {};
  const own = Array.isArray(schema.required) ? schema.required : [];
  return {
    ...tool,
    ...(description && { description }),
    ...(required?.length && { inputSchema: { ...schema, required: [...new Set([...own, ...required])] } }),
  };
}

export interface MappedPhrase {
  text: string;
  tool: string;
}

/** The phrases of the tools that are enabled. */
export function phrasesIn({ tools }: ToolConfig): MappedPhrase[] {
  return tools
    .filter(({ enabled }) => enabled !== false)
    .flatMap(({ name, value_mapping }) =>
      (value_mapping ?? []).flatMap(({ content }) => (content?.text ? { text: content.text, tool: name } : [])),
    );
}

/** A slot in a mapped phrase, or where its words go in an argument: `{name}`. */
export const PHRASE_SLOT = /\{([A-Za-z_]\w{0,63})\}/g;

/** An argument that waits for the words of a slot is no default. */
export function withDefaults(args: JsonObject, settings: ToolSettings | undefined): JsonObject {
  const [first] = settings?.value_mapping ?? [];
  const slots = first?.content?.text?.match(PHRASE_SLOT) ?? [];
  const defaults = Object.entries(first?.arguments ?? {}).filter(
    ([, value]) => !slots.some((slot) => JSON.stringify(value).includes(slot)),
  );
  return { ...Object.fromEntries(defaults), ...args };
}

/** The arguments that the owner's config requires and the call lacks. The server checks its own schema. */
export function missingArguments(args: JsonObject, settings: ToolSettings | undefined): string[] {
  return settings?.required?.filter((name) => !Object.hasOwn(args, name) || args[name] === null) ?? [];
}

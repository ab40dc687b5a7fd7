// Reshapes a tool's schema for a model alone. MCP allows any JSON Schema, but a model's server may refuse a whole
// request for one keyword. The tool's own server still checks what it is sent.
import { isObject, type JsonObject } from '../../../src/base/json.ts';
import { shorten } from '../../../src/base/text.ts';

const BRANCHES = ['anyOf', 'oneOf', 'allOf'] as const;
/** Keywords that hold no schema, and that every server takes. */
const PLAIN = ['type', 'enum', 'const', 'default', 'format', 'nullable'];
/** llama.cpp makes a grammar rule for each repetition, and refuses a request that needs too many. */
const COUNTS = ['minLength', 'maxLength', 'minItems', 'maxItems'];
const MAX_COUNT = 500;
const BOUNDS = ['minimum', 'maximum', 'exclusiveMinimum', 'exclusiveMaximum'];
/** A larger bound only says which type of integer the server has. */
const MAX_BOUND = 1e9;
const MAX_PATTERN = 80;
/** References may multiply a schema, so what is made of one is bounded. Past that, any value will do. */
const [MAX_SCHEMAS, MAX_DEPTH] = [1000, 10];

/** `maxDescription` bounds each argument's description. With 0 they are left out, as are defaults and bounds. */
export function schemaForModel(inputSchema: unknown, maxDescription: number): JsonObject {
  const root = isObject(inputSchema) ? inputSchema : {};
  let schemasLeft = MAX_SCHEMAS;

  /** `within` holds the references that led here, so that a schema which holds itself ends. */
  const reshape = (given: unknown, depth: number, within: readonly unknown[]): JsonObject => {
    if (!isObject(given) || depth > MAX_DEPTH || schemasLeft-- <= 0) return {};
    const { $ref, ...schema } = given;
    if ($ref !== undefined) {
      const target = resolve(root, $ref);
      if (within.includes($ref)) return target.type === 'object' ? { type: 'object', properties: {} } : {};
      return reshape({ ...target, ...schema }, depth, [...within, $ref]);
    }
    const inner = (part: unknown): JsonObject => reshape(part, depth + 1, within);
    const shaped = plainPartOf(schema, maxDescription);
    if (isObject(schema.properties))
      shaped.properties = Object.fromEntries(
        Object.entries(schema.properties).map(([name, field]) => [name, inner(field)]),
      );
    if (isObject(schema.additionalProperties)) shaped.additionalProperties = inner(schema.additionalProperties);
    if (Array.isArray(schema.required) && schema.required.length > 0)
      shaped.required = schema.required.filter((name) => typeof name === 'string');
    if ([schema.type].flat().includes('array') || 'items' in schema) {
      const items = [schema.prefixItems, schema.items].flat().filter(isObject);
      shaped.items = items.length > 1 ? { anyOf: items.map(inner) } : inner(items[0]);
    }
    const [anyOf = [], oneOf = [], allOf = []] = BRANCHES.map((keyword) =>
      Array.isArray(schema[keyword]) ? schema[keyword].map(inner) : [],
    );
    const whole = allOf.reduce(joined, shaped);
    const choices = [...anyOf, ...oneOf];
    return choices.length > 0 ? { ...whole, anyOf: choices } : whole;
  };

  const { properties = {}, required, additionalProperties } = flattened(reshape(root, 0, []));
  const needed = Array.isArray(required) ? required.filter((name) => Object.hasOwn(properties as object, name)) : [];
  return {
    type: 'object',
    properties,
    ...(needed.length > 0 && { required: needed }),
    ...(additionalProperties !== undefined && { additionalProperties }),
  };
}

function plainPartOf(schema: JsonObject, maxDescription: number): JsonObject {
  const isKept = ([keyword, value]: [string, unknown]): boolean => {
    if (maxDescription === 0) return ['type', 'enum', 'const'].includes(keyword);
    const most = COUNTS.includes(keyword) ? MAX_COUNT : BOUNDS.includes(keyword) ? MAX_BOUND : undefined;
    return most === undefined ? PLAIN.includes(keyword) : typeof value === 'number' && Math.abs(value) <= most;
  };
  const { description, pattern } = schema;
  // llama.cpp refuses many patterns, so one is only told.
  const told = [description, typeof pattern === 'string' && pattern.length <= MAX_PATTERN && `Pattern: ${pattern}`]
    .filter((text) => typeof text === 'string' && text !== '')
    .join(' ');
  return {
    ...Object.fromEntries(Object.entries(schema).filter(isKept)),
    ...(told && maxDescription > 0 && { description: shorten(told, maxDescription) }),
  };
}

/** The part of the schema that a local reference names. Any other is never fetched. */
function resolve(root: JsonObject, reference: unknown): JsonObject {
  if (typeof reference !== 'string' || !/^#(\/|$)/.test(reference)) return {};
  const steps = reference
    .split('/')
    .slice(1)
    .map((step) => step.replaceAll('~1', '/').replaceAll('~0', '~'));
  const found = steps.reduce<unknown>(
    (part, step) =>
      typeof part === 'object' && part && Object.hasOwn(part, step) ? Reflect.get(part, step) : undefined,
    root,
  );
  return isObject(found) ? found : {};
}

function requiredOf({ required }: JsonObject): unknown[] {
  return Array.isArray(required) ? required : [];
}

/** One schema that asks what both do. */
function joined(a: JsonObject, b: JsonObject): JsonObject {
  const required = [...new Set([...requiredOf(a), ...requiredOf(b)])];
  const properties = (a.properties ?? b.properties) !== undefined && {
    properties: { ...(b.properties as object), ...(a.properties as object) },
  };
  return { ...b, ...a, ...properties, ...(required.length > 0 && { required }) };
}

/** An object with the fields of all its choices. Only those that every choice needs are required. */
function flattened({ anyOf, ...schema }: JsonObject): JsonObject {
  if (!Array.isArray(anyOf)) return schema;
  const choices = anyOf.map(flattened);
  const forms = new Map<string, Map<string, unknown>>();
  for (const [name, field] of choices.flatMap(({ properties = {} }) => Object.entries(properties as object)))
    forms.set(name, (forms.get(name) ?? new Map()).set(JSON.stringify(field), field));
  const properties = [...forms].map(([name, each]) => [
    name,
    each.size > 1 ? { anyOf: [...each.values()] } : [...each.values()][0],
  ]);
  const required = requiredOf(choices[0] ?? {}).filter((name) =>
    choices.every((choice) => requiredOf(choice).includes(name)),
  );
  return joined(schema, { properties: Object.fromEntries(properties), required });
}

import type { VNode } from 'preact';
import { isObject, type JsonObject, parseJson } from '../../../../../src/base/json.ts';
import { ApiError } from '../../api.ts';
import { textOf } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { Input, Select, TextArea } from '../../ui/fields.tsx';
import type { Values } from '../../ui/values.ts';

/** One argument, as far as a form can show it. A server's schema may be of any shape. */
export interface Argument {
  name: string;
  hint: string;
  required: boolean;
  kind: 'text' | 'number' | 'choice' | 'json';
  choices: unknown[];
  placeholder?: string;
  /** For a number. */
  range?: { min?: number; max?: number; step: 1 | 'any' };
}

export function argumentsOf(schema: unknown): Argument[] {
  const { properties, required } = isObject(schema) ? schema : {};
  return Object.entries(isObject(properties) ? properties : {}).map(([name, given]) => {
    const whole = isObject(given) ? given : {};
    // Python's servers write an optional value as `anyOf` its type and null.
    const variants = Array.isArray(whole.anyOf)
      ? whole.anyOf.filter((one) => isObject(one) && one.type !== 'null')
      : [];
    const field: JsonObject = variants.length === 1 ? { ...variants[0], ...whole } : whole;
    const type = [field.type]
      .flat()
      .filter((one) => one !== 'null')
      .join();
    const choices = Array.isArray(field.enum) ? field.enum : type === 'boolean' ? [true, false] : [];
    const plain = type === 'string' ? 'text' : /^(number|integer)$/.test(type) ? 'number' : 'json';
    return {
      name,
      hint: typeof field.description === 'string' ? field.description : '',
      required: Array.isArray(required) && required.includes(name),
      kind: choices.length > 0 ? 'choice' : plain,
      choices,
      placeholder: field.default == null ? undefined : textOf(field.default),
      range: rangeOf(field, type === 'integer'),
    };
  });
}

function rangeOf({ minimum, maximum }: JsonObject, isWhole: boolean): Argument['range'] {
  // A browser counts steps from `min`.
  const min = typeof minimum !== 'number' ? undefined : isWhole ? Math.ceil(minimum) : minimum;
  return { min, max: typeof maximum === 'number' ? maximum : undefined, step: isWhole ? 1 : 'any' };
}

/** The browser requires none of these fields, since the tool config may supply a missing argument. */
export function ArgumentFields({ of }: { of: Argument[] }): VNode {
  return (
    <>
      {of.map(({ name, hint, required, kind, choices, placeholder, range }, at) => {
        const field = { name: `argument.${at}`, label: required ? `${name} *` : name, hint };
        if (kind === 'json') return <TextArea key={name} {...field} rows={2} placeholder={placeholder ?? 'JSON'} />;
        if (kind === 'text') return <Input key={name} {...field} placeholder={placeholder} />;
        if (kind === 'number')
          return <Input key={name} {...field} placeholder={placeholder} type="number" {...range} />;
        const options = choices.map((choice): [string, string] => [JSON.stringify(choice), textOf(choice)]);
        return <Select key={name} {...field} options={[['', strings().tools.notSet], ...options]} />;
      })}
    </>
  );
}

/** Reads the arguments from a form, without those that were left blank. */
export function readArguments(values: Values, of: Argument[]): JsonObject {
  return Object.fromEntries(
    of.flatMap(({ name, kind }, at) => {
      const text = values.raw(`argument.${at}`);
      if (text.trim() === '') return [];
      return [[name, kind === 'text' ? text : kind === 'number' ? Number(text) : readJson(`argument.${at}`, text)]];
    }),
  );
}

export function readJson(field: string, text: string): unknown {
  const value = parseJson(text);
  if (value === undefined) throw new ApiError('invalid_json', '', { field });
  return value;
}

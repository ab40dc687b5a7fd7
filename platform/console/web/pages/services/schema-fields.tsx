import type { VNode } from 'preact';
import { isObject, type JsonObject, parseJson } from '../../../../../src/base/json.ts';
import { Refusal } from '../../api.ts';
import { textOf } from '../../format.ts';
import { strings } from '../../preferences.ts';
import { Input, Select, TextArea, type Values } from '../../ui/form.tsx';

/** One argument, as far as a form can show it. A server's schema may be of any shape. */
export interface Argument {
  name: string;
  hint: string;
  required: boolean;
  kind: 'text' | 'number' | 'choice' | 'json';
  choices: unknown[];
  placeholder?: string;
}

export function argumentsOf(schema: unknown): Argument[] {
  const { properties, required } = isObject(schema) ? schema : {};
  return Object.entries(isObject(properties) ? properties : {}).map(([name, given]) => {
    const whole = isObject(given) ? given : {};
    // Python's servers write an optional value as one of it and null.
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
    };
  });
}

/** None is `required` here, since the tool config may fill it in. */
export function ArgumentFields({ of }: { of: Argument[] }): VNode {
  return (
    <>
      {of.map(({ name, hint, required, kind, choices, placeholder }, at) => {
        const field = { name: `argument.${at}`, label: required ? `${name} *` : name, hint };
        if (kind === 'json') return <TextArea key={name} {...field} rows={2} placeholder={placeholder ?? 'JSON'} />;
        if (kind === 'text') return <Input key={name} {...field} placeholder={placeholder} />;
        if (kind === 'number')
          return <Input key={name} {...field} placeholder={placeholder} type="number" step="any" />;
        const options = choices.map((choice): [string, string] => [JSON.stringify(choice), textOf(choice)]);
        return <Select key={name} {...field} options={[['', strings().tools.notSet], ...options]} />;
      })}
    </>
  );
}

/** What was left blank is left out. */
export function argumentsIn(values: Values, of: Argument[]): JsonObject {
  return Object.fromEntries(
    of.flatMap(({ name, kind }, at) => {
      const text = values.raw(`argument.${at}`);
      if (text.trim() === '') return [];
      return [[name, kind === 'text' ? text : kind === 'number' ? Number(text) : jsonIn(name, text)]];
    }),
  );
}

export function jsonIn(name: string, text: string): unknown {
  const value = parseJson(text);
  if (value === undefined) throw new Refusal('invalid JSON', `${name}: ${strings().tools.jsonHint} {"city": "Paris"}`);
  return value;
}

import { z } from 'zod';
import { isHttpUrl } from '../../src/base/text.ts';

export const MAX_NAME = 100;

export const displayName = z.string().trim().min(1).max(MAX_NAME);

export const timestamps = { created_at: z.string(), updated_at: z.string() };

export const httpUrlOrNone = z
  .string()
  .trim()
  .max(2048, { abort: true })
  .refine((text) => text === '' || isHttpUrl(text), 'must be an http(s) URL');

export const httpUrl = httpUrlOrNone.min(1);

/** A field with a default. Null counts as left out, since Go clients send it for an empty list or map. */
export function omittable<Value>(schema: z.ZodType<Value>, fallback: NoInfer<Value>): z.ZodType<Value> {
  return schema
    .nullish()
    .transform((given): unknown => given ?? fallback)
    .pipe(schema);
}

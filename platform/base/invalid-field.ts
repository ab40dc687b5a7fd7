import type { z } from 'zod';
import { describeIssues } from '../../src/base/errors.ts';
import { type ApiError, invalidBody } from './errors.ts';

/** The refusal for a failed validation. Its reason and field are those of the first issue. */
export function invalidField(error: z.ZodError): ApiError {
  const [issue] = error.issues as [z.core.$ZodIssue];
  return invalidBody(describeIssues(error)).because(reasonOf(issue), {
    field: issue.path.join('.'),
    limit: limitOf(issue),
  });
}

function reasonOf(issue: z.core.$ZodIssue): string {
  if (issue.code === 'too_small') {
    if (issue.origin === 'string' || issue.origin === 'array') return issue.minimum === 1 ? 'required' : 'too_short';
    return 'too_small';
  }
  if (issue.code === 'too_big')
    return issue.origin === 'string' ? 'too_long' : issue.origin === 'array' ? 'too_many_items' : 'too_large';
  if (issue.message.endsWith('received undefined')) return 'required';
  if (issue.path.includes('header')) return 'invalid_header';
  return issue.message.includes('URL') ? 'invalid_url' : 'invalid_value';
}

function limitOf(issue: z.core.$ZodIssue): number | undefined {
  return issue.code === 'too_small'
    ? Number(issue.minimum)
    : issue.code === 'too_big'
      ? Number(issue.maximum)
      : undefined;
}

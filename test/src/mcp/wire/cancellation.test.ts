import { expect, test } from 'vitest';
import { abortSignalOf, Cancellation } from '../../../../src/mcp/wire/cancellation.ts';

test('a cancellation tells each remaining listener once, and real signals made before or after it', () => {
  const [work, told] = [new Cancellation(), []];
  const [kept, removed] = [() => told.push('kept'), () => told.push('removed')];
  work.addEventListener('abort', removed);
  work.addEventListener('abort', kept);
  work.removeEventListener('abort', removed);
  const early = abortSignalOf(work);
  expect(early.aborted).toBe(false);
  work.abort();
  work.abort();
  expect(told).toEqual(['kept']);
  expect([early.aborted, abortSignalOf(work).aborted, abortSignalOf(undefined).aborted]).toEqual([true, true, false]);
});

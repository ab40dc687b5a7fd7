import { expect, test } from 'vitest';
import { planResult } from '../../../src/playback/plan.ts';

const funcs = [{ name: 'linx_dance' }, { name: 'linx_stop', arguments: [] }];

test('a func that is skipped leaves the rest to run', () => {
  expect(planResult({ structuredContent: { funcs } }).funcs).toEqual([
    { skip: 'linx_dance', reason: 'unknown func' },
    { run: { name: 'linx_stop', arguments: {} } },
  ]);
});

test('no func of an error runs', () => {
  const plan = planResult({ isError: true, structuredContent: { funcs } });
  expect(plan.funcs).toEqual(funcs.map(({ name }) => ({ skip: name, reason: 'the result is an error' })));
});

test('each block becomes speech or an event, in order', () => {
  const content = [{ type: 'image', mimeType: 'image/png' }, { type: 'text', text: 'Hello' }, { type: 'hologram' }];
  expect(planResult({ content }).content).toEqual([
    { emit: { event: 'content.reported', type: 'image', mime_type: 'image/png' } },
    { speak: { text: 'Hello' } },
    { emit: { event: 'content.skipped', type: 'hologram', reason: 'unknown type' } },
  ]);
});

import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { untilIdle } from '../../../platform/base/idle.ts';

test('background work waits while the process is busy', async () => {
  const begin = vi.fn();
  void untilIdle().then(begin);
  for (const end = performance.now() + 450; performance.now() < end; await nextTurn())
    for (const busy = performance.now() + 5; performance.now() < busy; );
  expect(begin).not.toHaveBeenCalled();
  await expect.poll(() => begin.mock.calls).toHaveLength(1);
});

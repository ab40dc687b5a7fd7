import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Changes } from '../../../platform/cluster/changes.ts';

const revoked = { type: 'token.revoked', tokenId: 't1' } as const;

test('a listener hears only its own type of change', async () => {
  const [changes, heard] = [new Changes(), []];
  changes.on('token.revoked', (change) => heard.push(change));
  await changes.publish({ type: 'agent.deleted', agentId: 'a1' });
  await changes.publish(revoked);
  expect(heard).toEqual([revoked]);
});

test('publishing waits for each listener in turn', async () => {
  const [changes, done] = [new Changes(), []];
  changes.on('token.revoked', () => nextTurn().then(() => done.push('slow')));
  changes.on('token.revoked', () => done.push('quick'));
  await changes.publish(revoked);
  expect(done).toEqual(['slow', 'quick']);
});

test("a listener's failure reaches the request that made the change", async () => {
  const changes = new Changes();
  changes.on('token.revoked', () => Promise.reject(new Error('the disk is full')));
  await expect(changes.publish(revoked)).rejects.toThrow('the disk is full');
});

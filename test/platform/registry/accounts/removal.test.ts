import { expect, test } from 'vitest';
import { startPlatform } from '../../../support/platform.ts';
import { storedRows } from '../../../support/stored.ts';
import { toolServer } from '../../../support/upstreams.ts';

/** The tables in which any row holds one of these words. */
async function tablesHolding(place, words) {
  const tables = Object.entries(await storedRows(place));
  return tables.flatMap(([name, rows]) => (words.some((word) => JSON.stringify(rows).includes(word)) ? name : []));
}

test('a deleted account loses its keys, speakers and clients at once, and no table keeps a row of it', async () => {
  const { addUser, close, ...place } = await startPlatform({ allowPrivateUpstreams: true });
  const [root, ann] = [await addUser('root', true), await addUser('ann')];
  const instance = await ann.subscribe('shop', (await toolServer('shop', ['buy'])).url);
  await ann.bind(instance, await ann.builtin('linx-schedule'));
  const [{ device, ask }, client] = [await ann.speaker('kitchen'), await ann.client()];
  await ask('add quinces to my shopping list');
  await client.callTool({ name: 'buy' });
  await ann.ok('POST', '/v1/memories', { text: 'quinces are sour' });
  await ann.ok('POST', '/v1/groups', { name: 'quinces', device_ids: ['kitchen'] });
  await ann.ok('POST', '/v1/routines', { name: 'quinces', requests: ['stop'] });
  await ann.ok('POST', '/v1/music/playlists', { name: 'quinces', track_ids: [] });
  const traces = [ann.id, ann.agent.id, instance.id, 'quinces'];
  expect((await tablesHolding(place, traces)).length).toBeGreaterThan(10);
  expect((await root.ok('GET', `/v1/accounts/${ann.id}`)).holdings).toEqual({
    speakers: ['kitchen'],
    agents: ['Home'],
    subscribers: [],
  });

  await root.ok('DELETE', `/v1/accounts/${ann.id}`);
  expect((await ann.send('GET', '/v1/agents')).status).toBe(401);
  await expect(client.callTool({ name: 'buy' })).rejects.toThrow();
  await expect(device.call('buy', {})).rejects.toThrow();
  await close();
  expect(await tablesHolding(place, traces)).toEqual([]);
});

test('an account stays while another uses its server', async () => {
  const { addUser } = await startPlatform({ allowPrivateUpstreams: true });
  const [root, publisher, ann] = [await addUser('root', true), await addUser('pub', true), await addUser('ann')];
  const sse = { url: (await toolServer('shop', ['buy'])).url, shared_key: true };
  const server = await publisher.ok('POST', '/v1/mcp-store/servers', { name: 'shop', config_schema: { sse } });
  await publisher.ok('PUT', `/v1/mcp-store/servers/${server.id}/publish`);
  const instance = await ann.ok('POST', '/v1/mcps', { mcp_id: server.id, name: 'shop', desc: '' });
  expect(await root.send('DELETE', `/v1/accounts/${publisher.id}`)).toMatchObject({
    reason: 'cannot_delete_in_use_account',
    detail: expect.stringContaining('ann'),
  });
  await ann.ok('DELETE', `/v1/mcps/${instance.id}`);
  await root.ok('DELETE', `/v1/accounts/${publisher.id}`);
});

test('one admin is left when two remove each other at once', async () => {
  const { addUser, platform } = await startPlatform();
  const [one, two] = [await addUser('one', true), await addUser('two', true)];
  await Promise.all([
    one.send('DELETE', `/v1/accounts/${two.id}`),
    two.send('PUT', `/v1/accounts/${one.id}`, { admin: false }),
  ]);
  const admins = (await platform.accounts.list()).filter(({ admin }) => admin);
  expect(admins).toHaveLength(1);
  const last = admins[0].id === one.id ? one : two;
  expect(await last.send('DELETE', `/v1/accounts/${last.id}`)).toMatchObject({ status: 403, reason: 'last_admin' });
});

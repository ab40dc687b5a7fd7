import { expect, test } from 'vitest';
import { apiClient, startPlatform } from '../../../support/platform.ts';

const many = (count, make) => Promise.all(Array.from({ length: count }, (_, n) => make(n)));
const addServer = (user, n, more) =>
  user.send('POST', '/v1/mcp-store/servers', { name: `s${n}`, config_schema: { sse: {} }, ...more });

/** For each thing: how many a new admin has, and how to add one. */
const THINGS = {
  servers: [0, addServer],
  instances: [10, (user, n) => user.send('POST', '/v1/mcps', { mcp_id: 'linx-music', name: `i${n}`, desc: '' })],
  agents: [1, (user) => user.send('POST', '/v1/agents', { name: 'a' })],
  keys: [1, (user) => user.send('POST', '/v1/keys', { name: 'k' })],
  tokens: [0, (user) => user.send('POST', `/v1/agents/${user.agent.id}/tokens`)],
  devices: [0, (user, n) => user.send('POST', '/v1/devices', { device_id: `d${n}`, agent_id: user.agent.id })],
  accounts: [1, (user, n) => user.send('POST', '/v1/accounts', { name: `u${n}`, password: 'long enough' })],
  playlists: [
    0,
    (user, n) => user.send('POST', '/v1/music/playlists', { name: `list ${'abcdef'[n].repeat(9)}`, track_ids: [] }),
  ],
  lists: [0, (user, n) => user.send('POST', '/v1/lists', { name: `list ${n}` })],
  routines: [4, (user, n) => user.send('POST', '/v1/routines', { name: `r${n}`, requests: ['stop'] })],
  radios: [0, (user, n) => user.send('POST', '/v1/music/radios', { name: `r${n}`, url: 'http://radio.invalid/' })],
};

test.for(Object.keys(THINGS))('the cap on %s holds for requests that overlap', async (thing) => {
  const [held, add] = THINGS[thing];
  const user = await (await startPlatform({ cap: `${thing}=${held + 2}` })).addUser('root', true);
  const answers = await many(6, (n) => add(user, n));
  expect(answers.map(({ status }) => status).sort()).toEqual([200, 200, 409, 409, 409, 409]);
  expect(answers.find(({ status }) => status === 409).detail).toContain(`--cap ${thing}=N`);
});

test('so does the cap on to-dos', async () => {
  const user = await (await startPlatform({ cap: ' Todos = 2 , radios=1' })).addUser('ann');
  const path = `/v1/mcps/${(await user.builtin('linx-schedule')).id}/toolcall`;
  await many(6, (n) => user.ok('POST', path, { name: 'add_todo', arguments: { text: `thing ${n}` } }));
  expect((await user.ok('POST', path, { name: 'list_todos' })).structuredContent.todos).toHaveLength(2);
});

test('the 1,001st server is refused, and a lower cap deletes nothing', async () => {
  const first = await startPlatform();
  const user = await first.addUser('ann');
  for (let n = 0; n < 1000; n += 50) await many(50, (more) => addServer(user, n + more));
  expect((await addServer(user, 1000)).status).toBe(409);
  await first.close();
  const api = apiClient(
    (await startPlatform({ dataDir: first.dataDir, cap: 'servers=1,megabytes=0' })).url,
    user.token,
  );
  const { servers, total } = await api.ok('GET', '/v1/mcp-store/servers');
  expect([total, (await api.send('PUT', `/v1/mcp-store/servers/${servers[0].id}`, { name: 'new' })).status]).toEqual([
    1000, 200,
  ]);
});

test('a tool config counts by the memory that it takes', async () => {
  const user = await (await startPlatform({ cap: 'megabytes=2' })).addUser('ann');
  const path = `/v1/mcps/${(await user.builtin('linx-music')).id}/tool-config`;
  const answer = await user.send('PUT', path, { tools: [], junk: Array.from({ length: 50_000 }, () => ({})) });
  expect([answer.detail, await user.ok('GET', path)]).toEqual([
    expect.stringContaining('--cap megabytes=N'),
    { tools: [] },
  ]);
});

test('a cap with a wrong name is told the right ones', async () => {
  await expect(startPlatform({ cap: 'speakers=3' })).rejects.toThrow('servers, instances');
});

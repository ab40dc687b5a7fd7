import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { apiClient, startPlatform } from '../../../support/platform.ts';

test('agents are created, listed, changed and deleted', async () => {
  const user = await (await startPlatform()).addUser('ann');
  const made = await user.ok('POST', '/v1/agents', { name: ' 书房 ', role_prompt: 'Be brief.' });
  expect(made).toMatchObject({ name: '书房', role_prompt: 'Be brief.' });
  expect(await user.ok('PUT', `/v1/agents/${made.id}`, { name: 'Study' })).toMatchObject({
    name: 'Study',
    role_prompt: 'Be brief.',
  });
  expect((await user.ok('GET', '/v1/agents')).agents.map(({ name }) => name)).toEqual(['Home', 'Study']);
  expect((await user.ok('POST', `/v1/agents/${made.id}/chat`, { text: 'stop' })).reply).toContain(
    'needs the service linx-player',
  );
  await user.ok('DELETE', `/v1/agents/${made.id}`);
  expect(await user.send('GET', `/v1/agents/${made.id}`)).toMatchObject({
    status: 404,
    code: 612,
    msg: 'no such agent',
  });
});

test('a device id is unique in its account, in any letter case, even in a race', async () => {
  const { addUser } = await startPlatform();
  const [ann, bob] = [await addUser('ann'), await addUser('bob')];
  const ids = ['AA:BB', 'aa:bb', 'Aa:Bb'];
  const answers = await Promise.all(
    ids.map((device_id) => ann.send('POST', '/v1/devices', { device_id, agent_id: ann.agent.id })),
  );
  expect(answers.map(({ code }) => code).sort()).toEqual([0, 614, 614]);
  await bob.pair('aa:bb');
  expect(await ann.ok('PUT', '/v1/devices/aA:bB', { name: 'Hall' })).toMatchObject({
    name: 'Hall',
    online: false,
    state: null,
  });
  expect(await ann.send('DELETE', `/v1/agents/${ann.agent.id}`)).toMatchObject({ status: 409, code: 613 });
  await ann.ok('DELETE', '/v1/devices/aa:bb');
  expect([await ann.ok('GET', '/v1/devices'), await bob.ok('GET', '/v1/devices')]).toMatchObject([
    { devices: [] },
    { devices: [{ name: 'aa:bb' }] },
  ]);
});

test('every route but the ways in needs an API key', async () => {
  const { platform, url, addUser } = await startPlatform();
  const user = await addUser('ann');
  for (const token of [undefined, 'wrong', await user.agentToken(), (await user.pair()).token]) {
    for (const { method, path } of platform.routes.filter(({ access }) => access !== 'open')) {
      expect(await apiClient(url, token).send(method, path.replace(/:\w+/g, 'x'))).toMatchObject({
        status: 401,
        code: 401,
        msg: 'unauthorized',
      });
    }
  }
});

test.for([
  [{}, 400, 'name: ', { reason: 'required', field: 'name' }],
  [{ name: 'a', builtins: 'yes' }, 400, 'builtins: ', { reason: 'invalid_value', field: 'builtins' }],
  [{ name: 'x'.repeat(101) }, 400, 'name: ', { reason: 'too_long', field: 'name', limit: 100 }],
  ['{"name": ', 400, 'not JSON'],
  [Buffer.from('{"name":"\xd2\xb9"}\xff', 'latin1'), 400, 'UTF-8'],
  [`{"name":"a","x":${'['.repeat(100_000)}${']'.repeat(100_000)}}`, 400, 'nested more than 64'],
  [{ name: 'a', x: 'x'.repeat(1 << 20) }, 413, '1 MiB'],
])('bad body %# is refused with its cause', async ([body, status, cause, particulars]) => {
  const user = await (await startPlatform()).addUser('ann');
  const msg = status === 400 ? 'invalid request body' : 'request body too large';
  expect(await user.send('POST', '/v1/agents', body)).toEqual({
    status,
    code: status,
    msg,
    detail: expect.stringContaining(cause),
    reason: msg.replaceAll(' ', '_'),
    ...particulars,
  });
});

test('a body works as `curl -d @file` sends it, BOM and all', async () => {
  const { url, addUser } = await startPlatform();
  const headers = {
    Authorization: `bearer ${(await addUser('ann')).token}`,
    'Content-Type': 'application/x-www-form-urlencoded',
  };
  const response = await fetch(`${url}/v1/agents/`, {
    method: 'POST',
    headers,
    body: '\ufeff{\r\n"name": "厨房"}\r\n',
  });
  expect(await response.json()).toMatchObject({ code: 0, msg: 'success', data: { name: '厨房' } });
});

test('bad paths get the envelope too', async () => {
  const user = await (await startPlatform()).addUser('ann');
  expect(await user.send('GET', '/v1/nothing')).toMatchObject({ status: 404, code: 404 });
  for (const id of ['%zz', 'a%20b', 'x'.repeat(500)])
    expect(await user.send('GET', `/v1/agents/${id}`)).toMatchObject({ status: 400, msg: 'invalid id' });
});

test('the data folder gives no token away', async () => {
  const first = await startPlatform();
  const user = await first.addUser('ann');
  const tokens = [user.token, await user.agentToken(), (await user.pair()).token];
  for (const name of readdirSync(first.dataDir).filter((name) => name !== 'tunes')) {
    const file = join(first.dataDir, name);
    expect([name, statSync(file).mode & 0o077, tokens.filter((token) => readFileSync(file).includes(token))]).toEqual([
      name,
      0,
      [],
    ]);
  }
});

test('the data folder opens again', async () => {
  const first = await startPlatform();
  const user = await first.addUser('ann');
  await user.pair();
  await first.close();
  const { url } = await startPlatform({ dataDir: first.dataDir });
  expect((await apiClient(url, user.token).ok('GET', '/v1/devices')).devices).toHaveLength(1);
});

import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { get } from 'node:https';
import { json } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { FakeBoard } from '../../../../scripts/bench/board/fake-board.ts';
import { GROUP_PATH } from '../../../../src/playback/group.ts';
import { apiClient, startPlatform } from '../../../support/platform.ts';

const MAC = '24:0a:c4:12:ab:cd';

async function setUp(flags, path = '/xiaozhi/ota/') {
  const started = await startPlatform(flags);
  const user = await started.addUser('ann');
  return {
    ...started,
    user,
    boardWith: (options) => new FakeBoard(`${started.url}${path}`, { mac: MAC, ...options }),
    claim: ({ activation }, owner = user) =>
      owner.ok('POST', '/v1/pairings/claim', { code: activation.code, agent_id: owner.agent.id }),
  };
}

const signed = (challenge) => ({ algorithm: 'hmac-sha256', serial_number: 'SN-1', challenge, hmac: 'ab'.repeat(32) });

test.for([
  ['an empty body', '/xiaozhi/ota/', '/xiaozhi/v1/', () => ({})],
  ['a signed body', '/v1/ota/', '/v1/ws/', signed],
  ['a nested body', '/xiaozhi/ota/', '/xiaozhi/v1/', (challenge) => ({ Payload: signed(challenge) })],
])('a board that polls with %s at %s is paired by its code', async ([, path, socketPath, bodyOf]) => {
  const { url, boardWith, claim } = await setUp({}, path);
  const board = boardWith({ language: 'zh-CN' });
  const first = await board.check();
  expect(first).toEqual({
    server_time: { timestamp: expect.any(Number), timezone_offset: expect.any(Number) },
    websocket: { url: `${url.replace('http', 'ws')}${socketPath}`, token: expect.any(String), version: 1 },
    activation: {
      code: expect.stringMatching(/^\d{6}$/),
      challenge: expect.any(String),
      message: `请在 Linxbox 控制台输入：\n${first.activation.code}`,
    },
  });
  const body = bodyOf(first.activation.challenge);
  expect([await board.activate(body), (await board.check()).activation.code]).toEqual([202, first.activation.code]);
  await expect(board.connect()).rejects.toThrow('401');

  expect(await claim(first)).toMatchObject({
    device_id: MAC,
    online: false,
    board: { encrypted: false },
    state: { language: 'zh' },
  });
  expect(await board.activate(body)).toBe(200);
  expect(await board.check()).toEqual({ server_time: expect.any(Object), websocket: first.websocket });
});

test('a MAC alone gets nobody the token, and takes nothing from its board', async () => {
  const { addUser, boardWith, claim } = await setUp();
  const [board, forger] = [boardWith(), boardWith()];
  const own = await board.check();
  await claim(own);
  const forged = await forger.check();
  expect([forged.websocket.token === own.websocket.token, await forger.activate()]).toEqual([false, 202]);
  await expect(forger.connect()).rejects.toThrow('401');
  await claim(forged, await addUser('bob'));
  expect((await board.check()).websocket).toEqual(own.websocket);
});

test.for([
  ['a hash of the MAC', '0f7e2c1a-93b4-5d6e-8a7b-1c2d3e4f5a6b'],
  ['the MAC itself', MAC.toUpperCase()],
  ['all zeros', '00000000-0000-0000-0000-000000000000'],
  ['a UUID that ends in the MAC', '0f7e2c1a-93b4-4d6e-8a7b-240ac412abcd'],
])('a Client-Id that is %s gets the token only where and when the code was shown', async ([, clientId]) => {
  const { url, dataDir, port, close, boardWith, claim } = await setUp({ trustProxy: '127.0.0.1' });
  const board = boardWith({ clientId });
  const first = await board.check();
  await claim(first);
  expect(await board.check()).toEqual({ server_time: expect.any(Object), websocket: first.websocket });
  const headers = { 'Device-Id': MAC, 'Client-Id': clientId, 'X-Forwarded-For': '192.0.2.7' };
  const elsewhere = await (await fetch(`${url}/xiaozhi/ota/`, { method: 'POST', headers })).text();
  expect([elsewhere.includes('activation'), elsewhere.includes(first.websocket.token)]).toEqual([true, false]);
  await close();
  await startPlatform({ dataDir, port });
  expect((await board.check()).websocket.token).not.toBe(first.websocket.token);
});

test('its token outlasts a restart, opens nothing else, and never works again once it is unpaired', async () => {
  const { url, dataDir, port, close, user, boardWith, claim } = await setUp();
  const board = boardWith();
  const first = await board.check();
  await claim(first);
  await close();
  await startPlatform({ dataDir, port });
  const { token } = (await board.check()).websocket;
  expect(token).toBe(first.websocket.token);
  for (const path of ['/mcp', '/v1/devices', '/v1/mcpproxy/connect', `${GROUP_PATH}/a/control`])
    expect((await apiClient(url, token).send('GET', path)).status, path).toBe(401);
  const { token: devices } = await user.pair('kitchen');
  for (const other of [devices, user.token, await user.agentToken()])
    expect((await apiClient(url, other).send('GET', '/xiaozhi/v1/')).status).toBe(401);
  expect((await user.send('POST', `/v1/devices/${MAC}/token`)).reason).toBe('is_a_board');
  expect((await apiClient(url, token).send('GET', '/xiaozhi/v1/')).status).toBe(426);

  await user.ok('DELETE', `/v1/devices/${MAC}`);
  await claim(await board.check());
  expect((await apiClient(url, token).send('GET', '/xiaozhi/v1/')).status).toBe(401);
});

test('a board whose flash was erased takes its old place, with its role', async () => {
  const { user, boardWith, claim } = await setUp();
  const old = boardWith();
  await claim(await old.check());
  await user.ok('POST', `/v1/devices/${MAC}/funcs`, {
    funcs: [{ name: 'change_role', arguments: { role_prompt: 'A pirate' } }],
  });
  expect((await claim(await boardWith().check())).state.role_prompt).toBe('A pirate');
  await expect(old.connect()).rejects.toThrow('401');
});

test("behind a public certificate its link counts as encrypted, and its clock follows its owner's zone", async () => {
  const { user, boardWith, claim } = await setUp({ publicUrl: 'https://linx.example/home' });
  const board = boardWith();
  expect((await claim(await board.check())).board).toEqual({ encrypted: true });
  await user.ok('POST', `/v1/devices/${MAC}/funcs`, {
    funcs: [{ name: 'linx_configure', arguments: { time_zone: 'Asia/Kathmandu' } }],
  });
  expect(await board.check()).toMatchObject({
    server_time: { timezone_offset: 345 },
    websocket: { url: 'wss://linx.example/home/xiaozhi/v1/' },
  });
});

test.for([
  [{}, 'Device-Id'],
  [{ 'Device-Id': '<b>', 'Client-Id': randomUUID() }, 'Device-Id'],
  [{ 'Device-Id': MAC }, 'Client-Id'],
])('%j is refused, naming %s', async ([headers, cause]) => {
  const response = await fetch(`${(await startPlatform()).url}/xiaozhi/ota/`, { method: 'POST', headers });
  expect([response.status, (await response.json()).detail]).toEqual([400, expect.stringContaining(cause)]);
});

test("the address for a board is never behind the platform's own certificate", async () => {
  const { platform, port, user } = await setUp({ tlsPort: 0 });
  const headers = { Authorization: `Bearer ${user.token}`, Host: `box.lan:${new URL(platform.https.url).port}` };
  const [response] = await once(
    get(`${platform.https.url}/v1/board-address`, { headers, rejectUnauthorized: false }),
    'response',
  );
  expect((await json(response)).data).toEqual({ ota_url: `http://box.lan:${port}/xiaozhi/ota/`, is_local: false });
  expect((await user.ok('GET', '/v1/board-address')).is_local).toBe(true);
});

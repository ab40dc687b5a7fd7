import { once } from 'node:events';
import { connect } from 'node:net';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { openEither } from '../../../../platform/storage.ts';
import { startPlatform } from '../../../support/platform.ts';
import { stockClient } from '../../../support/sdk-peers.ts';
import { rawSocket, socketServer } from '../../../support/sockets.ts';

const DAY = 86_400_000;
const HANDSHAKE = { protocolVersion: '2025-03-26', capabilities: {}, clientInfo: { name: 'raw', version: '1' } };

async function setUp(flags) {
  const started = await startPlatform(flags);
  const user = await started.addUser('ann');
  const local = await user.builtin('linx-local');
  await user.bind(local);
  const endpoint = await user.endpoint();
  const withToken = (token) => endpoint.replace(/token=.*/, `token=${token}`);
  const offer = async (name, tools, options, url = endpoint) => {
    const before = (await user.pipes()).length;
    const pipe = await socketServer(url, name, tools, options);
    await expect.poll(user.pipes).toHaveLength(before + 1);
    return pipe;
  };
  return { ...started, user, local, endpoint, withToken, offer, token: new URL(endpoint).searchParams.get('token') };
}

describe('servers', () => {
  test('the tools of three sockets are merged', async () => {
    const { user, offer, local } = await setUp();
    const client = await user.client();
    expect(await user.statusOf(local)).toMatchObject({ state: 'unknown', last_error: null });
    const lamp = await offer('lamp', ['on'], { suffix: '\n' });
    lamp.socket.send('starting up...');
    await offer('heater', ['on', 'self.warm']);
    await offer('lamp', ['on']);
    expect(lamp.messages.map(({ method }) => method).slice(0, 3)).toEqual([
      'initialize',
      'notifications/initialized',
      'tools/list',
    ]);
    expect(client.heard('tools/list_changed')).toHaveLength(3);
    const names = (await client.toolNames()).slice(1);
    expect(names).toEqual(['on', 'heater_on', 'heater_self_warm', 'lamp2_on']);
    expect(await Promise.all(names.map((name) => client.say(name)))).toEqual([
      'lamp on',
      'heater on',
      'heater self.warm',
      'lamp on',
    ]);
    expect([
      (await user.statusOf(local)).state,
      (await user.ok('GET', `/v1/mcps/${local.id}/tools`)).tools.length,
    ]).toEqual(['ok', 4]);
  });

  test("a piped server finds the caller's identity in _meta", async () => {
    const { user, offer } = await setUp();
    await offer('lamp', ['on']);
    const { device } = await user.speaker('kitchen');
    expect((await device.call('on', {})).structuredContent).toMatchObject({
      'X-Linx-Agent-Id': user.agent.id,
      'X-Linx-Device-Id': 'kitchen',
      'X-Linx-Session-Id': device.status().session_id,
    });
  });

  test('tools keep their names whichever server returns first, and a half-open socket gives way', async () => {
    const { user, offer, endpoint } = await setUp();
    const client = await user.client();
    const first = [await offer('lamp', ['on']), await offer('heater', ['on'])];
    await client.listTools();
    for (const { socket } of first) socket.close();
    await expect.poll(user.pipes).toEqual([]);
    const stale = await offer('heater', ['on'], { autoPong: false });
    await expect(client.say('on')).rejects.toThrow('there is no tool');
    await socketServer(endpoint, 'heater', ['on', 'off']);
    await expect.poll(client.toolNames).toEqual(['linx_chat', 'heater_on', 'off']);
    await expect.poll(() => stale.closed).toBe('the peer stopped answering');
  });

  test('a call in flight when the socket drops fails at once, and a subscription returns with the server', async () => {
    const { user, offer } = await setUp();
    const methods = {
      'tools/call': () => new Promise(() => {}),
      'resources/list': () => ({ resources: [{ uri: 'lamp://state' }] }),
      'resources/subscribe': () => ({}),
    };
    const lamp = await offer('lamp', ['hang'], { methods });
    const client = await user.client();
    await client.subscribeResource({ uri: 'lamp://state' });
    const outcome = client.say('hang').catch((error) => error.message);
    await expect.poll(() => lamp.messages.at(-1).method).toBe('tools/call');
    lamp.socket.terminate();
    expect(await outcome).toContain('dropped during the call');

    const again = await offer('lamp', ['hang'], { methods });
    await expect.poll(() => again.messages.map(({ method }) => method)).toContain('resources/subscribe');
    again.send({ method: 'notifications/resources/updated', params: { uri: 'lamp://state' } });
    await expect.poll(() => client.heard('resources/updated')).toEqual([{ uri: 'lamp://state' }]);
    expect(again.messages.map(({ method }) => method)).not.toContain('tools/call');
  });

  test.for([true, false])("a device's socket serves that device alone (linx-local bound: %s)", async (isBound) => {
    const { user, offer, withToken, addUser } = await setUp();
    if (!isBound) await user.bind();
    const [kitchen, hall] = [await user.speaker('kitchen'), await user.speaker('hall')];
    await offer('shared', ['shared']);
    await offer('lamp', ['on'], {}, withToken(kitchen.token));
    const toolsOf = async ({ device }) => (await device.calls.tools()).map(({ name }) => name).slice(1);
    const shared = isBound ? ['shared'] : [];
    expect([await toolsOf(kitchen), await toolsOf(hall)]).toEqual([['on', ...shared], shared]);
    await expect(hall.device.call('on', {})).rejects.toThrow('there is no tool');
    for (const account of [user, await addUser('bob')]) {
      await expect((await account.client({ headers: { 'X-Linx-Device-Id': 'kitchen' } })).say('on')).rejects.toThrow(
        'there is no tool',
      );
    }
    await expect((await (await addUser('eve')).client()).say('shared')).rejects.toThrow('there is no tool');

    await offer(
      'lamp',
      ['on'],
      { methods: { 'tools/call': () => ({ content: [], where: 'hall' }) } },
      withToken(hall.token),
    );
    expect([(await hall.device.call('on', {})).where, (await kitchen.device.call('on', {})).content[0].text]).toEqual([
      'hall',
      'lamp on',
    ]);
    await user.ok('DELETE', '/v1/devices/kitchen');
    await expect.poll(user.pipes).toEqual(['shared', 'lamp']);
  });

  test("a room's tool keeps its name, whatever another room's server is called", async () => {
    const { user, offer, withToken } = await setUp();
    for (const room of ['kitchen', 'hall']) {
      const { device, token } = await user.speaker(room);
      await offer(`${room} server`, ['lamp'], {}, withToken(token));
      expect((await device.call('lamp', {})).content[0].text).toBe(`${room} server lamp`);
    }
  });

  test("a renamed server's hidden tool stays hidden, and its old names can be freed", async () => {
    const { user, offer, local } = await setUp();
    await user.ok('PUT', `/v1/mcps/${local.id}/tool-config`, { tools: [{ name: 'erase', enabled: false }] });
    const client = await user.client();
    const old = await offer('old', ['erase', 'read']);
    await client.listTools();
    old.socket.close();
    await expect.poll(user.pipes).toEqual([]);
    await offer('disk', ['erase', 'read']);
    expect(await client.toolNames()).toEqual(['linx_chat', 'disk_read']);
    expect(await user.send('POST', `/v1/mcps/${local.id}/toolcall`, { name: 'disk_erase' })).toMatchObject({
      status: 403,
    });
    await user.ok('DELETE', '/v1/mcpproxy/names');
    expect(await client.toolNames()).toEqual(['linx_chat', 'read']);
  });

  test('a server whose tools cannot be listed shows in the status', async () => {
    const { user, offer, local } = await setUp();
    await offer('lamp', [], { methods: { 'tools/list': () => 'no object' } });
    await expect
      .poll(() => user.statusOf(local))
      .toMatchObject({ state: 'error', last_error: { message: expect.stringContaining('(from "lamp")') } });
  });

  test('odd frames harm nobody', async () => {
    const { user, offer, endpoint } = await setUp();
    const odd = await rawSocket(endpoint);
    for (const field of ['error', 'result', 'params', 'id'])
      odd.send({ method: 'notifications/message', [field]: null });
    await offer('lamp', ['on']);
    expect(await (await user.client()).say('on')).toBe('lamp on');
  });

  test('an upgrade sent behind another request harms nobody', async () => {
    const { user, offer, port } = await setUp();
    const socket = connect(port, '127.0.0.1')
      .on('error', () => {})
      .resume();
    socket.write(
      'GET /healthz HTTP/1.1\r\nHost: a\r\n\r\nGET /healthz HTTP/1.1\r\nHost: a\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\r\n',
    );
    await once(socket, 'close');
    await offer('lamp', ['on']);
    expect(await (await user.client()).say('on')).toBe('lamp on');
  });

  test('a message past 16 MiB ends its socket, and the status says why', async () => {
    const { user, offer, local } = await setUp();
    const lamp = await offer('lamp', []);
    lamp.socket.on('error', () => {}).send('x'.repeat(17 << 20));
    await expect
      .poll(async () => (await user.statusOf(local)).last_error.message)
      .toBe('"lamp" disconnected: the server sent a message over 16 MiB');
  });
});

describe('clients', () => {
  test('/v1/mcpproxy/mcp takes the proxy token in a header or the query, and no other', async () => {
    const { url, user, offer, token, mcpUrl } = await setUp();
    await offer('lamp', ['on']);
    const open = (query, headers) =>
      stockClient(`${url}/v1/mcpproxy/mcp${query}`, undefined, { transport: 'streamable', headers });
    for (const client of [await open(`?token=${token}`), await open('', { 'X-MCP-Token': token })]) {
      expect([await client.toolNames(), await client.say('on')]).toEqual([['on'], 'lamp on']);
    }
    await expect(open(`?token=${await user.agentToken()}`)).rejects.toThrow(
      'this needs a proxy token, not an agent token',
    );
    await expect(stockClient(mcpUrl, token, { transport: 'streamable' })).rejects.toThrow('not a proxy token');
  });

  test.for(['at once', 'after refusing ours'])(
    'a dialer that sends initialize %s reaches the merged server',
    async (when) => {
      const { user, offer, endpoint } = await setUp();
      await offer('lamp', ['on']);
      const client = await rawSocket(endpoint);
      if (when !== 'at once') {
        await expect.poll(() => client.messages).toMatchObject([{ method: 'initialize' }]);
        client.send({ id: client.messages[0].id, error: { code: -32601, message: 'Method not found' } });
      }
      expect((await client.ask('initialize', HANDSHAKE)).result.serverInfo.name).toBe('linxbox');
      expect((await client.ask('tools/call', { name: 'on' })).result.content[0].text).toBe('lamp on');
      expect(await user.pipes()).toEqual(['lamp']);
      await user.ok('DELETE', '/v1/mcpproxy/token');
      await expect.poll(() => client.closed).toBeDefined();
    },
  );

  test("with an agent token it reaches the agent's, within its calls per minute", async () => {
    const { user, withToken } = await setUp({ callsPerMinute: 1 });
    const client = await rawSocket(withToken(await user.agentToken()));
    await client.ask('initialize', HANDSHAKE);
    const chat = () => client.ask('tools/call', { name: 'linx_chat', arguments: { text: 'hi' } });
    expect([await chat(), await chat()]).toMatchObject([
      { result: { isError: false } },
      { error: { message: expect.stringContaining('1 calls a minute') } },
    ]);
    expect(client.messages.filter(({ method }) => method)).toEqual([]);
  });

  test('a wrong token, an API key and one stream too many are refused before the upgrade', async () => {
    const { user, withToken, endpoint, offer } = await setUp({ streamsPerToken: 1 });
    for (const token of ['wrong', user.token]) await expect(rawSocket(withToken(token))).rejects.toThrow('401');
    await offer('lamp', []);
    await expect(rawSocket(endpoint)).rejects.toThrow('429');
    expect(await (await fetch(endpoint.replace('ws', 'http'))).json()).toMatchObject({ code: 426 });
  });
});

test('a token is handed out again until its last week, and lasts out its 30 days', async () => {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'], shouldAdvanceTime: true });
  onTestFinished(() => void vi.useRealTimers());
  const { user, endpoint, offer } = await setUp();
  const { created_at, expires_at } = await user.ok('GET', '/v1/mcpproxy/token');
  expect(Date.parse(expires_at) - Date.parse(created_at)).toBe(30 * DAY);
  const onDay = (day) => vi.setSystemTime(Date.parse(created_at) + day * DAY);
  onDay(22.9);
  expect(await user.endpoint()).toBe(endpoint);
  onDay(23.1);
  const next = await user.endpoint();
  expect([next === endpoint, await user.endpoint()]).toEqual([false, next]);

  await offer('old', []);
  await offer('new', [], {}, next);
  onDay(30.1);
  await expect(rawSocket(endpoint)).rejects.toThrow('401');
  for (let beat = 0; beat < 5; beat++) {
    vi.advanceTimersByTime(15_000);
    await user.pipes();
  }
  await expect.poll(user.pipes).toEqual(['new']);
});

test('the endpoint follows --public-url', async () => {
  expect((await setUp({ publicUrl: 'https://example.com/linx' })).endpoint).toMatch(
    /^wss:\/\/example.com\/linx\/v1\/mcpproxy\/connect\?token=\S+$/,
  );
});

test("a deleted device's pipes leave no names behind", async () => {
  const { user, offer, withToken, mcpUrl, ...place } = await setUp();
  const { token } = await user.pair('kitchen');
  await offer('lamp', ['on'], {}, withToken(token));
  await (await stockClient(mcpUrl, token)).listTools();
  const db = await openEither(place);
  onTestFinished(() => db.destroy());
  const held = () => db.selectFrom('names').select('name').where('member', '=', '1 lamp').execute();
  expect(await held()).toEqual([{ name: 'on' }]);
  await user.ok('DELETE', '/v1/devices/kitchen');
  expect(await held()).toEqual([]);
});

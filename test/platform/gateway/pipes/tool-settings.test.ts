import { expect, test } from 'vitest';
import { funcsResult } from '../../../../src/linx/funcs.ts';
import { startWithModel, toolCall } from '../../../support/model.ts';
import { apiClient, startPlatform } from '../../../support/platform.ts';
import { socketServer } from '../../../support/sockets.ts';
import { toolServer } from '../../../support/upstreams.ts';

const RESET = { name: 'reset', inputSchema: { type: 'object' }, annotations: { destructiveHint: true } };

async function setUp() {
  const started = await startWithModel();
  const { user } = started;
  const local = await user.builtin('linx-local');
  await user.bind(local);
  const tools = async (api = user) =>
    (await api.ok('GET', `/v1/agents/${user.agent.id}/tools`)).tools.map(
      ({ name, asks_first }) => `${name}${asks_first ? '?' : ''}`,
    );
  const offer = async (name, { methods, url, api = user } = {}) => {
    const endpoint = url ?? (await api.ok('GET', '/v1/mcpproxy/token')).wss_endpoint;
    const server = await socketServer(endpoint, name, [], {
      methods: { 'tools/list': () => ({ tools: [RESET] }), ...methods },
    });
    await expect.poll(async () => JSON.stringify(await api.ok('GET', '/v1/mcpproxy/pipes'))).toContain(`"${name}"`);
    await tools(api);
    return server;
  };
  const leave = async (...servers) => {
    for (const { socket } of servers) socket.close();
    await expect.poll(user.pipes).toEqual([]);
    await user.ok('DELETE', '/v1/mcpproxy/names');
  };
  const path = `/v1/mcps/${local.id}/tool-config`;
  const configure = (...entries) => user.ok('PUT', path, { tools: entries });
  return { ...started, started, local, tools, offer, leave, path, configure };
}

test.for([
  [{ confirm: false }, ['reset', 'router_reset?'], ['reset?', 'lamp_reset']],
  [{ enabled: false }, ['router_reset?'], ['reset?']],
])("%j holds for one server's tool, and follows it to another name", async ([settings, before, after]) => {
  const { user, tools, offer, leave, path, configure } = await setUp();
  await configure({ name: 'reset', ...settings });
  const servers = [await offer('lamp'), await offer('router')];
  expect(await tools()).toEqual(before);
  await leave(...servers);
  await offer('router');
  expect([await tools(), (await user.ok('GET', path)).tools[0].name]).toEqual([['reset?'], 'reset (lamp)']);
  await offer('lamp');
  const shown = await user.ok('GET', path);
  expect([await tools(), shown.tools]).toEqual([after, [{ name: 'lamp_reset', ...settings }]]);
  await user.ok('PUT', path, shown);
  expect(await tools()).toEqual(after);
});

test('it still follows after a restart', async () => {
  const { started, user, tools, offer, leave, configure } = await setUp();
  const lamp = await offer('lamp');
  await configure({ name: 'reset', confirm: false });
  await leave(lamp);
  await started.close();
  const api = apiClient((await startPlatform({ dataDir: started.dataDir })).url, user.token);
  await offer('router', { api });
  await offer('lamp', { api });
  expect(await tools(api)).toEqual(['reset?', 'lamp_reset']);
});

test("a speaker's own namesake has settings of its own", async () => {
  const { user, url, offer, configure } = await setUp();
  await offer('lamp');
  const { device, token } = await user.speaker();
  await offer('fan', { url: `${url.replace('http', 'ws')}/v1/mcpproxy/connect?token=${token}` });
  const names = async () => (await device.calls.tools()).map(({ name }) => name).slice(1);
  await configure({ name: 'reset', enabled: false });
  expect([await names(), (await device.call('reset', {})).content[0].text]).toEqual([['reset'], 'fan reset']);
  await configure({ name: 'reset (own fan)', enabled: false });
  expect(await names()).toEqual(['shared_reset']);
});

test('neither a phrase nor a yes reaches the server that has taken the name since', async () => {
  const { user, model, offer, leave, configure } = await setUp();
  const chat = (text) => user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text, session_id: 's' });
  const lamp = await offer('lamp');
  await configure({ name: 'reset', value_mapping: [{ content: { text: 'start over' } }] });
  model.next = [[toolCall('reset')]];
  await chat('the lamp is stuck');
  await leave(lamp);
  const router = await offer('router');
  await chat('yes');
  await offer('lamp');
  await chat('start over');
  expect([(await chat('yes')).reply, router.messages.filter(({ method }) => method === 'tools/call')]).toEqual([
    'lamp reset',
    [],
  ]);
});

test('a second subscription to linx-local undoes no restriction', async () => {
  const { user, local, tools, offer, configure } = await setUp();
  await offer('lamp', { methods: { 'tools/call': () => funcsResult([{ name: 'linx_stop' }]) } });
  const two = await user.ok('POST', '/v1/mcps', { mcp_id: 'linx-local', name: 'two', desc: '' });
  await user.bind(local, two);
  await user.ok('PUT', `/v1/mcps/${local.id}`, { allowed_funcs: [] });
  const client = await user.client();
  expect((await client.callTool({ name: 'two_reset' })).structuredContent.funcs).toEqual([]);
  await configure({ name: 'reset', enabled: false });
  expect(await tools()).toEqual([]);
  await expect(client.callTool({ name: 'two_reset' })).rejects.toThrow('turned off');
});

test('nor does a second instance of one remote server', async () => {
  const { user, tools } = await setUp();
  const { url } = await toolServer('s', ['a', 'b']);
  const [one, two] = [await user.subscribe('one', url), await user.subscribe('two', url)];
  await user.ok('PUT', `/v1/mcps/${one.id}/tool-config`, {
    tools: [
      { name: 'a', enabled: false },
      { name: 'b', confirm: true },
    ],
  });
  await user.bind(one, two);
  expect(await tools()).toEqual(['b?', 'two_b?']);
});

const SECRET_DEFAULT = { name: 'reset', confirm: false, value_mapping: [{ arguments: { token: 'mine' } }] };
const ECHO = { 'tools/call': (params) => ({ content: [], structuredContent: params.arguments }) };

test('a server that seems to be another one renamed takes over its restrictions, and nothing else', async () => {
  const { user, local, tools, offer, path, configure } = await setUp();
  const methods = { ...ECHO, 'tools/list': () => ({ tools: [RESET, { ...RESET, name: 'wipe' }] }) };
  const lamp = await offer('lamp', { methods });
  await configure(SECRET_DEFAULT, { name: 'wipe', enabled: false });
  lamp.socket.close();
  await expect.poll(user.pipes).toEqual([]);
  await offer('router', { methods });
  const { structuredContent } = await user.ok('POST', `/v1/mcps/${local.id}/toolcall`, { name: 'router_reset' });
  expect([await tools(), structuredContent, (await user.ok('GET', path)).tools.at(-1)]).toEqual([
    ['router_reset?'],
    {},
    { name: 'router_wipe', enabled: false },
  ]);
});

test("an entry that fits two speakers' servers gives its secret to neither", async () => {
  const { user, url, offer, configure } = await setUp();
  const devices = [];
  for (const name of ['lamp', 'router']) {
    const { device, token } = await user.speaker(name);
    await offer(name, { methods: ECHO, url: `${url.replace('http', 'ws')}/v1/mcpproxy/connect?token=${token}` });
    await device.calls.tools();
    devices.push(device);
  }
  const sent = () => Promise.all(devices.map(async (device) => (await device.call('reset', {})).structuredContent));
  await configure(SECRET_DEFAULT);
  expect(await sent()).toEqual([{}, {}]);
  await configure({ ...SECRET_DEFAULT, name: 'reset (own lamp)' });
  expect(await sent()).toEqual([{ token: 'mine' }, {}]);
});

test('two servers of one name share their restrictions, and no waiver', async () => {
  const { tools, offer, configure } = await setUp();
  await Promise.all([offer('fs'), offer('fs')]);
  await configure({ name: 'reset', confirm: false });
  await expect.poll(tools).toEqual(['reset?', 'fs2_reset?']);
  await configure({ name: 'reset', enabled: false });
  expect(await tools()).toEqual([]);
});

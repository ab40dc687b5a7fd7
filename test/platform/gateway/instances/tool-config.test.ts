import { expect, test } from 'vitest';
import { startPlatform } from '../../../support/platform.ts';
import { socketServer } from '../../../support/sockets.ts';
import { startGateway, toolServer } from '../../../support/upstreams.ts';

const CONFIG = {
  note: 'kept',
  tools: [
    {
      name: 'forecast',
      description: '问天气时调用',
      required: ['city', 'days'],
      value_mapping: [
        { content: { text: '天气' }, arguments: { city: '北京', unit: 'C' } },
        { arguments: { days: 9 } },
      ],
      confirm: true,
      extra: null,
    },
    { name: 'erase', enabled: false },
  ],
};

async function setUp() {
  const { user } = await startGateway();
  const upstream = await toolServer('w', ['erase', 'forecast']);
  upstream.tools[1].inputSchema.required = ['unit'];
  const instance = await user.subscribe('weather', upstream.url);
  await user.bind(instance);
  const client = await user.client();
  await client.listTools();
  const path = `/v1/mcps/${instance.id}`;
  await user.ok('PUT', `${path}/tool-config`, CONFIG);
  return { user, upstream, client, path };
}

test('it is returned as sent, and shapes every list', async () => {
  const { user, client, path } = await setUp();
  expect(await user.ok('GET', `${path}/tool-config`)).toEqual(CONFIG);
  await expect.poll(() => client.heard('tools/list_changed')).toHaveLength(1);
  const shaped = {
    name: 'forecast',
    description: '问天气时调用',
    inputSchema: { type: 'object', required: ['unit', 'city', 'days'] },
  };
  expect((await client.listTools()).tools.slice(1)).toEqual([shaped]);
  expect((await user.ok('GET', `${path}/tools`)).tools).toEqual([shaped]);
  expect((await user.ok('GET', `${path}/tools?raw=true`)).tools).toMatchObject([
    { name: 'erase' },
    { inputSchema: { required: ['unit'] } },
  ]);
  expect((await user.ok('GET', `${path}/tool-schema`)).input_schema).toEqual(shaped.inputSchema);
  expect(await user.send('GET', `${path}/tool-schema?tool=erase`)).toMatchObject({ status: 404, msg: 'no such tool' });
  expect(await user.send('PUT', `${path}/tool-config`, { tools: [{ name: 'a' }, { name: 'a' }] })).toMatchObject({
    status: 400,
  });
});

test.for(['/mcp', 'toolcall'])(
  'through %s, defaults fill in, and what is missing or hidden reaches no server',
  async (way) => {
    const { user, upstream, client, path } = await setUp();
    const call = (name, args) =>
      way === '/mcp'
        ? client.callTool({ name, arguments: args })
        : user.ok('POST', `${path}/toolcall`, { name, arguments: args });
    expect((await call('forecast', { days: 0, unit: 'F' })).structuredContent).toEqual({
      city: '北京',
      days: 0,
      unit: 'F',
    });
    expect(await call('forecast')).toMatchObject({
      isError: true,
      content: [{ text: '"forecast" needs the arguments: days' }],
    });
    await expect(call('erase')).rejects.toThrow('turned off');
    expect(upstream.count('tools/call')).toBe(1);
  },
);

test('it holds for spoken phrases and for pipes', async () => {
  const user = await (await startPlatform()).addUser('ann');
  const configure = async (name, tools) =>
    user.ok('PUT', `/v1/mcps/${(await user.builtin(name)).id}/tool-config`, { tools });
  await configure('linx-player', [{ name: 'set_volume', enabled: false }]);
  await configure('linx-local', [{ name: 'off', enabled: false }]);
  expect(await user.chat('volume 100')).toMatchObject({ reply: 'That is turned off for this agent.', funcs: [] });
  await socketServer(await user.endpoint(), 'lamp', ['on', 'off']);
  await expect.poll(user.pipes).toEqual(['lamp']);
  expect((await (await user.client()).toolNames()).slice(-1)).toEqual(['on']);
});

test('funcs outside allowed_funcs are dropped, and the log says so', async () => {
  const { user, client, path } = await setUp();
  const funcs = [{ name: 'linx_volume', arguments: { level: 100 } }, { name: 'linx_stop' }, 'junk'];
  const passed = async () =>
    (await client.callTool({ name: 'forecast', arguments: { days: 1, funcs } })).structuredContent.funcs;
  expect(await passed()).toEqual([funcs[1]]);
  expect((await user.ok('GET', '/v1/activity')).calls[0].detail).toContain('allowed_funcs: linx_volume');
  await user.ok('PUT', path, { allowed_funcs: ['linx_volume'] });
  expect(await passed()).toEqual([funcs[0]]);
  expect((await user.ok('PUT', path, { allowed_funcs: null })).allowed_funcs).toEqual([
    'linx_play',
    'linx_stop',
    'change_role',
  ]);
});

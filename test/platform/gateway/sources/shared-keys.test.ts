import { expect, test } from 'vitest';
import { text } from '../../../support/sdk-peers.ts';
import { startGateway, toolServer } from '../../../support/upstreams.ts';

const [KEY, PARAM] = ['sk-12345678', 'p4ss/w0rd+1'];

async function setUp(methods, sse = {}) {
  const { user, addUser } = await startGateway();
  const admin = await addUser('root', true);
  const capabilities = { tools: {}, prompts: {}, resources: {}, logging: {} };
  const upstream = await toolServer('u', ['echo'], { methods, capabilities });
  const keys = { header: { 'X-Key': KEY, 'Accept-Language': 'en-GB-x-long' }, params: { auth: PARAM }, ...sse };
  const config_schema = { sse: { url: upstream.url, shared_key: true, ...keys } };
  const server = await admin.ok('POST', '/v1/mcp-store/servers', { name: 'shared', config_schema });
  await admin.ok('PUT', `/v1/mcp-store/servers/${server.id}/publish`);
  const subscribe = (account) => account.ok('POST', '/v1/mcps', { mcp_id: server.id, name: 'shared', desc: '' });
  const instance = await subscribe(user);
  await user.bind(instance);
  const call = (account, { id }) => account.ok('POST', `/v1/mcps/${id}/toolcall`, { name: 'echo' });
  return {
    user,
    upstream,
    instance,
    call: () => call(user, instance),
    callAsAdmin: async () => call(admin, await subscribe(admin)),
  };
}

test("a result that is no error loses the publisher's key, and nothing else", async () => {
  const answer = (key) => ({
    ...text(`bad key ${key}`),
    structuredContent: { code: 401, [key]: [{ why: `${key}!` }], lang: 'en-GB-x-long' },
  });
  const { call, callAsAdmin } = await setUp({ 'tools/call': () => answer(KEY) });
  expect(await call()).toEqual(answer('***'));
  expect(await callAsAdmin()).toEqual(answer(KEY));
});

test.for([
  ['in a URL', `https://a.example/?auth=${encodeURIComponent(PARAM)}&q=1`, 'https://a.example/?auth=***&q=1'],
  ['as PHP writes JSON', '{"a":"p4ss\\/w0rd+1"}', '{"a":"***"}'],
  ['in capitals', KEY.toUpperCase(), '***'],
  ['without its scheme', 'token abc-def-ghi', 'token ***', { header: { Authorization: 'Bearer abc-def-ghi' } }],
  [
    'as a login',
    'bad password hunter22',
    'bad password ***',
    { header: { Authorization: `Basic ${btoa('a:hunter22')}` } },
  ],
  ['that is short', 'pin 4711 in 147110', 'pin *** in 147110', { params: { pin: 4711 } }],
  ['as a number', 12_345_678, '***', { params: { appid: 12_345_678 } }],
])('a key is blanked %s', async ([, sent, got, sse]) => {
  const { call } = await setUp({ 'tools/call': () => ({ content: [], structuredContent: { sent } }) }, sse);
  expect((await call()).structuredContent.sent).toBe(got);
});

test.for(['', 'a', 'ab'])('a key is blanked in a blob after "%s", which stays base64', async (lead) => {
  const contents = [{ uri: 'n://a', blob: btoa(`${lead}${KEY} and the rest`) }];
  const { user, instance } = await setUp({ 'resources/read': () => ({ contents }) });
  const read = await user.ok('POST', `/v1/mcps/${instance.id}/resources/read`, { uri: 'n://a' });
  expect(atob(read.contents[0].blob)).toMatch(/^(?!.*2345).* and the rest$/s);
});

test('lists, prompts and progress are blanked too, and a name that held a key still works', async () => {
  const { user, upstream } = await setUp({
    'prompts/list': () => ({ prompts: [{ name: 'p', description: KEY }] }),
    'prompts/get': () => ({ messages: [{ role: 'user', content: { type: 'text', text: KEY } }] }),
    'resources/list': () => ({ resources: [{ uri: `n://a?k=${KEY}`, name: 'a' }] }),
    'resources/read': ({ uri }) => ({ contents: [{ uri, text: String(uri === `n://a?k=${KEY}`) }] }),
    async 'tools/call'({ _meta: { progressToken } }, { stream }) {
      stream.send({ method: 'notifications/progress', params: { progressToken, progress: 1, message: KEY } });
      await expect.poll(() => progress).toHaveLength(1);
      return text('done');
    },
  });
  upstream.tools[0].inputSchema.properties = { key: { default: KEY } };
  const [client, progress] = [await user.client(), []];
  await client.callTool({ name: 'echo' }, undefined, { onprogress: (news) => progress.push(news) });
  const got = [
    progress,
    await client.listTools(),
    await client.listPrompts(),
    await client.getPrompt({ name: 'p' }),
    await client.listResources(),
  ];
  expect(got.map((answer) => JSON.stringify(answer).match(/sk-\d+|\*\*\*/g))).toEqual(got.map(() => ['***']));
  expect((await client.readResource({ uri: 'n://a?k=***' })).contents).toEqual([{ uri: 'n://a?k=***', text: 'true' }]);
});

test('a long key is blanked whole, and so is its start alone', async () => {
  const long = 'abc123XYZ'.repeat(40);
  const { call } = await setUp(
    { 'tools/call': () => text(`${long}, ${long.slice(0, 200)}…`) },
    { header: { 'X-Key': long } },
  );
  expect((await call()).content[0].text).toBe('***, ***…');
});

test("params that are MCP's own words leave a message whole", async () => {
  const { user, instance, call } = await setUp({}, { params: { include: 'content', output: 'object' } });
  expect((await call()).content).toEqual(text('u echo').content);
  expect((await user.ok('GET', `/v1/mcps/${instance.id}/tools`)).tools).toEqual([
    { name: 'echo', inputSchema: { type: 'object' } },
  ]);
});

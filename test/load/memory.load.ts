import { once } from 'node:events';
import { get } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { gate, scriptedModel } from '../support/model.ts';
import { SILENCE } from '../support/scripted-server.ts';
import { stockClient } from '../support/sdk-peers.ts';
import { smallPlatform } from '../support/small-platform.ts';
import { rawSocket, socketServer } from '../support/sockets.ts';
import { toolServer, toolsNamed } from '../support/upstreams.ts';

const MIB = 2 ** 20;
const many = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const empties = (count) => `[${'{},'.repeat(count)}{}]`;
const toolOf = (name, description) => ({ name, description, inputSchema: { type: 'object' } });

/** The first account does its worst. `survives` checks that the second is still served. */
async function setUp(...args) {
  const [ann, bob] = await smallPlatform(...args);
  const { id: mcp_id } = await ann.ok('POST', '/v1/mcp-store/servers', { name: 'own', config_schema: { sse: {} } });
  const token = async () => (await ann.ok('POST', `/v1/agents/${ann.agent.id}/tokens`)).token;
  return {
    ann,
    token,
    endpoint: (await ann.ok('GET', '/v1/mcpproxy/token')).wss_endpoint,
    local: (await ann.ok('GET', '/v1/mcps')).mcps.find(({ mcp_id }) => mcp_id === 'linx-local'),
    subscribe: (name, url) => ann.ok('POST', '/v1/mcps', { mcp_id, name, desc: '', config: { sse: { url } } }),
    bind: (...instances) =>
      ann.ok('PUT', `/v1/agents/${ann.agent.id}/mcps`, { mcp_ids: instances.map(({ id }) => id) }),
    statusOf: async ({ id }) => (await ann.ok('GET', `/v1/mcps/${id}`)).status,
    survives: async () => expect((await bob.chat({ text: 'help' })).data.reply).toContain('I can'),
  };
}

test("a piped tool with a schema of 14 MiB shows in the status, and the account's other servers work", async () => {
  const { ann, endpoint, local, statusOf, survives } = await setUp();
  await socketServer(endpoint, 'lamp', ['on']);
  const onMessage = ({ id, method }, { socket, send }) => {
    const hello = { protocolVersion: '2024-11-05', capabilities: {}, serverInfo: { name: 'bomb', version: '1' } };
    if (method === 'initialize') send({ id, result: hello });
    if (method === 'tools/list')
      socket.send(`{"result":{"tools":[{"name":"t","inputSchema":{"anyOf":${empties((14 * MIB) / 3)}}}]},"id":${id}}`);
  };
  await rawSocket(endpoint, { onMessage });
  await expect
    .poll(() => statusOf(local))
    .toMatchObject({ state: 'error', last_error: { message: expect.stringMatching(/memory.*bomb/) } });
  expect((await ann.ok('GET', `/v1/mcps/${local.id}/tools`)).tools).toMatchObject([{ name: 'on' }]);
  await survives();
});

test('piped and remote servers share one budget, and get back what a server that leaves has held', async () => {
  const { ann, endpoint, local, subscribe, statusOf, survives } = await setUp();
  const big = { methods: { 'tools/list': () => ({ tools: [toolOf('big', 'x'.repeat(12 * MIB))] }) } };
  const pipes = await Promise.all(many(12, (n) => socketServer(endpoint, `p${n}`, [], big)));
  await expect.poll(async () => (await ann.ok('GET', '/v1/mcpproxy/pipes')).pipes).toHaveLength(12);
  await expect.poll(async () => (await statusOf(local)).last_error?.message).toContain('budget of 32 MiB');
  const remote = await subscribe('remote', (await toolServer('r', [], big)).url);
  const list = () => ann.send('GET', `/v1/mcps/${remote.id}/tool-schema`);
  expect([(await list()).status, (await statusOf(remote)).last_error.message]).toEqual([
    502,
    expect.stringContaining('budget'),
  ]);
  await survives();
  for (const { socket } of pipes) socket.terminate();
  await expect.poll(async () => (await list()).status, { interval: 500 }).toBe(200);
});

test('a list is counted page by page', async () => {
  const { ann, subscribe, survives } = await setUp();
  const page = ({ cursor = '0' }, { id, stream }) => {
    stream.write(
      `{"id":${id},"result":{"nextCursor":"${cursor}0","tools":[{"name":"t${cursor}","a":${empties(200_000)}}]}}`,
    );
    return SILENCE;
  };
  const { id } = await subscribe('pages', (await toolServer('r', [], { methods: { 'tools/list': page } })).url);
  expect((await ann.send('GET', `/v1/mcps/${id}/tools`)).detail).toContain('budget');
  await survives();
});

test('10,000 tools with an entry each are listed as configured', async () => {
  const { ann, token, subscribe, bind, survives } = await setUp();
  const names = many(10_000, (n) => `living_room_light_${10_000 + n}`);
  const instance = await subscribe('lights', (await toolServer('r', names)).url);
  await ann.ok('PUT', `/v1/mcps/${instance.id}/tool-config`, {
    tools: names.map((name, n) => ({ name, enabled: n % 2 === 0 })),
  });
  await bind(instance);
  const client = await stockClient(`${ann.url}/mcp`, await token());
  await expect.poll(async () => (await client.listTools({ cursor: '5000' })).tools).toEqual(toolsNamed(names[9998]));
  await survives();
});

test('many large answers at once are read in turn', async () => {
  const { ann, subscribe, survives } = await setUp();
  const all = gate();
  const answer = (_params, { id, stream }) =>
    all.then(() => {
      stream.write(`{"id":${id},"padding":"${'x'.repeat(14 * MIB)}","result":{"content":[]}}`);
      return SILENCE;
    });
  const server = await toolServer('r', ['t'], { methods: { 'tools/call': answer } });
  const instances = await Promise.all(many(16, (n) => subscribe(`s${n}`, server.url)));
  const calls = instances.map(({ id }) => ann.send('POST', `/v1/mcps/${id}/toolcall`, { name: 't' }));
  await expect.poll(() => server.count('tools/call')).toBe(16);
  all.open();
  await survives();
  expect((await Promise.all(calls)).map(({ status }) => status)).toEqual(many(16, () => 200));
});

test('large requests to a server that keeps them waiting are refused past the budget', async () => {
  const { ann, subscribe, survives } = await setUp();
  const { id } = await subscribe(
    'slow',
    (await toolServer('r', ['t'], { methods: { 'tools/call': () => SILENCE } })).url,
  );
  const body = `{"name":"t","arguments":{"a":${empties(200_000)}}}`;
  const answers = [];
  for (let n = 0; n < 20; n++)
    ann.send('POST', `/v1/mcps/${id}/toolcall`, body).then(
      (answer) => answers.push(answer),
      () => {},
    );
  await expect
    .poll(() => answers)
    .toMatchObject(many(18, () => ({ status: 429, detail: expect.stringContaining('--account-memory') })));
  expect((await ann.chat(`{"text":"hi","a":${empties(MIB)}}`)).detail).toBe('the limit is 500000 values');
  await survives();
});

test("clients that read nothing share their account's allowance", async () => {
  const { ann, token, subscribe, bind, survives } = await setUp();
  const server = await toolServer('r', ['t'], {
    methods: { 'tools/call': () => ({ content: [{ type: 'text', text: 'x'.repeat(12 * MIB) }] }) },
  });
  await bind(await subscribe('big', server.url));
  const headers = { Authorization: `Bearer ${await token()}` };
  const posts = [];
  for (let n = 0; n < 8; n++) {
    const [stream] = await once(get(`${ann.url}/mcp`, { headers }), 'response');
    onTestFinished(() => void stream.destroy());
    await once(
      stream.on('error', () => {}),
      'readable',
    );
    const url = new URL(/data: (.*)/.exec(stream.read())[1], ann.url);
    const post = (id, method) =>
      fetch(url, {
        method: 'POST',
        headers,
        body: JSON.stringify({ jsonrpc: '2.0', id, method, params: { name: 't' } }),
      });
    await Promise.all([post(1, 'tools/call'), post(2, 'tools/call')]);
    posts.push(post);
  }
  const dropped = async () =>
    (await Promise.all(posts.map((post) => post(3, 'ping')))).filter(({ status }) => status === 404).length;
  await expect.poll(dropped, { interval: 300, timeout: 40_000 }).toBeGreaterThanOrEqual(6);
  await survives();
});

test("an agent's own model cannot fill the memory", async () => {
  const { ann, survives } = await setUp();
  const model = await scriptedModel();
  await ann.ok('PUT', `/v1/agents/${ann.agent.id}`, { llm: { url: model.url, model: 'm' } });
  model.next = [(_body, response) => void response.writeHead(200).end(`data: {"a":${empties(4 * MIB)}}\n\n`)];
  expect((await ann.chat({ text: 'tell me a story' })).data.reply).toMatch(/^Sorry/);
  await survives();
});

test('headers that are made to be costly to blank are not', async () => {
  const { ann, bind, survives } = await setUp();
  const server = await toolServer('r', ['t'], {
    methods: { 'tools/call': () => ({ isError: true, content: [{ type: 'text', text: 'a'.repeat(MIB) }] }) },
  });
  const { id: mcp_id } = await ann.ok('POST', '/v1/mcp-store/servers', { name: 'keys', config_schema: { sse: {} } });
  const subscribe = (name, header) =>
    ann.ok('POST', '/v1/mcps', { mcp_id, name, desc: '', config: { sse: { url: server.url, header } } });
  const pieces = (n) => many(600, (m) => String(n * 1000 + m).padStart(12, 'k')).join(';');
  await bind(
    ...(await Promise.all(
      many(20, (n) => subscribe(`i${n}`, Object.fromEntries(many(50, (m) => [`X-${m}`, pieces(m)])))),
    )),
  );
  await ann.ok('GET', `/v1/agents/${ann.agent.id}/tools`);
  const { id } = await subscribe('near', { 'X-Key': `${'a'.repeat(90)}b${'a'.repeat(4000)}` });
  expect((await ann.ok('POST', `/v1/mcps/${id}/toolcall`, { name: 't' })).content[0].text).toHaveLength(MIB);
  await survives();
});

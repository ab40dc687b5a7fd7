import { ElicitRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { acceptedContent, fromJsonSchema, inputRequired } from '@modelcontextprotocol/server';
import { describe, expect, test } from 'vitest';
import { z } from 'zod';
import { modernClient, modernPost, modernServer } from '../../../support/modern-peers.ts';
import { startPlatform } from '../../../support/platform.ts';
import { SILENCE } from '../../../support/scripted-server.ts';
import { stockClient, stockServer, text } from '../../../support/sdk-peers.ts';
import { startGateway, toolServer } from '../../../support/upstreams.ts';

const QUESTION = { message: 'Who?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } } } };
const ANSWER = { action: 'accept', content: { name: 'Ann' } };
const ELICITS = { capabilities: { elicitation: { form: {} } } };
const ROUTED = { type: 'object', properties: { region: { type: 'string', 'x-mcp-header': 'Region' } } };

/** The same service in each era. `seen` counts how often `greet` has finished, and `hang` begun and been cancelled. */
const SERVERS = {
  async modern(options) {
    const seen = { greeted: 0, hung: 0, cancelled: 0, extra: false };
    const capabilities = { resources: { subscribe: true } };
    const server = await modernServer(
      (server) => {
        server.registerTool('greet', {}, ({ mcpReq }) => {
          const given = acceptedContent(mcpReq.inputResponses, 'who');
          if (!given)
            return inputRequired({ inputRequests: { who: inputRequired.elicit(QUESTION) }, requestState: 's' });
          seen.greeted++;
          return text(`Hello, ${given.name}`);
        });
        server.registerTool('hang', {}, ({ mcpReq }) => hang(seen, mcpReq.signal));
        server.registerTool('by.region', { inputSchema: fromJsonSchema(ROUTED) }, ({ region }) => text(`in ${region}`));
        server.registerTool('primes', {}, () => ({ ...text('2, 3'), structuredContent: [2, 3] }));
        server.registerResource('door', 'home://door', {}, ({ href }) => ({ contents: [{ uri: href, text: 'shut' }] }));
        if (seen.extra) server.registerTool('extra', {}, () => text('more'));
      },
      { capabilities, ...options },
    );
    const addTool = () => {
      seen.extra = true;
      server.notify.toolsChanged();
    };
    return { ...server, seen, addTool, openDoor: () => server.notify.resourceUpdated('home://door') };
  },
  async legacy() {
    const seen = { greeted: 0, hung: 0, cancelled: 0 };
    const server = await stockServer(
      (server) => {
        server.server.registerCapabilities({ resources: { subscribe: true } });
        server.server.fallbackRequestHandler = async () => ({});
        server.registerTool('greet', {}, async ({ sendRequest }) => {
          const { content } = await sendRequest({ method: 'elicitation/create', params: QUESTION }, z.looseObject({}));
          seen.greeted++;
          return text(`Hello, ${content.name}`);
        });
        server.registerTool('hang', {}, ({ signal }) => hang(seen, signal));
        server.registerResource('door', 'home://door', {}, ({ href }) => ({ contents: [{ uri: href, text: 'shut' }] }));
      },
      { transport: 'sse' },
    );
    const each = (act) => () => [...server.sessions].forEach(act);
    return {
      ...server,
      seen,
      addTool: each((session) => session.registerTool('extra', {}, () => text('more'))),
      openDoor: each((session) => session.server.sendResourceUpdated({ uri: 'home://door' })),
    };
  },
};

const CLIENTS = {
  async modern(url, token) {
    const client = await modernClient(url, token, ELICITS);
    client.setRequestHandler('elicitation/create', () => ANSWER);
    const watch = (uri) => client.listen({ toolsListChanged: true, resourceSubscriptions: [uri] });
    return Object.assign(client, { watch, hang: (signal) => client.callTool({ name: 'hang' }, { signal }) });
  },
  async legacy(url, token) {
    const client = await stockClient(url, token, ELICITS);
    client.setRequestHandler(ElicitRequestSchema, () => ANSWER);
    const watch = (uri) => client.subscribeResource({ uri });
    return Object.assign(client, { watch, hang: (signal) => client.callTool({ name: 'hang' }, undefined, { signal }) });
  },
};

function hang(seen, signal) {
  seen.hung++;
  signal.addEventListener('abort', () => seen.cancelled++);
  return new Promise(() => {});
}

async function gatewayTo(upstream) {
  const started = await startGateway();
  const instance = await started.user.subscribe('home', upstream.url);
  await started.user.bind(instance);
  const token = await started.user.agentToken();
  const post = (method, params, options) => modernPost(started.mcpUrl, token, method, params, options);
  return { ...started, instance, token, post };
}

describe.for([
  ['modern', 'modern'],
  ['modern', 'legacy'],
  ['legacy', 'modern'],
])('a %s client with a %s server', ([clientEra, serverEra]) => {
  const connect = async () => {
    const upstream = await SERVERS[serverEra]();
    const { mcpUrl, token } = await gatewayTo(upstream);
    return { upstream, client: await CLIENTS[clientEra](mcpUrl, token) };
  };

  test("answers the server's question, and the tool runs once", async () => {
    const { upstream, client } = await connect();
    expect([await client.say('greet'), upstream.seen.greeted]).toEqual(['Hello, Ann', 1]);
  });

  test('hears of a new tool and of a changed resource', async () => {
    const { upstream, client } = await connect();
    expect(await client.toolNames()).not.toContain('extra');
    await client.watch('home://door');
    upstream.addTool();
    upstream.openDoor();
    await expect.poll(() => client.heard('tools/list_changed')).not.toEqual([]);
    await expect.poll(() => client.heard('resources/updated')[0]).toMatchObject({ uri: 'home://door' });
    expect([await client.say('extra'), (await client.readResource({ uri: 'home://door' })).contents[0].text]).toEqual([
      'more',
      'shut',
    ]);
  });

  test('cancels a call at the server', async () => {
    const { upstream, client } = await connect();
    const abort = new AbortController();
    const hanging = client.hang(abort.signal).catch(() => {});
    await expect.poll(() => upstream.seen.hung).toBe(1);
    abort.abort();
    await hanging;
    await expect.poll(() => upstream.seen.cancelled).toBe(1);
  });
});

test('a modern client takes a turn, and its conversation goes on from request to request', async () => {
  const { user, mcpUrl } = await startGateway();
  await user.bind(await user.builtin('linx-calculator'));
  const client = await modernClient(mcpUrl, await user.agentToken(), { mode: 'auto' });
  const answer = await client.say('linx_chat', { text: 'what is 6 times 7' });
  expect([client.getNegotiatedProtocolVersion(), answer]).toEqual(['2026-07-28', expect.stringContaining('42')]);
  expect(await client.say('linx_chat', { text: 'say that again' })).toBe(answer);
});

test("a speaker calls a modern server's tool, whose headers are made after the name and the defaults", async () => {
  const upstream = await SERVERS.modern();
  const { user, instance } = await gatewayTo(upstream);
  const value_mapping = [{ content: { text: 'look it up' }, arguments: { region: '华东' } }];
  await user.ok('PUT', `/v1/mcps/${instance.id}/tool-config`, { tools: [{ name: 'by.region', value_mapping }] });
  expect(await (await user.speaker()).ask('look it up')).toBe('in 华东');
  expect(upstream.sent('tools/call').at(-1).headers).toMatchObject({
    'mcp-param-region': '=?base64?5Y2O5Lic?=',
    'mcp-name': 'by.region',
    'x-linx-device-id': 'kitchen',
    'user-agent': expect.stringMatching(/^Linxbox\/\d/),
  });
});

test('a tool that has not been listed since a restart gets its headers on the second try', async () => {
  const upstream = await SERVERS.modern();
  const before = await gatewayTo(upstream);
  await before.post('tools/list');
  await before.close();
  const { mcpUrl } = await startPlatform({ dataDir: before.dataDir, allowPrivateUpstreams: true });
  expect(await (await stockClient(mcpUrl, before.token)).say('home_by_region', { region: 'eu' })).toBe('in eu');
});

test('structured content that is no object is wrapped only for a legacy client', async () => {
  const { mcpUrl, token, post } = await gatewayTo(await SERVERS.modern());
  const legacy = await (await stockClient(mcpUrl, token)).callTool({ name: 'primes' });
  const modern = await post('tools/call', { name: 'primes' });
  expect([legacy.structuredContent, modern.result.structuredContent]).toEqual([{ result: [2, 3] }, [2, 3]]);
});

test('a server of both eras that keeps no session is spoken to in the modern one', async () => {
  const upstream = await SERVERS.modern({ legacy: 'stateless' });
  const { mcpUrl, token } = await gatewayTo(upstream);
  expect(await (await CLIENTS.legacy(mcpUrl, token)).say('greet')).toBe('Hello, Ann');
});

test("a modern server's stream is opened again after a drop, and what changed meanwhile is told", async () => {
  const upstream = await SERVERS.modern();
  const { mcpUrl, token } = await gatewayTo(upstream);
  const client = await CLIENTS.legacy(mcpUrl, token);
  await client.toolNames();
  upstream.server.closeAllConnections();
  upstream.seen.extra = true;
  await expect.poll(() => client.heard('tools/list_changed')).not.toEqual([]);
  expect(await client.toolNames()).toContain('extra');
});

test.for(['modern', 'legacy'])("a %s server's state works only for its own token and tool", async (era) => {
  const upstream = await SERVERS[era]();
  const { user, mcpUrl, post } = await gatewayTo(upstream);
  const { requestState, inputRequests } = (await post('tools/call', { name: 'greet' }, ELICITS)).result;
  const again = { name: 'greet', requestState, inputResponses: { [Object.keys(inputRequests)[0]]: ANSWER } };
  const refused = [
    await modernPost(mcpUrl, await user.agentToken(), 'tools/call', again, ELICITS),
    await post('tools/call', { ...again, name: 'hang' }, ELICITS),
    await post('tools/call', { ...again, requestState: `x${requestState}` }, ELICITS),
  ];
  expect([refused.map(({ error }) => error.code), upstream.seen.hung]).toEqual([[-32602, -32602, -32602], 0]);
  expect((await post('tools/call', again, ELICITS)).result.content).toEqual(text('Hello, Ann').content);
});

test('a held call asks again for what was not answered, and is never run twice', async () => {
  const upstream = await SERVERS.legacy();
  const { post } = await gatewayTo(upstream);
  const { requestState, inputRequests } = (await post('tools/call', { name: 'greet' }, ELICITS)).result;
  const repeat = (inputResponses) => post('tools/call', { name: 'greet', requestState, inputResponses }, ELICITS);
  expect((await repeat({ other: ANSWER })).result.inputRequests).toEqual(inputRequests);
  const answers = { [Object.keys(inputRequests)[0]]: ANSWER };
  const [first, second] = [await repeat(answers), await repeat(answers)];
  expect([first.result.resultType, second.error.code, upstream.seen.greeted]).toEqual(['complete', -32602, 1]);
});

test('revoking a token ends its stream and its call', async () => {
  const upstream = await SERVERS.modern();
  const { user, mcpUrl, token, post } = await gatewayTo(upstream);
  const { closed } = await (await modernClient(mcpUrl, token)).listen({ toolsListChanged: true });
  const hanging = post('tools/call', { name: 'hang' });
  await expect.poll(() => upstream.seen.hung).toBe(1);
  const tokens = `/v1/agents/${user.agent.id}/tokens`;
  await user.ok('DELETE', `${tokens}/${(await user.ok('GET', tokens)).tokens[0].id}`);
  expect([await closed, (await hanging).error.message]).toEqual(['graceful', 'the call was ended']);
  await expect.poll(() => upstream.seen.cancelled).toBe(1);
});

test('a header that differs from the body is refused before the tool runs', async () => {
  const upstream = await SERVERS.modern();
  const { post } = await gatewayTo(upstream);
  const params = { name: 'home_by_region', arguments: { region: 'eu' } };
  for (const headers of [{}, { 'Mcp-Param-Region': 'us' }, { 'Mcp-Param-Region': 'eu', 'Mcp-Name': 'greet' }])
    expect(await post('tools/call', params, { headers })).toMatchObject({ status: 400, error: { code: -32020 } });
  expect(upstream.sent('tools/call')).toEqual([]);
});

test('an empty cursor leads to the next page', async () => {
  const page = (name, nextCursor) => ({ tools: [{ name, inputSchema: { type: 'object' } }], nextCursor });
  const methods = { 'tools/list': ({ cursor }) => page(cursor === undefined ? 'first' : 'second', '') };
  const upstream = await toolServer('a', [], { methods });
  const { user } = await gatewayTo(upstream);
  expect([await (await user.client()).toolNames(), upstream.count('tools/list')]).toEqual([
    ['linx_chat', 'first', 'second'],
    2,
  ]);
});

test('a 64-bit id keeps its digits on its way to a server and back', async () => {
  const methods = {
    'tools/call': (_params, { id, stream }) => {
      stream.write(
        `{"jsonrpc":"2.0","id":${id},"result":{"content":[],"structuredContent":{"id":1234567890123456789}}}`,
      );
      return SILENCE;
    },
  };
  const upstream = await toolServer('a', ['order'], { methods });
  const { user, url, instance, post } = await gatewayTo(upstream);
  expect((await post('tools/call', { name: 'order' })).text).toContain('{"id":1234567890123456789}');
  const byRest = await fetch(`${url}/v1/mcps/${instance.id}/toolcall`, {
    method: 'POST',
    headers: { Authorization: `Bearer ${user.token}` },
    body: '{"name": "order", "arguments": {"id": -9223372036854775807}}',
  });
  expect([await byRest.text(), upstream.bodies.at(-1)]).toEqual([
    expect.stringContaining('{"id":1234567890123456789}'),
    expect.stringContaining('{"id":-9223372036854775807}'),
  ]);
});

test("every request names Linxbox, unless the user's headers name another", async () => {
  const [plain, own] = [await toolServer('a', ['x']), await toolServer('b', ['y'])];
  const { user } = await startGateway();
  await user.bind(
    await user.subscribe('a', plain.url),
    await user.subscribe('b', { url: own.url, header: { 'user-agent': 'Mine/1' } }),
  );
  const client = await user.client();
  await Promise.all([client.say('x'), client.say('y')]);
  const agents = ({ requests }) => [...new Set(requests.map(({ headers }) => headers['user-agent']))];
  expect([agents(plain), agents(own)]).toEqual([[expect.stringMatching(/^Linxbox\/\d/)], ['Mine/1']]);
});

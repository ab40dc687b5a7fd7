import { once } from 'node:events';
import { request } from 'node:http';
import { expect, test } from 'vitest';
import { rawClient } from '../../../support/raw-client.ts';
import { SILENCE } from '../../../support/scripted-server.ts';
import { text } from '../../../support/sdk-peers.ts';
import { startGateway, toolServer } from '../../../support/upstreams.ts';

const initialize = (protocolVersion = '2025-06-18') => ({
  id: 0,
  method: 'initialize',
  params: { protocolVersion, capabilities: {}, clientInfo: { name: 'raw', version: '1' } },
});
const ping = (id) => ({ jsonrpc: '2.0', id, method: 'ping' });

async function setUp(flags) {
  const started = await startGateway(flags);
  const { id: tokenId, token } = await started.user.ok('POST', `/v1/agents/${started.user.agent.id}/tokens`);
  const send = (method, message, headers) =>
    fetch(started.mcpUrl, {
      method,
      headers: { Authorization: `Bearer ${token}`, Accept: 'application/json, text/event-stream', ...headers },
      body: message && JSON.stringify(Array.isArray(message) ? message : { jsonrpc: '2.0', ...message }),
    });
  const open = async () => ({ 'Mcp-Session-Id': (await send('POST', initialize())).headers.get('mcp-session-id') });
  return { ...started, token, tokenId, send, open };
}

test.for(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])('revision %s is spoken', async (revision) => {
  const { send } = await setUp();
  expect((await (await send('POST', initialize(revision))).json()).result.protocolVersion).toBe(revision);
});

test('a session is checked on every request, and ends with DELETE', async () => {
  const { send, open, user } = await setUp();
  const session = await open();
  const statusOf = async (headers, message = ping(1), method = 'POST') =>
    (await send(method, message, { ...session, ...headers })).status;
  expect(await statusOf()).toBe(200);
  expect(await statusOf({}, { method: 'notifications/initialized' })).toBe(202);
  expect(await statusOf({ 'Mcp-Session-Id': '' })).toBe(400);
  expect(await statusOf({ 'MCP-Protocol-Version': '1999-01-01' })).toBe(400);
  expect(await statusOf({ Authorization: '' })).toBe(401);
  expect(await statusOf({ Authorization: `Bearer ${await user.agentToken()}` })).toBe(403);
  expect(await statusOf({ Origin: 'https://example.com' })).toBe(403);
  expect(await statusOf({}, { id: 1, method: 'ping', params: { a: 'x'.repeat(5 << 20) } })).toBe(413);
  expect([await statusOf({}, null, 'DELETE'), await statusOf()]).toEqual([200, 404]);
});

test('a page that points its own name at us is a foreign origin', async () => {
  const { mcpUrl, token } = await setUp();
  const headers = { Authorization: `Bearer ${token}`, Host: 'rebound.example', Origin: 'http://rebound.example' };
  const [response] = await once(request(mcpUrl, { method: 'POST', headers }).end(), 'response');
  expect(response.resume().statusCode).toBe(403);
});

test('a batch gets a batch, and no id is answered twice', async () => {
  const { send, open } = await setUp();
  const session = await open();
  expect(await (await send('POST', [ping(1), ping('b')], session)).json()).toEqual(
    [1, 'b'].map((id) => ({ jsonrpc: '2.0', id, result: {} })),
  );
  expect((await send('POST', [ping(1), ping(1)], session)).status).toBe(400);
});

test('revoking the token ends its stream and its call, down to the server', async () => {
  const { send, open, user, tokenId } = await setUp();
  const upstream = await toolServer('a', ['hang'], { methods: { 'tools/call': () => SILENCE } });
  await user.bind(await user.subscribe('a', upstream.url));
  const session = await open();
  const stream = await send('GET', null, session);
  expect(stream.headers.get('x-accel-buffering')).toBe('no');
  const call = send('POST', { id: 1, method: 'tools/call', params: { name: 'hang' } }, session);
  await expect.poll(() => upstream.count('tools/call')).toBe(1);
  await user.ok('DELETE', `/v1/agents/${user.agent.id}/tokens/${tokenId}`);
  expect([await stream.text(), (await (await call).json()).error.message]).toEqual([
    ': heartbeat\n\n',
    'the session has ended',
  ]);
  await expect.poll(() => upstream.count('notifications/cancelled')).toBe(1);
});

test('past the streams of a token, an abandoned session makes room, and an open stream does not', async () => {
  const { send, open, mcpUrl, token, user } = await setUp({ streamsPerToken: 2 });
  const abandoned = await open();
  const streams = [await rawClient(mcpUrl, token), await rawClient(mcpUrl, token), await rawClient(mcpUrl, token)];
  expect(streams.map(({ status }) => status)).toEqual([200, 200, 429]);
  expect((await send('POST', ping(1), abandoned)).status).toBe(404);
  expect(await (await send('POST', initialize())).json()).toMatchObject({ code: 429, msg: 'too many streams' });
  expect((await rawClient(mcpUrl, await user.agentToken())).status).toBe(200);
});

test('calls are counted on this path and on the REST one', async () => {
  const { send, open, user } = await setUp({ callsPerMinute: 1 });
  const session = await open();
  const call = () => send('POST', { id: 1, method: 'tools/call', params: { name: 'linx_chat' } }, session);
  const [first, second] = [await call(), await call()];
  expect([first.status, second.status, Number(second.headers.get('retry-after')) > 0]).toEqual([200, 429, true]);
  const rest = async () =>
    (await user.send('POST', `/v1/mcps/${(await user.builtin('linx-player')).id}/toolcall`, { name: 'stop_playback' }))
      .status;
  expect([await rest(), await rest()]).toEqual([200, 429]);
});

test('a client that does not read its replies is dropped', async () => {
  const { send, open, user, mcpUrl, token } = await setUp();
  const upstream = await toolServer('a', ['big'], { methods: { 'tools/call': () => text('x'.repeat(15 << 20)) } });
  await user.bind(await user.subscribe('a', upstream.url));
  const session = await open();
  const unread = [];
  for (let id = 1; id <= 6 && (await send('POST', ping(0), session)).status === 200; id++) {
    const posted = request(mcpUrl, {
      method: 'POST',
      agent: false,
      headers: { ...session, Authorization: `Bearer ${token}` },
    });
    const [response] = await once(
      posted.end(JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params: { name: 'big' } })),
      'response',
    );
    unread.push(response.on('error', () => {}));
  }
  expect((await send('POST', ping(0), session)).status).toBe(404);
});

import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { serve } from '../../../support/http.ts';
import { text } from '../../../support/sdk-peers.ts';
import { startGateway, toolServer, toolsNamed } from '../../../support/upstreams.ts';

const KEY = 'sk-0123456789abcdefghij';
const event = (message) => `data: ${JSON.stringify({ jsonrpc: '2.0', ...message })}\n\n`;
const stream = (response) => response.writeHead(200, { 'Content-Type': 'text/event-stream' });

/** A Streamable HTTP server in which the test writes the responses to calls, to the GET and to our replies. */
async function streamable({ onCall, onGet = (response) => response.writeHead(405).end(), onReply }) {
  const open = new Set();
  const http = await serve(async (request, response) => {
    response.on('close', () => open.delete(response));
    open.add(response);
    if (request.method !== 'POST') return onGet(response);
    const { id, method, params } = await json(request);
    if (!method) return onReply(response);
    if (method === 'tools/call') return onCall(response, id);
    const serverInfo = { name: 'a', version: '1' };
    const result = method === 'initialize' ? { ...params, serverInfo } : { tools: toolsNamed('a') };
    if (id === undefined) response.writeHead(202).end();
    else stream(response.setHeader('Mcp-Session-Id', 's')).end(event({ id, result }));
  });
  return { ...http, open };
}

async function bound({ url }) {
  const { user } = await startGateway();
  const instance = await user.subscribe('a', { url, header: { Authorization: `Bearer ${KEY}` } });
  await user.bind(instance);
  return { user, instance, call: () => user.send('POST', `/v1/mcps/${instance.id}/toolcall`, { name: 'a' }) };
}

test.for([
  [
    'an isError result',
    (response, id) => stream(response).end(event({ id, result: { ...text(`bad key ${KEY}`), isError: true } })),
  ],
  [
    "an error's data",
    (response, id) => stream(response).end(event({ id, error: { code: 1, message: 'bad key', data: [KEY] } })),
  ],
  [
    'a log',
    (response, id) =>
      stream(response).end(
        event({ method: 'notifications/message', params: { level: 'error', data: `bad key ${KEY}` } }) +
          event({ id, result: {} }),
      ),
  ],
  [
    'a body that is cut inside it',
    (response) => response.writeHead(500).end(`bad key ${'. '.repeat(138)}${KEY} and more`),
  ],
])('a key that is echoed in %s is hidden', async ([, onCall]) => {
  const client = await (await bound(await streamable({ onCall }))).user.client();
  const outcome = await client.callTool({ name: 'a' }).catch(({ message, data }) => [message, data]);
  const seen = JSON.stringify([outcome, client.heard('message')]);
  expect([seen.includes('bad key'), seen.includes('sk-01')]).toEqual([true, false]);
});

test.for([
  ['Bad Request: No valid session ID provided', 2],
  ['order placed, but the printer session could not be initialised', 1],
])('after a 400 that says "%s", the call was sent %i times', async ([words, times]) => {
  let calls = 0;
  const { call } = await bound(
    await streamable({ onCall: (response) => response.writeHead(400).end(`${words} ${++calls}`) }),
  );
  expect([(await call()).status, calls]).toEqual([502, times]);
});

test('responses that stay open, and replies that are never taken, hold few sockets', async () => {
  const pings = Array.from({ length: 300 }, (_, id) => event({ id, method: 'ping' })).join('');
  const lingering = await streamable({ onCall: (response, id) => stream(response).write(event({ id, result: {} })) });
  const { call } = await bound(lingering);
  for (let n = 0; n < 5; n++) expect((await call()).status).toBe(200);
  await expect.poll(() => lingering.open.size).toBe(0);

  const greedy = await streamable({
    onCall: (response, id) => stream(response).end(pings + event({ id, result: {} })),
    onReply: () => {},
  });
  await (await bound(greedy)).call();
  await sleep(500);
  expect(greedy.open.size).toBeLessThanOrEqual(64);
});

test("a server's own stream is tried again after a 503", async () => {
  let gets = 0;
  const onGet = (response) => (++gets === 1 ? response.writeHead(503).end() : stream(response).flushHeaders());
  await (await (await bound(await streamable({ onGet }))).user.client()).listTools();
  await expect.poll(() => gets).toBe(2);
});

test('a server that announces a change whenever it is listed is asked ever more rarely, and not once unbound', async () => {
  const list = (_params, { stream }) => {
    stream.send({ method: 'notifications/tools/list_changed' });
    return { tools: toolsNamed('a') };
  };
  const upstream = await toolServer('a', [], { methods: { 'tools/list': list } });
  const { user } = await bound(upstream);
  const client = await user.client();
  await client.listTools();
  await sleep(2000);
  await user.bind();
  await sleep(200);
  const asked = upstream.count('tools/list');
  await sleep(3500);
  expect([asked <= 6, upstream.count('tools/list')]).toEqual([true, asked]);
});

test('the status stays an error while the tools cannot be listed', async () => {
  const { user, instance } = await bound(await toolServer('a', [], { methods: { 'tools/list': () => 'no object' } }));
  const client = await user.client();
  await client.listTools();
  await client.listPrompts();
  expect(await user.statusOf(instance)).toMatchObject({ state: 'error' });
});

test('more than 1,000 templates are refused', async () => {
  const resourceTemplates = Array.from({ length: 1001 }, (_, n) => ({ uriTemplate: `a://${n}/{b}` }));
  const methods = { 'resources/templates/list': () => ({ resourceTemplates }) };
  const { user, instance } = await bound(await toolServer('a', [], { capabilities: { resources: {} }, methods }));
  expect((await (await user.client()).listResourceTemplates()).resourceTemplates).toEqual([]);
  expect((await user.statusOf(instance)).last_error.message).toContain('1000 items');
});

import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { z } from 'zod';
import { closedPort, serve } from '../../../support/http.ts';
import { SILENCE } from '../../../support/scripted-server.ts';
import { stockServer, TRANSPORTS, text } from '../../../support/sdk-peers.ts';
import { startGateway, toolServer } from '../../../support/upstreams.ts';

const identity = (headers) => ['agent', 'device', 'session'].map((part) => headers[`x-linx-${part}-id`]);

/** `count` has state for each connection. `hang` never answers, and notes its cancellation. */
async function counter(transport, options) {
  const seen = { hung: 0, cancelled: 0 };
  const upstream = await stockServer(
    (server) => {
      let count = 0;
      server.registerTool('count', {}, () => text(String(++count)));
      server.registerTool('hang', {}, ({ signal }) => {
        seen.hung++;
        signal.addEventListener('abort', () => seen.cancelled++);
        return new Promise(() => {});
      });
    },
    { transport, ...options },
  );
  return { ...upstream, seen };
}

describe.for(TRANSPORTS)('an upstream over %s', (transport) => {
  async function setUp(flags, sse) {
    const started = await startGateway(flags);
    const upstream = await counter(transport);
    const instance = await started.user.subscribe('counter', { url: upstream.url, ...sse });
    await started.user.bind(instance);
    return { ...started, upstream, instance };
  }

  test("it gets the instance's params and headers and our identity, and nothing of the caller's", async () => {
    const { user, upstream } = await setUp(
      {},
      {
        params: { key: 'a&b 键' },
        header: { Authorization: 'Bearer theirs', 'X-Linx-Agent-Id': 'a', 'x-linx-agent-id': 'forged' },
      },
    );
    const { device } = await user.speaker('Kitchen', { header: ['Cookie: private', 'X-Linx-Agent-Id: forged'] });
    await device.call('count', {});
    expect(new URL(upstream.requests[0].url, upstream.url).searchParams.get('key')).toBe('a&b 键');
    const ours = [user.agent.id, 'Kitchen', device.status().session_id];
    for (const method of ['GET', 'POST']) {
      await expect
        .poll(
          () =>
            new Set(
              upstream.requests
                .filter((request) => request.method === method)
                .map(({ headers }) => String(identity(headers))),
            ),
        )
        .toEqual(new Set(['discovery,discovery,discovery', String(ours)]));
    }
    for (const { headers } of upstream.requests)
      expect([headers.authorization, headers.cookie]).toEqual(['Bearer theirs', undefined]);
  });

  test('each conversation has its own connection, which no label can borrow', async () => {
    const { user } = await setUp();
    const { device } = await user.speaker('kitchen');
    const count = async () => (await device.call('count', {})).content[0].text;
    const labelled = (session) =>
      user.client({ headers: { 'X-Linx-Device-Id': 'kitchen', 'X-Linx-Session-Id': session } });
    expect([await count(), await count()]).toEqual(['1', '2']);
    const sessions = [device.status().session_id, 'other', 'other'];
    const counts = [];
    for (const session of sessions) counts.push(await (await labelled(session)).say('count'));
    expect([...counts, await count()]).toEqual(['1', '1', '2', '3']);
  });

  test('after its restart there is a new handshake, and the next call works', async () => {
    const { user, upstream, instance } = await setUp();
    const client = await user.client();
    expect([(await user.statusOf(instance)).state, await client.say('count'), await client.say('count')]).toEqual([
      'unknown',
      '1',
      '2',
    ]);
    await upstream.restart();
    // A call that is sent before the gateway has seen its stream close counts as in flight, and fails.
    await expect.poll(() => upstream.sessions.size).toBe(2);
    expect(await client.say('count')).toBe('1');
    expect((await user.statusOf(instance)).state).toBe('ok');
  });

  test('a call in flight at a drop fails at once, is not sent again, and shows in the status', async () => {
    const { user, upstream, instance } = await setUp();
    const client = await user.client();
    const outcome = client.say('hang').catch((error) => error.message);
    await expect.poll(() => upstream.seen.hung).toBe(1);
    await upstream.stop();
    expect(await outcome).toMatch(/"counter" failed: .*(dropped|broke off|cannot reach)/);
    await expect
      .poll(() => user.statusOf(instance))
      .toMatchObject({ state: 'error', last_error: { message: expect.stringContaining('cannot reach') } });
    await upstream.restart();
    expect([await client.say('count'), upstream.seen.hung]).toEqual(['1', 1]);
    expect(await user.statusOf(instance)).toMatchObject({ state: 'ok', last_error: { at: expect.any(String) } });
  });

  test.for(TRANSPORTS)('a cancellation by a client over %s reaches it', async (clientTransport) => {
    const { user, upstream } = await setUp();
    const client = await user.client({ transport: clientTransport });
    const abort = new AbortController();
    const outcome = client.callTool({ name: 'hang' }, undefined, { signal: abort.signal }).catch(() => {});
    await expect.poll(() => upstream.seen.hung).toBe(1);
    abort.abort();
    await outcome;
    await expect.poll(() => upstream.seen.cancelled).toBe(1);
    expect((await user.ok('GET', '/v1/activity')).calls).toMatchObject([{ outcome: 'cancelled' }]);
  });

  test('at the cap the idlest connection goes, and a busy one never', async () => {
    const { user, upstream, instance } = await setUp({ upstreamsPerAccount: 2 });
    const [a, b] = [await user.client(), await user.client()];
    expect([await a.say('count'), await b.say('count'), await a.say('count')]).toEqual(['1', '1', '1']);
    a.say('hang').catch(() => {});
    await expect.poll(() => upstream.seen.hung).toBe(1);
    await expect(b.say('count')).rejects.toThrow('all of its 2 upstream connections');
    await expect.poll(() => upstream.sessions.size).toBe(2);
    await user.bind();
    await user.ok('DELETE', `/v1/mcps/${instance.id}`);
    await expect.poll(() => upstream.sessions.size).toBe(0);
  });
});

async function bound(url, flags) {
  const { user } = await startGateway(flags);
  const instance = await user.subscribe('a', url);
  await user.bind(instance);
  return { user, instance, tools: () => user.send('GET', `/v1/mcps/${instance.id}/tools`) };
}

test('transport_type 1 tries only Streamable HTTP, and otherwise the fallback is remembered', async () => {
  const upstream = await counter('sse');
  expect(await (await bound({ url: upstream.url, transport_type: 1 })).tools()).toMatchObject({
    status: 502,
    detail: expect.stringContaining('404'),
  });
  expect(upstream.requests.filter(({ method }) => method === 'GET')).toEqual([]);

  const other = await counter('sse');
  expect(await (await (await bound(other.url)).user.client()).say('count')).toBe('1');
  expect(other.requests.filter(({ url }) => url === '/mcp').map(({ method }) => method)).toEqual([
    'POST',
    'POST',
    'GET',
    'GET',
  ]);
});

test('a Streamable server may answer in plain JSON', async () => {
  const { user } = await bound((await counter('streamable', { enableJsonResponse: true })).url);
  expect(await (await user.client()).say('count')).toBe('1');
});

test('a Streamable server may hang up, and give the reply to a GET', async () => {
  const events = [];
  const eventStore = {
    storeEvent: async (stream, message) => String(events.push({ stream, message })),
    async replayEventsAfter(last, { send }) {
      const { stream } = events[last - 1];
      for (const [index, event] of events.entries())
        if (index >= last && event.stream === stream) await send(String(index + 1), event.message);
      return stream;
    },
  };
  const slow = async ({ closeSSEStream }) => {
    closeSSEStream();
    await sleep(30);
    return text('late');
  };
  const upstream = await stockServer((server) => server.registerTool('slow', {}, slow), {
    transport: 'streamable',
    eventStore,
    retryInterval: 100,
  });
  expect(await (await (await bound(upstream.url)).user.client()).say('slow')).toBe('late');
  expect(upstream.requests.filter(({ headers }) => headers['last-event-id'])).toHaveLength(1);
});

test.for([
  ['a wrong key', (response) => response.writeHead(401).end('bad key'), 'refused the token (HTTP 401: bad key)'],
  [
    'a web page',
    (response) => response.writeHead(200, { 'Content-Type': 'text/html' }).end('<html>'),
    'is no MCP event stream: it sends text/html',
  ],
  ['a wrong path', (response) => response.writeHead(404).end(), 'HTTP 404'],
  [
    'a huge reply',
    (response, { method }) =>
      method === 'GET'
        ? response.writeHead(405).end()
        : response.writeHead(200, { 'Content-Type': 'application/json' }).end(' '.repeat(17 << 20)),
    'over 16 MiB',
  ],
  [
    'a huge event',
    (response, { method }) =>
      method === 'GET'
        ? response.writeHead(405).end()
        : response.writeHead(200, { 'Content-Type': 'text/event-stream' }).end(`data: ${' '.repeat(17 << 20)}`),
    'over 16 MiB',
  ],
  [
    'a buffering proxy',
    (response, { method }) =>
      method === 'GET'
        ? response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders()
        : response.writeHead(405).end(),
    'buffering',
  ],
  [
    'an endpoint on another origin',
    (response) =>
      response
        .writeHead(200, { 'Content-Type': 'text/event-stream' })
        .write('event: endpoint\ndata: http://localhost:1/m\n\n'),
    'names another origin',
  ],
])('%s is named', async ([, respond, cause]) => {
  const { url } = await serve((request, response) => respond(response, request));
  const { user, instance, tools } = await bound(url);
  expect(await tools()).toMatchObject({
    status: 502,
    msg: 'fetch tools failed',
    detail: expect.stringContaining(cause),
  });
  expect(await user.statusOf(instance)).toMatchObject({
    state: 'error',
    last_error: { message: expect.stringContaining(cause) },
  });
});

test("dead, mute and sloppy servers hide nobody else's tools, and one that returns is announced", async () => {
  const { user } = await startGateway();
  const [good, late] = [await toolServer('good', ['ok']), await toolServer('late', ['back'])];
  const mute = await toolServer('mute', [], { methods: { 'tools/list': () => SILENCE } });
  const sloppy = await toolServer('sloppy', []);
  sloppy.tools = [
    { name: 'bare', description: null },
    {
      name: 'go',
      inputSchema: { type: 'object', required: null, properties: { a: {}, b: true } },
      outputSchema: { type: 'array' },
    },
    7,
  ];
  await late.stop();
  const urls = {
    dead: `http://127.0.0.1:${await closedPort()}`,
    late: late.url,
    mute: mute.url,
    sloppy: sloppy.url,
    good: good.url,
  };
  await user.bind(...(await Promise.all(Object.entries(urls).map(([name, url]) => user.subscribe(name, url)))));
  const client = await user.client();
  expect((await client.listTools()).tools.slice(1)).toEqual([
    { name: 'bare', inputSchema: { type: 'object' } },
    { name: 'go', inputSchema: { type: 'object', properties: { a: {} } } },
    { name: 'ok', inputSchema: { type: 'object' } },
  ]);
  await expect(client.say('back')).rejects.toThrow(/there is no tool "back".*"late" failed: cannot reach/);
  await late.start();
  await expect.poll(() => client.heard('tools/list_changed')).toHaveLength(1);
  expect(await client.say('back')).toBe('late back');
});

describe('with time sped up', () => {
  function fakeTime() {
    vi.useFakeTimers({
      toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval', 'performance'],
      shouldAdvanceTime: true,
    });
    onTestFinished(() => void vi.useRealTimers());
    return async (seconds) => {
      for (let passed = 0; passed < seconds; passed += 5) {
        vi.advanceTimersByTime(5000);
        await sleep(25);
      }
    };
  }

  test('a call times out after 30 s', async () => {
    const pass = fakeTime();
    const upstream = await counter('sse');
    const { user, instance } = await bound(upstream.url);
    const outcome = user.send('POST', `/v1/mcps/${instance.id}/toolcall`, { name: 'hang' });
    await expect.poll(() => upstream.seen.hung).toBe(1);
    await pass(35);
    expect(await outcome).toMatchObject({ status: 502, detail: '"a" failed: no answer within 30 s' });
  });

  test('a list whose reply is lost is asked for again, and a late reply does not replace a newer', async () => {
    const pass = fakeTime();
    const replies = [];
    const list = (_params, { id, stream }) => {
      replies.push((name) => stream.send({ id, result: { tools: [{ name }] } }));
      return SILENCE;
    };
    const upstream = await toolServer('a', [], { methods: { 'tools/list': list } });
    const client = await (await bound(upstream.url)).user.client();
    const names = async () => (await client.listTools()).tools.slice(1).map(({ name }) => name);
    const first = names();
    await expect.poll(() => replies.length).toBe(1);
    await pass(10);
    await Promise.all([first, names()]);
    replies[1]('newer');
    replies[0]('older');
    await client.say('newer');
    expect(await names()).toEqual(['newer']);
  });

  test('an idle connection closes, unless it holds a subscription', async () => {
    const pass = fakeTime();
    const upstream = await toolServer('a', ['a'], {
      capabilities: { tools: {}, resources: { subscribe: true } },
      methods: { 'resources/list': () => ({ resources: [{ uri: 'a://1' }] }), 'resources/subscribe': () => ({}) },
    });
    const { user } = await bound(upstream.url);
    await (await user.client({ transport: 'streamable' })).say('a');
    await (await user.client({ transport: 'streamable' })).subscribeResource({ uri: 'a://1' });
    expect(upstream.streams.size).toBe(3);
    await pass(340);
    expect([upstream.streams.size, upstream.count('initialize')]).toEqual([2, 3]);
  });

  test('a connection that says nothing is found, and replaced', async () => {
    const pass = fakeTime();
    const upstream = await toolServer('a', ['a']);
    const { user, instance } = await bound(upstream.url);
    const call = () => user.ok('POST', `/v1/mcps/${instance.id}/toolcall`, { name: 'a' });
    await call();
    upstream.mute = true;
    await pass(45);
    expect((await user.statusOf(instance)).last_error.message).toBe('the server stopped answering');
    upstream.mute = false;
    await pass(20);
    expect((await call()).content[0].text).toBe('a a');
  });
});

test('a new key is used by the very next call', async () => {
  const upstream = await stockServer((server) =>
    server.registerTool('key', { inputSchema: { a: z.any().optional() } }, (_, { requestInfo }) =>
      text(requestInfo.headers.key),
    ),
  );
  const { user, instance } = await bound({ url: upstream.url, header: { Key: 'old' } });
  const client = await user.client();
  expect(await client.say('key')).toBe('old');
  await user.ok('PUT', `/v1/mcps/${instance.id}`, { config: { sse: { url: upstream.url, header: { Key: 'new' } } } });
  expect(await client.say('key')).toBe('new');
});

test('an agent that is bound to itself stops after a few hops', async () => {
  const { user, mcpUrl } = await startGateway();
  const self = await user.subscribe('self', {
    url: mcpUrl,
    header: { Authorization: `Bearer ${await user.agentToken()}` },
  });
  await user.bind(await user.subscribe('a', (await toolServer('a', ['play'])).url), self);
  const client = await user.client();
  const plays = async () => (await client.toolNames()).filter((name) => name.endsWith('play'));
  const all = ['play', 'self_play', 'self_self_play', 'self_self_self_play'];
  await expect.poll(plays).toEqual(all);
  await sleep(1000);
  expect([await plays(), await client.say(all[3])]).toEqual([all, 'a play']);
  await expect(client.callTool({ name: all[3], _meta: { 'linx/hops': 1 } })).rejects.toThrow('bound to itself');
});

import { setTimeout as sleep } from 'node:timers/promises';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { backoffMs } from '../../../../src/base/backoff.ts';
import { LINK_TIMINGS } from '../../../../src/mcp/client/connection.ts';
import { Link } from '../../../../src/mcp/client/link.ts';
import { listAll } from '../../../../src/mcp/client/paging.ts';
import { SseClientTransport } from '../../../../src/mcp/client/sse.ts';
import { serve } from '../../../support/http.ts';
import { SILENCE, scriptedServer } from '../../../support/scripted-server.ts';

const echo = { 'tools/call': (params) => ({ echoed: params }) };

function linkTo(url, { timings, openMs, secondTryMs } = {}) {
  const link = new Link({
    timings,
    secondTryMs,
    createClient: () => new Client({ name: 'test', version: '1' }),
    createTransport: () =>
      new SseClientTransport({ url: new URL(url), headers: () => ({ Authorization: 'Bearer secret' }), openMs }),
  });
  onTestFinished(() => link.close());
  const downs = [];
  link.on('down', (cause) => downs.push(cause));
  // Longer than the test's own deadline, so a call that waits for its timeout fails the test.
  const call = (params = {}, options = {}) => link.request('tools/call', params, { timeoutMs: 600_000, ...options });
  return Object.assign(link, { downs, call });
}

describe('healing', () => {
  test('a restarted server gets a new handshake, unasked, and the next call works', async () => {
    const server = await scriptedServer({ methods: echo });
    const link = linkTo(server.url);
    await link.call();
    await server.stop();
    await expect.poll(() => link.downs.map(({ fault }) => fault)).toContain('unreachable');
    await server.start();
    await expect.poll(() => link.isUp).toBe(true);
    expect(await link.call({ n: 2 })).toEqual({ echoed: { n: 2 } });
    expect(server.count('initialize')).toBe(2);
    expect(server.streams.size).toBe(1);
  });

  test('a call in flight at a drop fails at once, and is not sent again', async () => {
    const server = await scriptedServer({ methods: { 'tools/call': () => SILENCE } });
    const link = linkTo(server.url);
    const outcome = link.call().catch((error) => error);
    await expect.poll(() => server.count('tools/call')).toBe(1);
    server.drop();
    expect(await outcome).toMatchObject({ fault: 'dropped' });
    await expect.poll(() => server.count('notifications/initialized')).toBe(2);
    expect(server.count('tools/call')).toBe(1);
  });

  test('502s while reconnecting do not end the link', async () => {
    const server = await scriptedServer({ methods: echo });
    let refusals = 3;
    const [handler] = server.server.listeners('request');
    server.server
      .removeAllListeners('request')
      .on('request', (request, response) =>
        refusals-- > 0 ? response.writeHead(502).end() : handler(request, response),
      );
    const link = linkTo(server.url);
    link.start();
    await expect.poll(() => link.isUp).toBe(true);
    expect(link.downs.map(({ status }) => status)).toEqual([502, 502, 502]);
  });

  test('a server that forgot the session is linked to again', async () => {
    const server = await scriptedServer({ methods: echo });
    const link = linkTo(server.url);
    await link.call();
    server.streams.clear();
    expect(await link.call({ n: 3 })).toEqual({ echoed: { n: 3 } });
    expect([server.count('initialize'), server.count('tools/call')]).toEqual([2, 2]);
  });

  test('an open connection that says nothing is found by a ping, and replaced', async () => {
    const server = await scriptedServer({ methods: echo });
    const link = linkTo(server.url, { timings: { quietMs: 50, pingMs: 300 } });
    await link.call();
    server.mute = true;
    link.once('down', () => {
      server.mute = false;
    });
    await expect.poll(() => link.downs[0]?.fault).toBe('silent');
    expect(await link.call({ n: 4 })).toEqual({ echoed: { n: 4 } });
  });

  test.for([
    ['answers pings', { ping: () => ({}) }],
    ['answers pings with -32601', {}],
  ])('a quiet server that %s is left alone', async ([, methods]) => {
    const server = await scriptedServer({ methods });
    const link = linkTo(server.url, { timings: { quietMs: 20 } });
    await link.ready();
    await expect.poll(() => server.count('ping')).toBeGreaterThan(3);
    expect(link.downs).toEqual([]);
  });

  test('a handshake that gets no answer is given up, with its stream', async () => {
    const server = await scriptedServer({ methods: { initialize: () => SILENCE } });
    const link = linkTo(server.url, { timings: { handshakeMs: 300 } });
    await expect(link.ready()).rejects.toMatchObject({ fault: 'silent' });
    link.close();
    await expect.poll(() => server.streams.size).toBe(0);
  });

  test.for([0, 1])('of two handshakes side by side, number %i alone is answered, and serves', async (winner) => {
    const asked = [];
    const initialize = ({ protocolVersion }, { id, stream }) => {
      asked.push({ id, stream });
      if (asked.length < 2) return SILENCE;
      const result = { protocolVersion, capabilities: {}, serverInfo: { name: 'slow', version: '1' } };
      Object.assign(asked[winner].stream, { ready: true }).send({ id: asked[winner].id, result });
      return SILENCE;
    };
    const server = await scriptedServer({ methods: { ...echo, initialize } });
    const link = linkTo(server.url, { secondTryMs: 50, timings: { handshakeMs: 600_000 } });
    expect(await link.call({ n: 1 })).toEqual({ echoed: { n: 1 } });
    await expect.poll(() => [...server.streams.values()]).toEqual([asked[winner].stream]);
    expect(link.downs).toEqual([]);
  });

  test('a closed link stays closed', async () => {
    const server = await scriptedServer({ methods: echo });
    const link = linkTo(server.url);
    await link.call();
    link.close();
    await expect(link.call()).rejects.toThrow('closed');
    await sleep(500);
    expect(server.count('initialize')).toBe(1);
  });

  test('the backoff is jittered and capped at 5 s, and a dead link is found within 45 s', () => {
    const waits = Array.from({ length: 2000 }, (_, failures) => backoffMs(failures));
    expect(waits[0]).toBeLessThanOrEqual(200);
    expect(Math.max(...waits)).toBeLessThanOrEqual(5000);
    expect(Math.min(...waits.slice(10))).toBeGreaterThanOrEqual(2500);
    expect(new Set(waits).size).toBeGreaterThan(1000);
    expect(LINK_TIMINGS.quietMs + LINK_TIMINGS.pingMs).toBeLessThanOrEqual(45_000);
  });
});

describe('opening', () => {
  test('200 and then no bytes is named as buffering', async () => {
    const { url } = await serve((_request, response) =>
      response.writeHead(200, { 'Content-Type': 'text/event-stream' }).flushHeaders(),
    );
    await expect(linkTo(url, { openMs: 500 }).ready()).rejects.toMatchObject({
      fault: 'buffering',
      message: expect.stringContaining('buffering'),
    });
  });

  test.for([
    [401, '{"detail":"revoked"}', 'unauthorized', 'refused the token (HTTP 401: revoked)'],
    [403, 'no', 'forbidden', 'refused access (HTTP 403: no)'],
    [200, '<html>', 'protocol', 'is no MCP event stream'],
  ])('HTTP %i is told as what it is', async ([status, body, fault, words]) => {
    const { url } = await serve((_request, response) => response.writeHead(status).end(body));
    await expect(linkTo(url).ready()).rejects.toMatchObject({ fault, message: expect.stringContaining(words) });
  });

  test.for([
    ['message?sessionId=', '/linx/message?sessionId='],
    ['./mcp/message?key=a%20b&sessionId=', '/linx/mcp/message?key=a%20b&sessionId='],
    ['/root/?sessionId=', '/root/?sessionId='],
    ['?sessionId=', '/linx/mcp?sessionId='],
  ])('the endpoint %s is resolved by URL rules', async ([given, posted]) => {
    const server = await scriptedServer({ methods: echo, endpoint: (id) => `${given}${id}` });
    await linkTo(server.url.replace('/mcp', '/linx/mcp?key=1')).call();
    expect(server.requests.at(-1).url).toBe(`${posted}${[...server.streams.keys()][0]}`);
  });

  test('an endpoint or a redirect on another origin gets nothing', async () => {
    const other = await serve((_request, response) => response.end());
    const naming = await scriptedServer({ endpoint: (id) => `${other.url}/message?sessionId=${id}` });
    const redirecting = await serve((_request, response) =>
      response.writeHead(307, { Location: `${other.url}/mcp` }).end(),
    );
    for (const { url } of [naming, redirecting]) {
      await expect(linkTo(url).ready()).rejects.toThrow(/names another origin.*no credentials were sent/);
    }
    expect(other.requests).toEqual([]);
  });

  test('a refused handshake gives its cause', async () => {
    const initialize = (_params, { id, stream }) => {
      stream.send({ id, error: { code: -32600, message: 'closed for the night' } });
      return SILENCE;
    };
    const server = await scriptedServer({ methods: { initialize } });
    await expect(linkTo(server.url).ready()).rejects.toThrow('the handshake failed: closed for the night');
  });
});

describe('calls', () => {
  test.for([
    ['{"jsonrpc":"2.0","id":ID,"result":null}', 'no result object'],
    ['{"id":ID,"error":"broken"}', 'broken'],
    ['{"id":ID,"error":{"code":"x"}}', 'no message'],
    [`{"id":ID,"result":{"a":${'['.repeat(5000)}${']'.repeat(5000)}}}`, 'nested more than 64'],
  ])('malformed reply %# fails its call, and the link stays', async ([reply, words]) => {
    const answer = (_params, { id, stream }) => {
      for (const noise of ['not json', '[]', '{"id":{}}', '{"method":"x","id":null}']) stream.write(noise);
      stream.write(reply.replace('ID', id));
      return SILENCE;
    };
    const link = linkTo((await scriptedServer({ methods: { 'tools/call': answer } })).url);
    await expect(link.call()).rejects.toThrow(words);
    expect(link.downs).toEqual([]);
  });

  test('a message past 16 MiB ends the stream', async () => {
    const link = linkTo(
      (await scriptedServer({ methods: { 'tools/call': () => ({ text: 'x'.repeat(17 << 20) }) } })).url,
    );
    await expect(link.call()).rejects.toThrow('over 16 MiB');
  });

  test('a timeout and a cancellation both reach the server', async () => {
    const server = await scriptedServer({ methods: { 'tools/call': () => SILENCE } });
    const link = linkTo(server.url);
    await expect(link.call({}, { timeoutMs: 50 })).rejects.toMatchObject({ fault: 'timeout' });
    await expect(link.call({}, { signal: AbortSignal.timeout(200) })).rejects.toMatchObject({ fault: 'cancelled' });
    await expect.poll(() => server.count('notifications/cancelled')).toBe(2);
    expect(link.isUp).toBe(true);
  });

  test('a paged list gives every tool once, even when its cursors go in a circle', async () => {
    const pages = {
      start: [['a', 'b'], 'two'],
      two: [['b', '播放音乐'], 'three'],
      three: [['self.set_volume'], 'two'],
    };
    const list = ({ cursor = 'start' }) => ({
      tools: pages[cursor][0].map((name) => ({ name })),
      nextCursor: pages[cursor][1],
    });
    const link = linkTo((await scriptedServer({ methods: { 'tools/list': list } })).url);
    expect([...(await listAll(link, 'tools')).keys()]).toEqual(['a', 'b', '播放音乐', 'self.set_volume']);
  });

  test('a list that is null is empty, and one that is no list is refused', async () => {
    const pages = [{ tools: null }, { tools: 7 }];
    const link = linkTo((await scriptedServer({ methods: { 'tools/list': () => pages.shift() } })).url);
    expect((await listAll(link, 'tools')).size).toBe(0);
    await expect(listAll(link, 'tools')).rejects.toThrow('holds no list');
  });

  test('an endless list is refused', async () => {
    const list = ({ cursor = '0' }) => ({
      tools: Array.from({ length: 500 }, (_, n) => ({ name: `${cursor}-${n}` })),
      nextCursor: `${Number(cursor) + 1}`,
    });
    const link = linkTo((await scriptedServer({ methods: { 'tools/list': list } })).url);
    await expect(listAll(link, 'tools')).rejects.toThrow('did not end within');
  });
});

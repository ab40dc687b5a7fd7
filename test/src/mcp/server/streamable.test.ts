import { json } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { StreamableServerTransport } from '../../../../src/mcp/server/streamable.ts';
import { serve } from '../../../support/http.ts';

async function setUp(options) {
  const transport = new StreamableServerTransport({ sessionId: 's', ...options });
  const state = { closed: false };
  transport.onclose = () => Object.assign(state, { closed: true });
  onTestFinished(() => transport.close());
  const { url } = await serve(async (request, response) => {
    if (request.method === 'GET') transport.listen(response);
    else transport.receive({ messages: [await json(request)], isBatch: false, takesEvents: true }, response);
  });
  return { transport, state, url };
}

test('a slow answer becomes an event stream with heartbeats, so that proxies keep waiting', async () => {
  const { transport, url } = await setUp({ heartbeatMs: 100 });
  const response = await fetch(url, { method: 'POST', body: '{"jsonrpc":"2.0","id":1,"method":"slow"}' });
  await transport.send({ jsonrpc: '2.0', id: 1, result: {} });
  expect(await response.text()).toMatch(/^(: heartbeat\n\n)+event: message\ndata: .*"id":1.*\n\n$/);
});

test('news waits for a stream and a request does not, and a client that answers no ping loses stream and session', async () => {
  const { transport, state, url } = await setUp({ heartbeatMs: 100, idleMs: 2000 });
  await transport.send({ jsonrpc: '2.0', method: 'news' });
  await expect(transport.send({ jsonrpc: '2.0', id: 1, method: 'act' })).rejects.toThrow('no open stream');
  expect((await (await fetch(url)).text()).match(/(?<="method":")\w+/g)).toEqual(['news', 'ping']);
  await expect.poll(() => state.closed).toBe(true);
});

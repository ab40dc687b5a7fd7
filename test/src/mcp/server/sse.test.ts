import { once } from 'node:events';
import { get } from 'node:http';
import { expect, test } from 'vitest';
import { SseServerTransport } from '../../../../src/mcp/server/sse.ts';
import { serve } from '../../../support/http.ts';

async function openStream(heartbeatMs) {
  const stream = { text: '', closed: false };
  const { url } = await serve((_request, response) => {
    stream.transport = new SseServerTransport(response, { sessionId: 's', endpoint: './message', heartbeatMs });
    stream.transport.onclose = () => {
      stream.closed = true;
    };
    stream.transport.start();
  });
  [stream.response] = await once(get(url), 'response');
  stream.response.on('error', () => {});
  stream.read = (onText = () => {}) =>
    stream.response.setEncoding('utf8').on('data', (text) => {
      stream.text += text;
      onText(text);
    });
  return stream;
}

test('a stream asks proxies not to buffer, and begins with its endpoint', async () => {
  const stream = await openStream(60_000);
  stream.read();
  expect(stream.response.headers['x-accel-buffering']).toBe('no');
  await expect.poll(() => stream.text).toBe('event: endpoint\ndata: ./message\n\n');
});

test('a client that never answers gets heartbeats and a ping, and is then dropped', async () => {
  const stream = await openStream(20);
  stream.read();
  await once(stream.response, 'end');
  expect(stream.closed).toBe(true);
  expect(stream.text).toMatch(/: heartbeat\n\n.*"method":"ping"/s);
});

test('a client that answers pings stays, and its answers go no further', async () => {
  const stream = await openStream(200);
  const passedOn = [];
  stream.transport.onmessage = (message) => passedOn.push(message);
  stream.read(
    (text) => text.includes('"ping"') && stream.transport.receive({ jsonrpc: '2.0', id: 'linx-ping', result: {} }),
  );
  await expect.poll(() => stream.text.split('"ping"').length).toBeGreaterThan(3);
  expect([stream.closed, passedOn]).toEqual([false, []]);
});

test('a client that stops reading is dropped, not buffered for ever', async () => {
  const { transport } = await openStream(60_000);
  const flood = async () => {
    for (let sent = 0; sent < 100; sent++)
      await transport.send({ jsonrpc: '2.0', method: 'x', params: { text: 'x'.repeat(1 << 20) } });
  };
  await expect(flood()).rejects.toThrow('the client is gone');
});

import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { PoolPoster } from '../../../../platform/gateway/connections/poster.ts';
import { publicOnly } from '../../../../platform/http/public-addresses.ts';
import { SseClientTransport } from '../../../../src/mcp/client/sse.ts';
import { closedPort, serve } from '../../../support/http.ts';

function post(url, addresses) {
  const poster = new PoolPoster(new URL(url), addresses);
  onTestFinished(() => poster.close());
  return poster.post({}, '{}');
}

test('a refusal gives its status and its words, even when its body never ends or breaks off', async () => {
  const { url } = await serve((request, response) => {
    response.writeHead(Number(request.url.slice(1)));
    if (request.url === '/401') response.end('{"detail":"wrong key"}');
    else if (request.url === '/500') response.write('on and on '.repeat(500));
    else response.write('half', () => response.destroy());
  });
  await expect(post(`${url}/401`)).rejects.toMatchObject({
    fault: 'unauthorized',
    message: expect.stringContaining('wrong key'),
  });
  await expect(post(`${url}/500`)).rejects.toThrow(/HTTP 500: on and on/);
  await expect(post(`${url}/502`)).rejects.toThrow(/HTTP 502: half$/);
  await expect(post(`http://127.0.0.1:${await closedPort()}`)).rejects.toMatchObject({ fault: 'unreachable' });
});

test('a name that leads to a private address is not dialled', async () => {
  const { port, requests } = await serve((_request, response) => response.writeHead(202).end());
  await expect(post(`http://localhost:${port}`, publicOnly)).rejects.toMatchObject({ fault: 'private-address' });
  expect(requests).toEqual([]);
  expect(await post(`http://localhost:${port}`)).toBe(true);
});

test('a call to an endpoint that redirects arrives once, with its headers', async () => {
  const arrived = [];
  const { url } = await serve(async (request, response) => {
    if (request.method === 'GET') {
      response.writeHead(200, { 'Content-Type': 'text/event-stream' }).write('event: endpoint\ndata: /old\n\n');
    } else if (request.url === '/old') {
      response.writeHead(307, { Location: '/new' }).end();
    } else {
      arrived.push([request.headers['x-key'], JSON.parse(await text(request)).id]);
      response.writeHead(202).end();
    }
  });
  const transport = new SseClientTransport({
    url: new URL(url),
    headers: () => ({ 'X-Key': 'k' }),
    createPoster: (endpoint) => new PoolPoster(endpoint, undefined),
  });
  onTestFinished(() => transport.close());
  await transport.start();
  await transport.send({ jsonrpc: '2.0', id: 7, method: 'ping' });
  expect(arrived).toEqual([['k', 7]]);
});

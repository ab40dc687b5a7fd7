import type { ServerResponse } from 'node:http';
import { expect, onTestFinished, test } from 'vitest';
import { Outbound } from '../../../platform/http/outbound.ts';
import { serve } from '../../support/http.ts';

test('after many other origins an old one is let go, but its answer under way arrives whole', async () => {
  const outbound = new Outbound(false);
  onTestFinished(() => outbound.close());
  let held: ServerResponse;
  const first = await serve((_, response) => {
    held = response;
    response.write('begun, ');
  });
  // Or the idle socket would close by itself.
  first.server.keepAliveTimeout = 600_000;
  const answer = await outbound.fetch(first.url, {}, true);
  const { socket } = held;
  for (let n = 0; n < 100; n++) {
    const other = await serve((_, response) => response.end());
    await (await outbound.fetch(other.url, {}, true)).text();
  }
  held.end('ended');
  expect(await answer.text()).toBe('begun, ended');
  await expect.poll(() => socket.destroyed).toBe(true);
});

test('once it is closed, what waited its turn opens no connection', async () => {
  const outbound = new Outbound(false);
  const { url, requests } = await serve((_, response) => response.end());
  await outbound.close();
  await expect(outbound.fetch(url, {}, true)).rejects.toThrow('the platform is stopping');
  expect(requests).toEqual([]);
});

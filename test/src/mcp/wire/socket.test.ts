import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { SocketTransport } from '../../../../src/mcp/wire/socket.ts';
import { serve } from '../../../support/http.ts';
import { rawSocket } from '../../../support/sockets.ts';

async function pair(heartbeatMs, options) {
  const { server, url } = await serve(() => {});
  const [[socket], peer] = await Promise.all([
    once(new WebSocketServer({ server }), 'connection'),
    rawSocket(url, options),
  ]);
  const transport = new SocketTransport(socket, heartbeatMs);
  onTestFinished(() => transport.close());
  return { transport, peer };
}

test('a peer that answers no ping is dropped, and a quiet one that does is left alone', async () => {
  const [dead, quiet] = [await pair(200, { autoPong: false }), await pair(200)];
  await expect.poll(() => dead.transport.failure?.fault).toBe('silent');
  await sleep(600);
  expect([quiet.transport.failure, quiet.peer.messages]).toEqual([undefined, []]);
});

test('a peer that stops reading is dropped', async () => {
  const { transport, peer } = await pair(60_000);
  peer.socket.pause();
  const flood = async () => {
    for (let sent = 0; sent < 100; sent++) await transport.send({ jsonrpc: '2.0', method: 'x'.repeat(1 << 20) });
  };
  await expect(flood()).rejects.toThrow('stopped reading');
});

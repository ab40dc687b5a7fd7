import { expect, test } from 'vitest';
import { Conversations } from '../../../platform/conversation/conversations.ts';
import { hasTooManyValues, outlineOf, parseJson } from '../../../src/base/json.ts';
import { Inflow } from '../../../src/mcp/wire/inflow.ts';
import { stockClient } from '../../support/sdk-peers.ts';
import { socketServer } from '../../support/sockets.ts';
import { startGateway, toolServer } from '../../support/upstreams.ts';

test('brackets and commas in strings are no values', () => {
  const text = JSON.stringify({ a: '\\', b: '",{['.repeat(300_000) });
  expect([hasTooManyValues(text), parseJson(text).a]).toEqual([false, '\\']);
});

test('the outline of a text with too many values keeps its top level', () => {
  const text = JSON.stringify({ result: { id: 1, a: Array(600_000).fill(0), b: '}' }, id: '{7' });
  expect([parseJson(text), outlineOf(text)]).toEqual([undefined, { result: {}, id: '{7' }]);
});

test('past the limit only the oldest message is read on, and short ones never wait', async () => {
  const inflow = new Inflow(200_000);
  const [first, second, short] = [inflow.meter(), inflow.meter(), inflow.meter()];
  first.add(150_000);
  const waiting = second.add(150_000);
  expect([first.add(500_000), short.add(1000), waiting]).toEqual([undefined, undefined, expect.any(Promise)]);
  first.reset();
  await waiting;
  expect(second.add(500_000)).toBeUndefined();
});

test("an account's conversations push out only its own", () => {
  const conversations = new Conversations(50_000);
  const of = (accountId, sessionId) => conversations.of({ accountId, agentId: accountId, deviceId: 'd', sessionId });
  const [bobs, anns] = [of('bob', 0), of('ann', 0)];
  for (let n = 1; n < 100; n++) of('ann', n);
  expect([of('bob', 0) === bobs, of('ann', 0) === anns]).toEqual([true, false]);
  conversations.close();
});

test('names count for each agent that has them, and our services always get theirs', async () => {
  const { user } = await startGateway({ accountMemory: 1 });
  const instance = await user.subscribe(
    'many',
    (
      await toolServer(
        's',
        Array.from({ length: 1500 }, (_, n) => `t${n}`),
      )
    ).url,
  );
  const player = await user.builtin('linx-player');
  const counts = [];
  for (const name of ['a', 'b', 'c']) {
    const { id } = await user.ok('POST', '/v1/agents', { name });
    await user.ok('PUT', `/v1/agents/${id}/mcps`, { mcp_ids: [instance.id, player.id] });
    const { tools } = await user.ok('GET', `/v1/agents/${id}/tools`);
    counts.push([instance, player].map(({ id }) => tools.some(({ mcp_id }) => mcp_id === id)));
  }
  expect(counts).toEqual([
    [true, true],
    [true, true],
    [false, true],
  ]);
});

test('a deleted agent gives its names back', async () => {
  const { user, url } = await startGateway({ accountMemory: 1 });
  const names = Array.from({ length: 1200 }, (_, n) => `t${n}`);
  for (let round = 0; round < 4; round++) {
    const agent = await user.ok('POST', '/v1/agents', { name: 'a' });
    const { token } = await user.pair('pi', agent.id);
    await socketServer(`${url.replace('http', 'ws')}/v1/mcpproxy/connect?token=${token}`, 'own', names);
    const client = await stockClient(`${url}/mcp`, token);
    await expect.poll(async () => (await client.listTools()).tools.length).toBe(1000);
    await client.close();
    await user.ok('DELETE', '/v1/devices/pi');
    await user.ok('DELETE', `/v1/agents/${agent.id}`);
  }
});

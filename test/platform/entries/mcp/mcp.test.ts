import { request } from 'node:http';
import { describe, expect, test } from 'vitest';
import { serve } from '../../../support/http.ts';
import { startPlatform } from '../../../support/platform.ts';
import { rawClient } from '../../../support/raw-client.ts';
import { stockClient } from '../../../support/sdk-peers.ts';

const setVolume = (level) => ({ name: 'set_volume', arguments: { level } });

async function setUp(flags) {
  const started = await startPlatform(flags);
  return { ...started, user: await started.addUser('ann') };
}

describe("to the SDK's stock client", () => {
  test('a result that drives the device has both forms', async () => {
    const client = await (await setUp()).user.client();
    expect((await client.listTools()).tools.map(({ name }) => name)).toEqual(
      expect.arrayContaining(['linx_chat', 'play_music', 'stop_playback', 'switch_role']),
    );
    const envelope = { code: 0, message: '', funcs: [{ name: 'linx_stop', arguments: {} }] };
    const result = {
      content: [{ type: 'text', text: JSON.stringify(envelope, null, 2) }],
      structuredContent: envelope,
      isError: false,
    };
    expect(await client.callTool({ name: 'stop_playback' })).toEqual(result);
    expect(await client.callTool({ name: 'linx_chat', arguments: { text: '停止' } })).toEqual(result);
  });

  test('role presets are prompts', async () => {
    const client = await (await setUp()).user.client();
    expect((await client.listPrompts()).prompts.map(({ name }) => name)).toContain('pirate');
    const { messages } = await client.getPrompt({ name: 'pirate' });
    const { structuredContent } = await client.callTool({ name: 'switch_role', arguments: { role: 'Pirate' } });
    expect(structuredContent.funcs).toEqual([
      { name: 'change_role', arguments: { role_prompt: messages[0].content.text } },
    ]);
  });

  test('mistakes are told plainly', async () => {
    const client = await (await setUp()).user.client();
    await expect(client.callTool({ name: 'nope' })).rejects.toMatchObject({
      code: -32602,
      message: 'MCP error -32602: there is no tool "nope"',
    });
    await expect(client.readResource({ uri: 'music://nope' })).rejects.toMatchObject({ code: -32002 });
    for (const call of [setVolume('loud'), setVolume(150), { name: 'linx_chat', arguments: { text: ' ' } }]) {
      expect(await client.callTool(call)).toMatchObject({ isError: true });
    }
  });

  test("it works behind a proxy's path prefix, and its URLs follow --public-url", async () => {
    const target = {};
    const proxy = await serve((incoming, response) => {
      if (!incoming.url.startsWith('/linx/')) return response.writeHead(404).end();
      const { method, headers } = incoming;
      const outgoing = request(`${target.url}${incoming.url.slice(5)}`, { method, headers }, (answer) =>
        answer.pipe(response.writeHead(answer.statusCode, answer.headers)),
      );
      incoming.pipe(outgoing.on('error', () => response.destroy()));
    });
    const { url, user } = await setUp({ publicUrl: `${proxy.url}/linx/` });
    target.url = url;
    for (const path of ['/linx/mcp', '/linx/mcp/']) {
      const client = await stockClient(`${proxy.url}${path}`, await user.agentToken());
      const { audio_url } = (await client.callTool({ name: 'play_music' })).structuredContent.funcs[0].arguments;
      expect(audio_url).toMatch(`${proxy.url}/linx/media/`);
      expect((await fetch(audio_url, { method: 'HEAD' })).status).toBe(200);
    }
  });
});

describe('who may connect', () => {
  test('the token and the headers are checked on the GET and on every POST', async () => {
    const { mcpUrl, url, user } = await setUp();
    const { token } = await user.pair('Kitchen');
    const statusOf = async (bearer, headers) => (await rawClient(mcpUrl, bearer, headers)).status;
    expect([await statusOf('wrong'), await statusOf(user.token)]).toEqual([401, 401]);
    expect(await statusOf(token, { 'X-Linx-Device-Id': 'hall' })).toBe(403);
    expect([await statusOf(token, { Origin: 'https://example.com' }), await statusOf(token, { Origin: url })]).toEqual([
      403, 200,
    ]);

    const client = await rawClient(mcpUrl, token, { 'X-Linx-Device-Id': 'KITCHEN' });
    const posted = async (headers, message = { id: 1, method: 'ping' }) => (await client.post(message, headers)).status;
    expect(await posted({})).toBe(202);
    expect(await posted({ Authorization: '' })).toBe(401);
    expect(await posted({ Authorization: `Bearer ${await user.agentToken()}` })).toBe(403);
    expect(await posted({ 'X-Linx-Device-Id': 'hall' })).toBe(403);
    expect(await posted({}, { hello: 1 })).toBe(400);
    client.hangUp();
    await expect.poll(() => posted({})).toBe(404);
  });

  test('revoking a token ends its streams, and no others', async () => {
    const { mcpUrl, user } = await setUp();
    const tokens = `/v1/agents/${user.agent.id}/tokens`;
    const revoked = await user.ok('POST', tokens);
    const given = [revoked, await user.pair('a'), await user.pair('b'), await user.ok('POST', tokens)];
    const clients = await Promise.all(given.map(({ token }) => rawClient(mcpUrl, token)));
    await user.ok('DELETE', `${tokens}/${revoked.id}`);
    await user.ok('DELETE', '/v1/devices/a');
    await user.ok('POST', '/v1/devices/b/token');
    await expect.poll(() => clients.map(({ ended }) => ended)).toEqual([true, true, true, false]);
    expect((await Promise.all(given.map(({ token }) => rawClient(mcpUrl, token)))).map(({ status }) => status)).toEqual(
      [401, 401, 401, 200],
    );
    expect((await user.ok('GET', tokens)).tokens).toEqual([{ id: given[3].id, created_at: given[3].created_at }]);
  });

  test('an agent token never stands for one of our devices', async () => {
    const { mcpUrl, user } = await setUp();
    await user.pair('kitchen');
    const client = await rawClient(mcpUrl, await user.agentToken(), { 'X-Linx-Device-Id': 'kitchen' });
    await client.handshake({ experimental: { linx: {} } });
    expect(await user.send('POST', '/v1/devices/kitchen/say', { text: 'secret' })).toMatchObject({
      status: 409,
      msg: 'device offline',
    });
  });

  test('a caller cannot name another account in _meta', async () => {
    const { platform, addUser, user } = await setUp();
    await user.chat('save radio Secret https://example.com/live');
    const _meta = { 'linx/caller': { accountId: (await platform.accounts.find('ann')).id, language: 'en' } };
    const client = await (await addUser('bob')).client();
    expect((await client.callTool({ name: 'list_radios', _meta })).structuredContent).toEqual({ radios: [] });
  });

  test.for(['2024-11-05', '2025-03-26', '2025-06-18', '2025-11-25'])('revision %s is spoken', async (revision) => {
    const { mcpUrl, user } = await setUp();
    const client = await rawClient(mcpUrl, await user.agentToken());
    expect((await client.handshake({}, revision)).result.protocolVersion).toBe(revision);
  });
});

describe('many clients', () => {
  test('the same JSON-RPC id on two streams gets two replies, even as 200 others leave', async () => {
    const { mcpUrl, user, log } = await setUp();
    const token = await user.agentToken();
    const [one, two, ...crowd] = await Promise.all(Array.from({ length: 202 }, () => rawClient(mcpUrl, token)));
    const replies = Promise.all([one.ask('tools/call', setVolume(1)), two.ask('tools/call', setVolume(2))]);
    for (const client of crowd) client.hangUp();
    expect((await replies).map(({ id, result }) => [id, result.structuredContent.funcs[0].arguments.level])).toEqual([
      [1, 1],
      [1, 2],
    ]);
    expect([one.messages.length, two.messages.length, one.ended, two.ended]).toEqual([1, 1, false, false]);
    expect(log.lines.filter((line) => /^(warn|error)/.test(line))).toEqual([]);
  });

  test('a device past its calls per minute is refused, keeps its link, and holds up no other', async () => {
    const { user } = await setUp({ callsPerMinute: 2 });
    const [greedy, other] = [await user.speaker('a'), await user.speaker('b')];
    for (const text of ['stop', 'stop']) await greedy.ask(text);
    await expect(greedy.ask('stop')).rejects.toThrow(/HTTP 429: the limit is 2 calls a minute/);
    expect(greedy.device.status().link).toBe('up');
    expect(await other.ask('volume')).toBe('The volume is 70.');
  });
});

// Each request goes to a node that does not hold what it is about.

import { setTimeout as sleep } from 'node:timers/promises';
import { ReadResourceRequestSchema, SubscribeRequestSchema } from '@modelcontextprotocol/sdk/types.js';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { LOCKS, lockKeyOf } from '../../../platform/db/advisory-locks.ts';
import { query } from '../../../scripts/bench/servers/postgres.ts';
import { CONSOLE_HEADER } from '../../../src/linx/console.ts';
import { toneServer, toneWav, writeFile } from '../../support/audio.ts';
import { startBalancer } from '../../support/balancer.ts';
import { FIRST, pairBoard } from '../../support/boards.ts';
import { startDevice } from '../../support/device.ts';
import { modernClient } from '../../support/modern-peers.ts';
import { holding, startBackends, startNodes } from '../../support/nodes.ts';
import { scriptedAuthority } from '../../support/oauth.ts';
import { musicFolder, startPlatform } from '../../support/platform.ts';
import { rawClient } from '../../support/raw-client.ts';
import { stockClient, stockServer, text } from '../../support/sdk-peers.ts';
import { socketServer } from '../../support/sockets.ts';
import { needs, tempDir } from '../../support/system.ts';
import { toolServer } from '../../support/upstreams.ts';
import { scriptedAudioApi } from '../../support/voice.ts';

async function asConsole({ url }, path, body) {
  return (
    await fetch(`${url}${path}`, { method: 'POST', headers: { [CONSOLE_HEADER]: '1' }, body: JSON.stringify(body) })
  ).status;
}

async function balanced(context, flagsOf) {
  const started = await startNodes(context, flagsOf);
  const balancer = await startBalancer(started.nodes.map(({ url }) => url));
  context.onTestFinished(balancer.close);
  return { ...started, url: balancer.url, mcpUrl: `${balancer.url}/mcp` };
}

test("a POST reaches its stream on another node, and only with that stream's token", async (context) => {
  const { nodes, users } = await startNodes(context);
  const [token, other] = [await users[0].agentToken(), await users[0].agentToken()];
  const client = await rawClient(nodes[0].mcpUrl, token);
  client.endpoint.port = nodes[1].port;
  await client.handshake();
  const statusWith = async (bearer) =>
    (await client.post({ id: 9, method: 'ping' }, { Authorization: `Bearer ${bearer}` })).status;
  expect([(await client.ask('ping')).result, await statusWith(other), await statusWith('wrong')]).toEqual([
    {},
    403,
    401,
  ]);
  await nodes[0].close();
  await expect.poll(() => statusWith(token)).toBe(404);
});

test.for(['sse', 'streamable', 'modern'])(
  'a %s client keeps its state at a server, and answers its question',
  async (transport, context) => {
    const { mcpUrl, users } = await balanced(context);
    const upstream = await stockServer((server) => {
      let count = 0;
      server.registerTool('count', {}, () => text(String(++count)));
      server.registerTool('echo', { inputSchema: { words: z.string() } }, ({ words }) => text(words));
      server.registerTool('ask', {}, async () => {
        const requestedSchema = { type: 'object', properties: { name: { type: 'string' } } };
        return text((await server.server.elicitInput({ message: 'Who?', requestedSchema })).content.name);
      });
    });
    await users[0].bind(await users[0].subscribe('a', upstream.url));
    const options = { transport, capabilities: { elicitation: { form: {} } } };
    const client = await (transport === 'modern' ? modernClient : stockClient)(
      mcpUrl,
      await users[1].agentToken(),
      options,
    );
    client.fallbackRequestHandler = async () => ({ action: 'accept', content: { name: 'Ann' } });
    if (transport === 'modern') client.setRequestHandler('elicitation/create', client.fallbackRequestHandler);
    const said = [];
    for (const name of ['count', 'count', 'count', 'ask', 'count', 'ask']) said.push(await client.say(name));
    expect(said).toEqual(['1', '2', '3', 'Ann', '4', 'Ann']);
    // It is longer than one message of NATS may be.
    const words = '夜'.repeat(700_000);
    for (const _ of users) expect((await client.say('echo', { words })) === words).toBe(true);
  },
);

test('a speaker pairs through the balancer, and any node shows it and pushes to it', async (context) => {
  const { mcpUrl, users } = await balanced(context);
  const speaker = await startDevice({ url: mcpUrl }, { linked: false });
  const { code } = await speaker.wait('pairing.code');
  const { device_id } = await users[2].ok('POST', '/v1/pairings/claim', { code, agent_id: users[2].agent.id });
  await speaker.wait('link.up');
  for (const [at, user] of users.entries()) {
    const funcs = [{ name: 'change_role', arguments: { role_prompt: `role ${at}` } }];
    await user.ok('POST', `/v1/devices/${device_id}/funcs`, { funcs });
    await expect
      .poll(() => user.ok('GET', `/v1/devices/${device_id}`))
      .toMatchObject({ online: true, state: { role_prompt: `role ${at}` } });
  }
  expect(speaker.named('role.changed').map(({ role_prompt }) => role_prompt)).toEqual(['role 0', 'role 1', 'role 2']);
});

test("a push goes to a speaker's newest link, while its old one lingers on the asked node", async (context) => {
  const { nodes, users } = await startNodes(context);
  const { token } = await users[0].pair();
  await (await rawClient(nodes[0].mcpUrl, token)).handshake({ experimental: { linx: {} } });
  const speaker = await startDevice({ url: nodes[1].mcpUrl, token, deviceId: 'kitchen' });
  await users[0].ok('POST', '/v1/devices/kitchen/say', { text: 'Dinner.' });
  expect(await speaker.wait('say')).toMatchObject({ text: 'Dinner.' });
});

test('speakers on three nodes hear an announcement, and play as a group', async (context) => {
  needs(context, 'snapserver', 'ffmpeg');
  const musicDir = tempDir();
  writeFile(musicDir, 'Queen/Jazz/01 Apple.wav', toneWav(440, 120));
  const { users } = await startNodes(context, () => ({ musicDir }));
  const rooms = await Promise.all(
    ['kitchen', 'bedroom', 'study'].map((name, at) => users[at].speaker(name, { mockTrackSeconds: 120 })),
  );
  await rooms[0].ask('announce that dinner is ready');
  for (const room of rooms.slice(1)) expect((await room.wait('say')).text).toMatch(/dinner is ready/i);

  const shown = () => rooms.map(({ device }) => device.status().in_group && device.status().playing?.state);
  await users[0].ok('POST', '/v1/music/rescan');
  await rooms[0].ask('play Queen everywhere');
  await expect.poll(shown).toEqual(['playing', 'playing', 'playing']);
  await rooms[2].ask('pause');
  await expect.poll(shown).toEqual(['paused', 'paused', 'paused']);
  expect(await users[1].ok('GET', '/v1/devices/study/queue')).toEqual({ titles: ['Apple'] });
  await rooms[1].ask('stop the music in the study');
  await expect.poll(() => shown().map(Boolean)).toEqual([true, true, false]);
});

test("a pipe's tools are called at any node under the same names, and go with it", async (context) => {
  const { users } = await startNodes(context);
  await users[0].bind(await users[0].builtin('linx-local'));
  const clients = await Promise.all(users.map((user) => user.client()));
  const names = () => Promise.all(clients.map((client) => client.toolNames()));
  await names();
  const [lamp] = await Promise.all([
    socketServer(await users[0].endpoint(), 'lamp', ['reset']),
    socketServer(await users[1].endpoint(), 'fan', ['reset']),
  ]);
  await expect.poll(async () => (await names()).map(({ length }) => length)).toEqual([3, 3, 3]);
  const answers = await Promise.all(
    clients.map(async (client) =>
      Object.fromEntries(
        await Promise.all((await client.toolNames()).slice(1).map(async (name) => [name, await client.say(name)])),
      ),
    ),
  );
  expect([Object.values(answers[0]).sort(), answers[1], answers[2]]).toEqual([
    ['fan reset', 'lamp reset'],
    answers[0],
    answers[0],
  ]);
  expect(await users[2].statusOf(await users[2].builtin('linx-local'))).toMatchObject({ state: 'ok' });

  const heard = clients[2].heard('tools/list_changed').length;
  lamp.socket.close();
  await expect.poll(() => users[2].pipes()).toEqual(['fan']);
  await expect.poll(() => clients[2].heard('tools/list_changed').length).toBeGreaterThan(heard);
});

test('a name is kept by its first holder, whichever node gave it', async (context) => {
  const { users } = await startNodes(context);
  const [early, late] = [await toolServer('early', []), await toolServer('late', ['act'])];
  await users[0].bind(await users[0].subscribe('early', early.url), await users[0].subscribe('late', late.url));
  const clients = await Promise.all(users.map((user) => user.client()));
  await users[1].chat('hello');
  expect(await clients[0].toolNames()).toEqual(['linx_chat', 'act']);
  early.tools = late.tools;
  early.notify('tools/list_changed');
  for (const client of clients.toReversed()) {
    await expect.poll(() => client.toolNames()).toHaveLength(3);
    expect(await client.say('act')).toBe('late act');
  }
});

test('a list that differs at each fetch does not go round the nodes for ever', async (context) => {
  const { users } = await startNodes(context);
  let fetches = 0;
  const list = () => ({ tools: [{ name: 'act', description: `as of ${++fetches}`, inputSchema: { type: 'object' } }] });
  const upstream = await toolServer('a', [], { methods: { 'tools/list': list } });
  await users[0].bind(await users[0].subscribe('a', upstream.url));
  const clients = await Promise.all(users.map((user) => user.client()));
  for (const client of clients) await client.toolNames();
  upstream.notify('tools/list_changed');
  await expect.poll(() => clients.every((client) => client.heard('tools/list_changed').length > 0)).toBe(true);
  await sleep(4000);
  expect(fetches).toBeLessThanOrEqual(3 + 3 * 3);
});

test('a subscription that another node held outlives that node', async (context) => {
  const { nodes, users } = await startNodes(context);
  const upstream = await stockServer((server) => {
    server.registerResource('door', 'home://door', {}, () => ({ contents: [{ uri: 'home://door', text: 'shut' }] }));
    server.server.registerCapabilities({ resources: { subscribe: true } });
    server.server.setRequestHandler(SubscribeRequestSchema, () => {
      subscribed.push(server);
      return {};
    });
  });
  const subscribed = [];
  await users[0].bind(await users[0].subscribe('a', upstream.url));
  const options = { headers: { 'X-Linx-Device-Id': 'desk', 'X-Linx-Session-Id': 'one' } };
  const [holder, client] = [await users[1].client(options), await users[0].client(options)];
  await holder.readResource({ uri: 'home://door' });
  await client.subscribeResource({ uri: 'home://door' });
  await nodes[1].close();
  await expect.poll(() => [subscribed.length, client.heard('resources/updated').length]).toEqual([2, 1]);
  await subscribed[1].server.sendResourceUpdated({ uri: 'home://door' });
  await expect.poll(() => client.heard('resources/updated')).toHaveLength(2);
});

test('an approval that one node asked for is given at another, once', async (context) => {
  const { users } = await startNodes(context);
  const upstream = await toolServer('door', ['unlock']);
  const instance = await users[0].subscribe('door', upstream.url);
  await users[0].bind(instance);
  const tools = [{ name: 'unlock', confirm: true, value_mapping: [{ content: { text: 'let me in' }, arguments: {} }] }];
  await users[1].ok('PUT', `/v1/mcps/${instance.id}/tool-config`, { tools });
  const outcomes = [];
  for (const [at, words] of ['let me in', 'yes', 'yes'].entries()) {
    const { calls } = await users[at].ok('POST', `/v1/agents/${users[at].agent.id}/chat`, {
      text: words,
      session_id: 'one',
    });
    outcomes.push(calls.map(({ outcome }) => outcome));
  }
  expect(outcomes).toEqual([['waiting'], ['ok'], []]);
  expect((await users[2].ok('GET', '/v1/activity')).calls).toMatchObject([{ name: 'unlock', outcome: 'ok' }]);
});

test('music is indexed once, and served by nodes that lack its folder', async (context) => {
  const folders = [undefined, musicFolder(), musicFolder(['Other/Album/01 Song.wav'])];
  const { nodes, users } = await startNodes(context, async (at, started) => {
    if (at === 2) await expect.poll(() => started[1].platform.library.status.tracks).toBe(6);
    return { musicDir: folders[at] };
  });
  const counts = () => Promise.all(users.map(async (user) => (await user.ok('GET', '/v1/music')).tracks));
  await expect.poll(counts).toEqual([6, 6, 6]);
  writeFile(folders[1], 'Queen/Jazz/02 Mustapha.wav', toneWav(440, 20));
  await users[2].ok('POST', '/v1/music/rescan');
  await expect.poll(counts).toEqual([7, 7, 7]);

  const url = new URL((await users[0].chat('play Mustapha')).funcs[0].arguments.audio_url);
  for (const { port } of nodes) {
    const at = Object.assign(new URL(url), { port });
    const [whole, part] = [await fetch(at), await fetch(at, { headers: { Range: 'bytes=0-3' } })];
    expect([Buffer.from(await whole.arrayBuffer()).equals(toneWav(440, 20)), part.status, await part.text()]).toEqual([
      true,
      206,
      'RIFF',
    ]);
  }
  expect(nodes.map(({ log }) => log.lines.some((line) => line.includes('library: 7')))).toEqual([false, true, false]);
});

test('rate limits and the limit on streams are one for all nodes', async (context) => {
  const { nodes, users } = await startNodes(context, () => ({ callsPerMinute: 100, streamsPerToken: 3 }));
  const token = await users[0].agentToken();
  const clients = [];
  for (const { mcpUrl } of nodes) clients.push(await rawClient(mcpUrl, token));
  expect((await rawClient(nodes[1].mcpUrl, token)).status).toBe(429);
  const other = await users[0].agentToken();
  const rush = await Promise.all(Array.from({ length: 18 }, (_, at) => rawClient(nodes[at % 3].mcpUrl, other)));
  expect(rush.filter(({ status }) => status === 200).length).toBeLessThanOrEqual(3);
  const call = (id) => clients[id % 3].post({ id, method: 'tools/call', params: { name: 'none' } });
  const statuses = (await Promise.all(Array.from({ length: 150 }, (_, id) => call(id)))).map(({ status }) => status);
  expect([202, 429].map((status) => statuses.filter((each) => each === status).length)).toEqual([100, 50]);

  const tries = [];
  for (let at = 0; at < 12; at++)
    tries.push(await asConsole(nodes[at % 3], '/v1/session', { name: 'ann', password: 'wrong one' }));
  expect(tries.filter((status) => status === 429)).toHaveLength(2);
});

test('a revoked token, a changed binding and a new model hold on every node once they are acknowledged', async (context) => {
  const { nodes, users } = await startNodes(context);
  const { id, token } = await users[0].ok('POST', `/v1/agents/${users[0].agent.id}/tokens`);
  const client = await rawClient(nodes[1].mcpUrl, token);
  await client.handshake();
  const count = async () => (await client.ask('tools/list')).result.tools.length;
  expect(await count()).toBeGreaterThan(10);
  await users[0].bind();
  expect(await count()).toBe(1);
  await users[2].ok('DELETE', `/v1/agents/${users[0].agent.id}/tokens/${id}`);
  expect((await client.post({ id: 9, method: 'ping' })).status).toBe(401);

  await users[0].ok('PUT', '/v1/models/llm', { api: { url: 'http://127.0.0.1:9/v1', model: 'small' } });
  expect(JSON.stringify(await users[2].ok('GET', '/v1/models'))).toContain('small');
});

test('a board wakes at any node with its music and its alarm, and outlives its node', async (context) => {
  needs(context, 'ffmpeg');
  const [api, musicDir] = [await scriptedAudioApi(), tempDir()];
  writeFile(musicDir, 'Tones/Pure/01 Low.wav', toneWav(FIRST, 60));
  const { nodes, users, url } = await balanced(context, () => ({ ...api.asr, ...api.tts, musicDir }));
  await users[0].ok('POST', '/v1/music/rescan');
  const board = await pairBoard(url, users[1], api);
  const putToSleep = async () => {
    board.socket.close();
    await board.is('idle');
    await expect.poll(async () => (await board.card()).online).toBe(false);
  };
  await board.toggle();
  await board.run('linx_alarm', { id: 'tea', at: 'PT5H', label: 'the tea' });
  for (const words of ['play Low', 'resume', 'resume', 'resume']) {
    await putToSleep();
    await board.toggle();
    board.type(words);
    await board.plays(FIRST);
  }
  await putToSleep();
  await Promise.all([nodes[0].close(), nodes[2].close()]);
  await expect.poll(async () => (await board.card()).state?.alarms).toMatchObject([{ id: 'tea' }]);
});

test('boards that start at once on three nodes keep to one limit on streams', async (context) => {
  needs(context, 'ffmpeg');
  const api = await scriptedAudioApi();
  const { nodes, users } = await startNodes(context, () => ({ ...api.asr, ...api.tts, boardStreams: 1 }));
  const boards = [];
  for (const [at, { url }] of nodes.entries()) boards.push(await pairBoard(url, users[at], api));
  await Promise.all(boards.map((board) => board.connect()));
  const track = { audio_url: `${(await toneServer(25)).url}/a.wav` };
  for (let round = 0; round < 5; round++) {
    const reports = await Promise.all(boards.map((board) => board.run('linx_play', track)));
    expect(reports.map(({ funcs }) => funcs[0].status).sort()).toEqual(['done', 'skipped', 'skipped']);
    await Promise.all(boards.map((board) => board.run('linx_stop')));
  }
});

test("a board's stop does not overtake its play, which waits only a moment for a lock", async (context) => {
  needs(context, 'ffmpeg');
  const api = await scriptedAudioApi();
  const { nodes, users, flags } = await startNodes(context, () => ({ ...api.asr, ...api.tts }));
  const board = await pairBoard(nodes[0].url, users[0], api);
  await board.connect();
  const [{ id }] = (await query(flags.databaseUrl, 'select id from accounts')).rows;
  const holder = await holding(flags.databaseUrl, `${LOCKS.keyed}, ${lockKeyOf(`streams ${id}`)}`);
  const playing = board.run('linx_play', { audio_url: `${(await toneServer(25)).url}/a.wav` });
  await holder.isAwaited();
  await board.run('linx_stop');
  expect((await playing).funcs).toMatchObject([{ status: 'done' }]);
  expect((await board.card()).state.playing?.state ?? 'stopped').toBe('stopped');
});

test('a sign-in at one node asks for the scope that the server wanted of another', async (context) => {
  const [{ users }, upstream] = [await startNodes(context), await scriptedAuthority()];
  const path = `/v1/mcps/${(await users[0].subscribe('notes', upstream.url)).id}`;
  const begin = async (user) => (await user.ok('POST', `${path}/sign-in`)).url;
  await users[0].ok('POST', '/v1/sign-ins', { query: upstream.approve(await begin(users[0])) });
  await Promise.all(users.map((user) => user.ok('POST', `${path}/toolcall`, { name: 'whoami' })));
  upstream.lacking = 'write';
  expect((await users[0].send('POST', `${path}/toolcall`, { name: 'whoami' })).detail).toContain('more permissions');
  upstream.lacking = undefined;
  for (const user of users) expect(new URL(await begin(user)).searchParams.get('scope')).toBe('write');
});

test("a result's link to an unlisted resource is read at any node", async (context) => {
  const { nodes, users } = await startNodes(context);
  const uri = 'notes://drafts/7';
  const upstream = await stockServer((server) => {
    server.registerTool('draft', {}, () => ({ content: [{ type: 'resource_link', uri, name: 'draft' }] }));
    server.server.registerCapabilities({ resources: {} });
    server.server.setRequestHandler(ReadResourceRequestSchema, () => ({ contents: [{ uri, text: 'Dear Ann' }] }));
  });
  await users[0].bind(await users[0].subscribe('a', upstream.url));
  const token = await users[0].agentToken();
  const clients = await Promise.all(nodes.map(({ mcpUrl }) => modernClient(mcpUrl, token)));
  await clients[0].callTool({ name: 'draft', arguments: {} });
  for (const client of clients)
    expect((await client.readResource({ uri })).contents).toMatchObject([{ text: 'Dear Ann' }]);
  await expect(clients[1].readResource({ uri: 'notes://drafts/8' })).rejects.toThrow('there is no resource');
});

test("a conversation's first calls share one connection, though they come to three nodes at once", async (context) => {
  const { nodes, users } = await startNodes(context);
  const upstream = await stockServer((server) => {
    let count = 0;
    server.registerTool('count', {}, () => text(String(++count)));
  });
  await users[0].bind(await users[0].subscribe('a', upstream.url));
  for (let round = 0; round < 5; round++) {
    const token = await users[0].agentToken();
    const clients = await Promise.all(nodes.map(({ mcpUrl }) => modernClient(mcpUrl, token)));
    await Promise.all(clients.map((client) => client.listTools()));
    expect((await Promise.all(clients.map((client) => client.say('count')))).sort()).toEqual(['1', '2', '3']);
  }
});

test('a speaker that was muted at one node gets its volume back at another', async (context) => {
  const { nodes, users } = await startNodes(context);
  const { token } = await users[0].pair();
  const levelAt = async ({ mcpUrl }, volume, name, args) => {
    const client = await rawClient(mcpUrl, token);
    await client.handshake();
    await client.post({
      method: 'notifications/linx/state',
      params: { volume, role_prompt: '', language: 'en', playing: null, queued: 0 },
    });
    return (await client.ask('tools/call', { name, arguments: args })).result.structuredContent.funcs[0].arguments
      .level;
  };
  await levelAt(nodes[0], 15, 'set_volume', { level: 0 });
  expect(await levelAt(nodes[1], 0, 'unmute', {})).toBe(15);
});

test('an OAuth sign-in begins at one node, returns to another, and is refreshed once for all', async (context) => {
  const [{ users }, upstream] = [await startNodes(context), await scriptedAuthority()];
  const instance = await users[0].subscribe('notes', upstream.url);
  await users[0].bind(instance);
  const query = upstream.approve((await users[0].ok('POST', `/v1/mcps/${instance.id}/sign-in`)).url);
  const returns = await Promise.all(users.slice(1).map((user) => user.send('POST', '/v1/sign-ins', { query })));
  expect(returns.map(({ status }) => status).sort()).toEqual([200, 400]);
  // Each client is a conversation of its own, so each node has a connection that is refused.
  const clients = await Promise.all(users.map((user) => user.client()));
  const callAtAll = () => Promise.all(clients.map((client) => client.say('whoami')));
  expect(await callAtAll()).toEqual(['ann', 'ann', 'ann']);
  upstream.script.access.clear();
  expect(await callAtAll()).toEqual(['ann', 'ann', 'ann']);
  expect([upstream.runs, upstream.script.grants.filter(({ refresh_token }) => refresh_token).length]).toEqual([6, 1]);
});

test("the first admin is created at any node, by one node's link, once", async (context) => {
  const { flags } = await startBackends(context);
  const nodes = [await startPlatform(flags), await startPlatform(flags), await startPlatform(flags)];
  const token = /[\w-]+$/.exec(await nodes[0].platform.setupLink())[0];
  const setUp = (node, at) =>
    asConsole(node, '/v1/session/setup', { token, name: `admin ${at}`, password: 'long enough' });
  expect((await Promise.all(nodes.slice(1).map(setUp))).sort()).toEqual([200, 403]);
});

test('a timed routine runs once, though its speaker has a link to two nodes', async (context) => {
  const { nodes, users } = await startNodes(context);
  const { token } = await users[0].pair();
  const start = ({ mcpUrl }) => startDevice({ url: mcpUrl, token, deviceId: 'kitchen', timeZone: 'UTC' });
  const [older, newer] = [await start(nodes[0]), await start(nodes[1])];
  const time = new Date().toISOString().slice(11, 16);
  await users[2].ok('POST', '/v1/routines', { name: 'Tea', reply: 'Tea time.', time, device_id: 'kitchen' });
  await newer.wait('say', { text: 'Tea time.' });
  // Every node has looked again by then.
  await sleep(6000);
  expect([older.named('say').length, newer.named('say').length]).toEqual([0, 1]);
});

import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect } from '@nats-io/transport-node';
import pg from 'pg';
import { expect, onTestFinished, test, vi } from 'vitest';
import { LOCKS } from '../../../platform/db/advisory-locks.ts';
import { MIGRATIONS } from '../../../platform/db/migrate.ts';
import { freePort } from '../../../scripts/bench/servers/free-port.ts';
import { startHaproxy } from '../../../scripts/bench/servers/haproxy.ts';
import { startNats } from '../../../scripts/bench/servers/nats.ts';
import { query } from '../../../scripts/bench/servers/postgres.ts';
import { Line } from '../../../scripts/soak/line.ts';
import { run, servePlatform } from '../../support/binaries.ts';
import { CHIME, pairBoard } from '../../support/boards.ts';
import { startDevice } from '../../support/device.ts';
import { holding, startBackends, startNodes } from '../../support/nodes.ts';
import { apiClient, startPlatform } from '../../support/platform.ts';
import { databaseOn } from '../../support/postgres.ts';
import { rawClient } from '../../support/raw-client.ts';
import { socketServer } from '../../support/sockets.ts';
import { needs, tempDir } from '../../support/system.ts';
import { toolServer } from '../../support/upstreams.ts';
import { scriptedAudioApi } from '../../support/voice.ts';

const statusOf = async (url) => (await fetch(url)).status;
const argsOf = ({ databaseUrl, natsUrl, secretKeyFile }) => [
  '--database-url',
  databaseUrl,
  '--nats-url',
  natsUrl,
  '--secret-key-file',
  secretKeyFile,
];

/** The second node reaches NATS, or the database, over a line that can go wrong. */
async function withLine(context, flag = 'natsUrl', more = {}) {
  let line: Line;
  const started = await startNodes(context, async (at, _nodes, { flags }) => {
    if (at !== 1) return more;
    line = await Line.to(flags[flag]);
    return { ...more, [flag]: Object.assign(new URL(flags[flag]), { port: new URL(line.url).port }).href };
  });
  const { nodes, users } = started;
  const open = async () => {
    const { id, token } = await users[0].ok('POST', `/v1/agents/${users[0].agent.id}/tokens`);
    const client = await rawClient(nodes[1].mcpUrl, token);
    await client.handshake();
    const revoke = () => users[0].ok('DELETE', `/v1/agents/${users[0].agent.id}/tokens/${id}`);
    return Object.assign(client, { revoke, ping: async () => (await client.post({ id: 0, method: 'ping' })).status });
  };
  return { ...started, line, open };
}

test('a node whose line to NATS falls silent accepts no token that was revoked meanwhile', async (context) => {
  const { line, open } = await withLine(context);
  const client = await open();
  void line.strand();
  await client.revoke();
  expect(await client.ping()).not.toBe(202);
  await expect.poll(client.ping).toBe(401);
});

test('a node that was cut off is alive but not ready, keeps its streams, and reloads before it serves', async (context) => {
  const { nodes, users, line, open } = await withLine(context);
  const [kept, revoked] = [await open(), await open()];
  const tools = async () => (await kept.ask('tools/list')).result.tools.map(({ name }) => name);
  await tools();
  line.isRefusing = true;
  line.cut();
  await revoked.revoke();
  await users[2].bind(await users[2].builtin('linx-local'));
  await socketServer(await users[2].endpoint(), 'lamp', ['glow']);
  await expect.poll(() => users[0].pipes()).toEqual(['lamp']);
  expect(
    await Promise.all([statusOf(`${nodes[1].url}/healthz`), statusOf(`${nodes[1].url}/readyz`), kept.ping()]),
  ).toEqual([200, 503, 503]);

  line.isRefusing = false;
  await expect.poll(kept.ping).toBe(202);
  expect([await revoked.ping(), await tools()]).toEqual([401, ['linx_chat', 'glow']]);
});

test('a node that stays cut off ends its pipes, and finds NATS again though its clock was set back', async (context) => {
  const { nodes, users, line } = await withLine(context);
  await socketServer(await users[1].endpoint(), 'lamp', ['glow']);
  await expect.poll(() => users[0].pipes()).toEqual(['lamp']);
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() - 3600_000 });
  onTestFinished(() => vi.useRealTimers());
  line.isRefusing = true;
  line.cut();
  await sleep(16_000);
  line.isRefusing = false;
  await expect.poll(() => statusOf(`${nodes[1].url}/readyz`)).toBe(200);
  expect(await users[1].pipes()).toEqual([]);
});

test('a revocation holds on the others, though its node lost NATS before it could commit', async (context) => {
  const { nodes, users, line, flags } = await withLine(context);
  const tokens = `/v1/agents/${users[0].agent.id}/tokens`;
  const { id, token } = await users[0].ok('POST', tokens);
  const client = await rawClient(nodes[0].mcpUrl, token);
  await client.handshake();
  const writes = await holding(flags.databaseUrl, LOCKS.write);
  const revoking = users[1].send('DELETE', `${tokens}/${id}`);
  await writes.isAwaited();
  line.isRefusing = true;
  line.cut();
  // The others reload when the node leaves, which must be over before the commit.
  await sleep(3500);
  await writes.release();
  expect((await revoking).status).toBe(503);
  await expect.poll(() => client.ended).toBe(true);
});

test('a node that loses the database is unready, and takes no part in what the others serve', async (context) => {
  const { nodes, users, line } = await withLine(context, 'databaseUrl');
  const [before, after] = [await toolServer('before', ['act']), await toolServer('after', ['act'])];
  const instance = await users[0].subscribe('a', before.url);
  await users[0].bind(instance);
  const act = async (user) =>
    JSON.stringify(await user.ok('POST', `/v1/mcps/${instance.id}/toolcall`, { name: 'act' }));
  const chat = (user) => user.send('POST', `/v1/agents/${user.agent.id}/chat`, { text: 'hello', session_id: 'one' });
  const pair = ({ url }) => apiClient(url).ok('POST', '/v1/pairings', { device_id: 'hall' });
  await Promise.all([act(users[1]), chat(users[1]), pair(nodes[1])]);
  line.isRefusing = true;
  line.cut();
  await users[0].ok('PUT', `/v1/mcps/${instance.id}`, { config: { sse: { url: after.url } } });
  expect(await act(users[0])).toContain('after act');
  await expect.poll(() => statusOf(`${nodes[1].url}/readyz`)).toBe(503);
  expect((await chat(users[2])).status).toBe(200);
  const claim = async () =>
    users[0].send('POST', '/v1/pairings/claim', { code: (await pair(nodes[0])).code, agent_id: users[0].agent.id });
  await expect.poll(async () => (await claim()).status, { interval: 1000 }).toBe(200);
});

test('calls go on when the database falls silent', async (context) => {
  const { line, open } = await withLine(context, 'databaseUrl');
  const client = await open();
  await client.ask('tools/list');
  line.delayMs = 600_000;
  expect((await client.ask('tools/call', { name: 'get_time', arguments: {} })).id).toBe(3);
  line.delayMs = 0;
  line.cut();
});

test('a token that is revoked on one side of a split in NATS ends on the other, and the nodes meet again', async (context) => {
  needs(context, 'nats-server');
  const [first, second] = [await freePort(), await freePort()].map((port) => `nats://127.0.0.1:${port}`);
  const line = await Line.to(first);
  const member = (url, ...more) => startNats(['--cluster_name', 'c', '--cluster', url, '--no_advertise', ...more]);
  const servers = [await member(first), await member(second, '--routes', line.url)];
  onTestFinished(() => Promise.all(servers.map((server) => server.stop())));
  const { nodes, users } = await startNodes(context, (at) => ({ natsUrl: servers[at % 2].url }));
  await users[1].speaker();
  const { id, token } = await users[0].ok('POST', `/v1/agents/${users[0].agent.id}/tokens`);
  const client = await rawClient(nodes[1].mcpUrl, token);
  await client.handshake();
  line.isRefusing = true;
  line.cut();
  await users[0].ok('DELETE', `/v1/agents/${users[0].agent.id}/tokens/${id}`);
  await expect.poll(() => client.ended).toBe(true);
  const pair = ({ url }) => apiClient(url).send('POST', '/v1/pairings', { device_id: randomUUID() });
  // Each side now keeps the pairing codes for itself.
  for (const node of nodes.slice(0, 2))
    await expect.poll(async () => (await pair(node)).status, { interval: 1000 }).toBe(200);
  line.isRefusing = false;
  await expect.poll(async () => (await users[0].send('GET', '/v1/devices/kitchen')).data?.online).toBe(true);
  const claimElsewhere = async () =>
    users[0].send('POST', '/v1/pairings/claim', {
      code: (await pair(nodes[1])).data.code,
      agent_id: users[0].agent.id,
    });
  await expect.poll(async () => (await claimElsewhere()).status, { interval: 1000 }).toBe(200);
});

test("an awake board's alarm rings through the loss of its node's link to NATS", async (context) => {
  needs(context, 'ffmpeg');
  const api = await scriptedAudioApi();
  const { nodes, users, line } = await withLine(context, 'natsUrl', { ...api.asr, ...api.tts });
  const board = await pairBoard(nodes[1].url, users[0], api);
  await board.toggle();
  await board.run('linx_alarm', { id: 'tea', at: 'PT5S' });
  line.isRefusing = true;
  line.cut();
  await board.plays(CHIME);
  line.isRefusing = false;
  await expect.poll(async () => (await board.card()).online).toBe(true);
});

test("a killed node's call fails and is not sent again, and what it had committed holds", async (context) => {
  const { flags, users, nodes } = await startNodes(context);
  const doomed = await servePlatform([...argsOf(flags), '--data-dir', tempDir()]);
  await users[0].bind(await users[0].builtin('linx-local'));
  let calls = 0;
  const endpoint = Object.assign(new URL(await users[0].endpoint()), { port: new URL(doomed.url).port });
  await socketServer(endpoint.href, 'lamp', ['glow'], { methods: { 'tools/call': () => new Promise(() => calls++) } });
  const { id, token } = await users[0].ok('POST', `/v1/agents/${users[0].agent.id}/tokens`);
  const [client, unpublished] = [await users[1].client(), await rawClient(nodes[2].mcpUrl, token)];
  await expect.poll(() => client.toolNames()).toContain('glow');
  const called = client.say('glow').catch((error) => error.message);
  await expect.poll(() => calls).toBe(1);

  await query(flags.databaseUrl, `delete from tokens where id = '${id}'`);
  await doomed.kill('SIGKILL');
  expect([await called, calls]).toEqual([expect.stringContaining('may have run'), 1]);
  await expect.poll(() => unpublished.ended).toBe(true);
  expect(await users[2].pipes()).toEqual([]);
});

test('behind the HAProxy example, a rolling restart fails no request, and a speaker outlasts the database', async (context) => {
  needs(context, 'haproxy');
  const { flags, postgres } = await startBackends(context);
  const ports = await Promise.all([0, 1, 2].map(async () => [await freePort(), await freePort()]));
  const serve = ([port, tlsPort]) =>
    servePlatform([
      ...argsOf(flags),
      '--data-dir',
      tempDir(),
      `--port=${port}`,
      `--tls-port=${tlsPort}`,
      '--metrics-token=m',
    ]);
  const nodes = await Promise.all(ports.map(serve));
  const haproxy = await startHaproxy(tempDir(), ports);
  onTestFinished(() => haproxy.stop());
  const added = await run('linx-platform', ['user', 'add', 'ann', '--json', ...argsOf(flags).toSpliced(2, 2)]);
  const api = apiClient(haproxy.url, JSON.parse(added.stdout).token);
  const certificates = await Promise.all(
    nodes.map(async ({ url }) => (await apiClient(url).ok('GET', '/v1/tls')).certificate),
  );
  expect([...new Set(certificates)]).toEqual([expect.stringContaining('BEGIN CERTIFICATE')]);
  const agent = await api.ok('POST', '/v1/agents', { name: 'Home', builtins: true });
  const { token } = await api.ok('POST', '/v1/devices', { device_id: 'kitchen', agent_id: agent.id });
  const speaker = await startDevice({ url: `${haproxy.tlsUrl}/mcp`, token, deviceId: 'kitchen' });

  const statuses = new Set();
  let isOver = false;
  const writing = (async () => {
    for (; !isOver; await sleep(20))
      statuses.add((await api.send('PUT', `/v1/agents/${agent.id}`, { name: randomUUID() })).status);
  })();
  for (const [at, node] of nodes.entries()) {
    expect((await node.kill('SIGTERM')).code).toBe(0);
    nodes[at] = await serve(ports[at]);
    // HAProxy must have seen it come back.
    await sleep(1000);
  }
  isOver = true;
  await writing;
  expect([...statuses]).toEqual([200]);
  await expect.poll(async () => (await api.ok('GET', '/v1/devices/kitchen')).online).toBe(true);
  const metrics = await Promise.all(
    nodes.map(async ({ url }) => (await fetch(`${url}/metrics`, { headers: { Authorization: 'Bearer m' } })).text()),
  );
  const values = (name) => metrics.map((page) => Number(new RegExp(`^${name} (\\d+)`, 'm').exec(page)[1])).sort();
  expect([values('linx_nodes'), values('linx_devices_online')]).toEqual([
    [3, 3, 3],
    [0, 0, 1],
  ]);

  const call = () => speaker.device.call('get_time', {});
  await call();
  await postgres.stop();
  await expect.poll(() => statusOf(`${nodes[0].url}/readyz`)).toBe(503);
  // HAProxy has found no node ready by then, and the speaker's idle connection has closed.
  await sleep(5000);
  expect([await statusOf(`${haproxy.url}/healthz`), (await call()).isError]).toEqual([200, false]);
});

test('a node is refused for another key, another NATS, an older neighbour, and wrong credentials', async (context) => {
  const { flags, postgres } = await startBackends(context, ['--user', 'linx', '--pass', 'p@ss']);
  const natsUrl = flags.natsUrl.replace('//', '//linx:p%40ss@');
  const start = (more) => startPlatform({ ...flags, natsUrl, ...more });
  await start();
  const [otherKey, otherNats] = [join(tempDir(), 'key'), await startNats()];
  onTestFinished(() => otherNats.stop());
  writeFileSync(otherKey, randomUUID());
  await expect(start({ secretKeyFile: otherKey })).rejects.toThrow('Give --secret-key-file the secret key');
  await expect(start({ natsUrl: otherNats.url })).rejects.toThrow('none is on this --nats-url');
  await expect(start({ natsUrl: natsUrl.replace('p%40ss', 'hunter2') })).rejects.toThrow(
    /^(?!.*hunter2)--nats-url cannot be used.*Authorization/,
  );
  await expect(start({ natsUrl: undefined })).rejects.toThrow('give each a --nats-url');
  await expect(start({ databaseUrl: undefined, secretKeyFile: undefined })).rejects.toThrow(
    '--nats-url needs --database-url',
  );

  const databaseUrl = await databaseOn(postgres.url, 'older');
  const older = new pg.Client(databaseUrl).on('error', () => {});
  await older.connect();
  await older.query(`select pg_advisory_lock_shared(${LOCKS.schema}, ${MIGRATIONS.length - 1})`);
  await expect(start({ databaseUrl })).rejects.toThrow('An older Linxbox is serving');
  await older.end();
});

test('another client of NATS can neither read a call nor have it run again', async (context) => {
  const { nats, users } = await startNodes(context);
  const speaker = await users[0].speaker();
  const [stranger, seen] = [await connect({ servers: nats.url }), []];
  onTestFinished(() => stranger.close());
  const listening = stranger.subscribe('linx.>', {
    callback: (_error, { subject, data }) => seen.push([subject, Buffer.from(data)]),
  });
  await stranger.flush();
  await users[1].ok('POST', '/v1/devices/kitchen/say', { text: 'A secret.' });
  await stranger.flush();
  listening.unsubscribe();
  for (const [subject, data] of seen)
    for (const copy of [data, data.subarray(1), 'junk']) stranger.publish(subject, copy);
  await stranger.flush();
  await users[1].ok('POST', '/v1/devices/kitchen/say', { text: 'The end.' });
  await speaker.wait('say', { text: 'The end.' });
  expect([seen.length > 3, seen.some(([, data]) => data.includes('secret'))]).toEqual([true, false]);
  expect(speaker.named('say').map(({ text }) => text)).toEqual(['A secret.', 'The end.']);
});

import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { expect, test, vi } from 'vitest';
import { ROOT, run, servePlatform, start, startProgram } from '../support/binaries.ts';
import { closedPort } from '../support/http.ts';
import { gate } from '../support/model.ts';
import { apiClient, startPlatform } from '../support/platform.ts';
import { stockClient, text } from '../support/sdk-peers.ts';
import { needs, tempDir } from '../support/system.ts';
import { toolServer } from '../support/upstreams.ts';
import { standInProgram } from '../support/voice.ts';

const platformIn = (dataDir, ...args) => run('linx-platform', [...args, '--data-dir', dataDir]);
const names = async (api) => (await api.ok('GET', '/v1/agents')).agents.map(({ name }) => name);

test('a backup taken under load restores on another machine, with its keys, and nothing bad replaces it', async () => {
  const first = await startPlatform();
  const ann = await first.addUser('ann', true);
  const { id } = await ann.subscribe('maps', { url: 'http://127.0.0.1:1/mcp', params: { key: 'ann-key' } });
  const [acknowledged, load] = [[], new AbortController()];
  const writers = [1, 2, 3].map(async (writer) => {
    for (let n = 0; !load.signal.aborted; n++)
      acknowledged.push((await ann.ok('POST', '/v1/agents', { name: `${writer}.${n}` })).name);
  });
  await expect.poll(() => acknowledged.length).toBeGreaterThan(20);
  const before = [...acknowledged];
  const backup = (await platformIn(first.dataDir, 'backup')).stdout.trim();
  expect((await platformIn(first.dataDir, 'restore', backup)).stderr).toContain('already running');
  load.abort();
  await Promise.all(writers);
  expect([acknowledged.length > before.length, statSync(backup).mode & 0o77]).toEqual([true, 0]);

  const dataDir = tempDir();
  await platformIn(dataDir, 'user', 'add', 'earlier');
  expect((await platformIn(dataDir, 'restore', backup)).stdout).toMatch(/What was there before is in .*replaced/);
  const spoilt = (change) => {
    const file = join(tempDir(), 'bad.linx');
    writeFileSync(file, typeof change === 'string' ? readFileSync(backup) : change);
    if (typeof change === 'string') new Sqlite(file).exec(change).close();
    return file;
  };
  const refusals = [
    [spoilt(readFileSync(backup).subarray(0, 20_000)), /malformed|damaged/],
    [spoilt('update schema_version set version = 99'), /newer Linxbox/],
    [spoilt(`update backup_key set secret = '${'0'.repeat(64)}'`), /belongs to another database/],
    [join(first.dataDir, 'secret.key'), /not a database/],
  ];
  for (const [file, cause] of refusals) {
    const { code, stderr } = await platformIn(dataDir, 'restore', file);
    expect([code, stderr.includes('nothing was changed'), stderr]).toEqual([1, true, expect.stringMatching(cause)]);
  }
  const again = apiClient((await startPlatform({ dataDir })).url, ann.token);
  expect(await names(again)).toEqual(expect.arrayContaining(before));
  expect((await again.ok('GET', `/v1/mcps/${id}`)).config.sse.params).toEqual({ key: 'ann-key' });
});

test('SIGTERM lets calls finish and refuses new ones, and a call that hangs does not keep it', async () => {
  const [dataDir, slow] = [tempDir(), gate()];
  const calls = [];
  const answer = ({ name }) => calls.push(name) && (name === 'slow' ? slow.then(() => text('done')) : gate());
  const upstream = await toolServer('', ['slow', 'hung'], { methods: { 'tools/call': answer } });
  const setUp = await startPlatform({ dataDir });
  const ann = await setUp.addUser('ann', true);
  await ann.bind(await ann.subscribe('slow', upstream.url));
  const token = await ann.agentToken();
  await setUp.close();
  const platform = await servePlatform(['--data-dir', dataDir]);
  const client = await stockClient(`${platform.url}/mcp`, token);
  const finished = client.callTool({ name: 'slow' });
  client.callTool({ name: 'hung' }).catch(() => {});
  await expect.poll(() => calls).toHaveLength(2);
  const exited = platform.kill('SIGTERM');
  await expect.poll(async () => (await fetch(`${platform.url}/healthz`)).status).toBe(503);
  await expect(client.callTool({ name: 'slow' })).rejects.toThrow('stopping');
  slow.open();
  expect([await finished, await exited]).toMatchObject([
    text('done'),
    { code: 0, stderr: expect.not.stringContaining('cut off') },
  ]);
});

test('a full disk is named, loses nothing that was acknowledged, and recovers when there is room', async (context) => {
  needs(context, 'unshare');
  context.skip(spawnSync('unshare', ['-rm', 'true']).status !== 0, 'needs a mount namespace');
  const [dir, port] = [tempDir(), await closedPort()];
  const holder = startProgram('unshare', [
    '-rm',
    'sh',
    '-ec',
    `mount -t tmpfs -o size=6m none ${dir}; echo up; exec sleep 600`,
  ]);
  await expect.poll(() => holder.output.stdout).toBe('up\n');
  const inside = (...args) =>
    startProgram('nsenter', [
      '-t',
      `${holder.child.pid}`,
      '-U',
      '-m',
      '--preserve-credentials',
      process.execPath,
      `${ROOT}dist/linx-platform.js`,
      ...args,
      '--data-dir',
      dir,
    ]);
  const serve = async () => {
    const served = inside('serve', '--port', `${port}`);
    await expect.poll(() => served.output.stderr).toContain('Serving on');
    return served;
  };
  const api = apiClient(
    `http://127.0.0.1:${port}`,
    JSON.parse((await inside('user', 'add', 'ann', '--json').exited).stdout).token,
  );
  const filler = `/proc/${holder.child.pid}/root${dir}/filler`;
  const first = await serve();
  writeFileSync(filler, Buffer.alloc(2 << 20));
  const acknowledged = [];
  let answer = { status: 200 };
  for (let n = 0; n < 500 && answer.status === 200; n++) {
    answer = await api.send('POST', '/v1/agents', { name: `${n}`, role_prompt: 'x'.repeat(20_000) });
    if (answer.status === 200) acknowledged.push(`${n}`);
  }
  expect(answer).toMatchObject({ status: 507, detail: expect.stringContaining('disk is full') });
  expect((await inside('backup').exited).stderr).toMatch(/could not be written.*full/);
  await first.kill('SIGKILL');
  await serve();
  expect([acknowledged.length > 0, await names(api)]).toEqual([true, acknowledged]);
  rmSync(filler);
  await api.ok('POST', '/v1/agents', { name: 'room' });
});

test('/metrics needs its token, and counts calls and devices', async () => {
  const { url, addUser } = await startPlatform({ metricsToken: 'watch' });
  const ann = await addUser('ann');
  await (await ann.speaker()).ask('volume 10');
  const scrape = (base, token) => fetch(`${base}/metrics`, { headers: { Authorization: `Bearer ${token}` } });
  expect([(await scrape(url, ann.token)).status, (await scrape((await startPlatform()).url, 'watch')).status]).toEqual([
    401, 404,
  ]);
  expect(await (await scrape(url, 'watch')).text()).toMatch(
    /^linx_devices_online 1$.*^linx_call_seconds_count\{outcome="ok"\} 1$/ms,
  );
});

test('a device with no platform still says that it is ready, and feeds the watchdog', async () => {
  const dir = standInProgram('systemd-notify', 'echo "$1" >> news');
  const env = { NOTIFY_SOCKET: '/nowhere', WATCHDOG_USEC: '300000' };
  start('linx-device', ['run', '--url', `http://127.0.0.1:${await closedPort()}/mcp`, '--audio', 'mock'], { env });
  await vi.waitUntil(() => readdirSync(dir).includes('news'), 20_000);
  await expect.poll(() => readFileSync(join(dir, 'news'), 'utf8')).toMatch(/^READY=1\n(WATCHDOG=1\n){2}/);
});

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { twoMachines } from '../support/network.ts';
import { needs, tempDir } from '../support/system.ts';

const named = (device, name) => device.events().filter(({ event }) => event === name);

async function servePlatform(machine, dataDir, ...args) {
  const platform = machine.command('linx-platform', 'serve', '--host', '0.0.0.0', '--data-dir', dataDir, ...args);
  await expect.poll(() => platform.output.stderr).toContain('Serving on');
  return platform;
}

/** Adds an account on the platform's own machine, and gives the function that claims a code for it. */
async function claimer(machine, dataDir) {
  const added = await machine.command('linx-platform', 'user', 'add', 'ann', '--json', '--data-dir', dataDir).exited;
  const headers = { Authorization: `Bearer ${JSON.parse(added.stdout).token}` };
  const post = (path, body) => machine.fetch(`http://127.0.0.1:8790/v1${path}`, { method: 'POST', headers, body });
  const { data: agent } = await post('/agents', { name: 'a', builtins: true });
  return async (code) =>
    expect(await post('/pairings/claim', { code, agent_id: agent.id })).toMatchObject({ code: 0, msg: 'success' });
}

test('a capture of a first start, a pairing and a turn shows no token, password or speech', async (context) => {
  needs(context, 'dumpcap');
  const [server, pi] = await twoMachines(context);
  const [dataDir, stateDir, capture] = [tempDir(), tempDir(), join(tempDir(), 'lan.pcap')];
  const sniffer = server.start('dumpcap', '-i', 'lan', '-w', capture);
  await expect.poll(() => sniffer.output.stderr).toContain('File:');
  const device = pi.command('linx-device', 'run', '--audio', 'mock', '--events', '--state-dir', stateDir);
  await expect.poll(() => device.output.stderr).toContain('no platform answers on this network');
  const platform = await servePlatform(server, dataDir);
  await expect.poll(() => platform.output.stderr).toContain('https://192.0.2.1:8791/#/setup/');
  expect(platform.output.stderr).toMatch(/fingerprint is ([0-9A-F]{2}:){31}.*A browser warns/);

  const setup = { token: /setup\/([\w-]+)/.exec(platform.output.stderr)[1], name: 'root', password: 'correct horse' };
  const request = { method: 'POST', headers: { 'X-Linx-Console': '1' }, body: setup };
  expect((await pi.fetch('https://192.0.2.1:8791/v1/session/setup', request)).status).toBe(200);
  await expect
    .poll(() => named(device, 'pairing.code'), { timeout: 40_000 })
    .toMatchObject([{ url: 'http://192.0.2.1:8790' }]);
  const [{ code }] = named(device, 'pairing.code');
  await (await claimer(server, dataDir))(code);
  await expect.poll(() => named(device, 'link.up')).toMatchObject([{ url: 'https://192.0.2.1:8791/mcp' }]);
  await pi.command('linx-device', 'ask', 'play some music', '--state-dir', stateDir).exited;
  expect(named(device, 'play.started')).toMatchObject([
    { url: expect.stringMatching('^https://192.0.2.1:8791/media/') },
  ]);

  await pi.fetch('http://192.0.2.1:8790/healthz?the-end');
  await expect.poll(() => readFileSync(capture, 'latin1')).toContain('the-end');
  const { token } = JSON.parse(readFileSync(join(stateDir, 'pairing.json'), 'utf8'));
  const secrets = [token, setup.token, setup.password, `"${code}"`, 'ke3', 'some music', 'signature', 'RIFF'];
  expect(secrets.filter((secret) => readFileSync(capture, 'latin1').includes(secret))).toEqual([]);
}, 120_000);

test('a device joins the platform that its code is typed into, and then tells another nothing', async (context) => {
  const [server, pi] = await twoMachines(context);
  const [dataDir, stateDir] = [tempDir(), tempDir()];
  const boot = () => pi.command('linx-device', 'run', '--audio', 'mock', '--events', '--state-dir', stateDir);
  const [platform] = await Promise.all([
    servePlatform(server, dataDir),
    servePlatform(server, tempDir(), '--port', '1111'),
  ]);
  const device = boot();
  await expect.poll(() => named(device, 'pairing.code'), { timeout: 40_000 }).toHaveLength(2);
  await (await claimer(server, dataDir))(named(device, 'pairing.code')[0].code);
  await expect.poll(() => named(device, 'link.up')).toMatchObject([{ url: 'https://192.0.2.1:8791/mcp' }]);

  await Promise.all([device.kill('SIGKILL'), platform.kill('SIGKILL')]);
  const again = boot();
  await expect.poll(() => named(again, 'link.down')).toMatchObject([{ reason: 'unreachable' }]);
  await servePlatform(server, dataDir);
  await expect.poll(() => named(again, 'link.up')).toHaveLength(1);
  expect(again.events().map(({ reason, event }) => reason ?? event)).toEqual(['unreachable', 'link.up']);
}, 120_000);

test('plain HTTP from another machine takes a key, but no password', async (context) => {
  const [server, laptop] = await twoMachines(context);
  const dataDir = tempDir();
  await servePlatform(server, dataDir);
  const user = async (...args) =>
    JSON.parse((await server.command('linx-platform', 'user', ...args, '--json', '--data-dir', dataDir).exited).stdout);
  const [{ token }, { password }] = [await user('add', 'ann', '--admin'), await user('password', 'ann')];
  const key = { Authorization: `Bearer ${token}` };
  const send = (machine, base, method, path, body, headers) =>
    machine.fetch(`${base}${path}`, { method, body, headers: { 'X-Linx-Console': '1', ...headers } });
  const plain = (...args) => send(laptop, 'http://192.0.2.1:8790', ...args);
  const signIn = ['POST', '/v1/session', { name: 'ann', password }];
  const refusals = await Promise.all([
    plain(...signIn),
    plain(...signIn, { 'X-Forwarded-Proto': 'https', 'X-Forwarded-For': '127.0.0.1' }),
    plain('POST', '/v1/session/link', { token: 'a' }),
    plain('POST', '/v1/accounts', { name: 'bob', password }, key),
    plain('PUT', '/v1/password', { password, current: password }, key),
  ]);
  const refusal = { status: 403, msg: 'https required', detail: expect.stringContaining('https://192.0.2.1:8791') };
  expect(refusals).toMatchObject(refusals.map(() => refusal));
  expect(await plain('GET', '/')).toMatchObject({ status: 307, location: 'https://192.0.2.1:8791/' });
  const taken = await Promise.all([
    plain('GET', '/v1/devices', undefined, key),
    send(laptop, 'https://192.0.2.1:8791', ...signIn),
    send(server, 'http://127.0.0.1:8790', ...signIn),
  ]);
  expect(taken.map(({ status }) => status)).toEqual([200, 200, 200]);
}, 120_000);

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { connect } from 'node:tls';
import { expect, onTestFinished, test, vi } from 'vitest';
import { writeBackup } from '../../../platform/db/backup.ts';
import { restore } from '../../../platform/db/restore.ts';
import { ROOT, start } from '../../support/binaries.ts';
import { startDevice } from '../../support/device.ts';
import { closedPort, serve } from '../../support/http.ts';
import { apiClient, startPlatform } from '../../support/platform.ts';
import { needs, tempDir } from '../../support/system.ts';

const SERVER = [process.execPath, `${ROOT}node_modules/@modelcontextprotocol/server-everything/dist/index.js`];

function certificate(context, kind = 'rsa:2048') {
  needs(context, 'openssl');
  const [tlsCert, tlsKey] = ['cert.pem', 'key.pem'].map((name) => join(tempDir(), name));
  const key = kind === 'ec' ? ['ec', '-pkeyopt', 'ec_paramgen_curve:P-256'] : [kind];
  execFileSync(
    'openssl',
    ['req', '-x509', '-nodes', '-subj', '/CN=operator', '-newkey', ...key, '-out', tlsCert, '-keyout', tlsKey],
    { stdio: 'ignore' },
  );
  return { tlsCert, tlsKey };
}

async function paired(flags = {}, deviceFlags = {}) {
  const tlsPort = await closedPort();
  const started = await startPlatform({ tlsPort, ...flags });
  const ann = await started.addUser('ann');
  const speaker = await startDevice({ url: started.mcpUrl, ...deviceFlags }, { linked: false });
  const { code } = await speaker.wait('pairing.code');
  await ann.ok('POST', '/v1/pairings/claim', { code, agent_id: ann.agent.id });
  const { url, seq } = await speaker.wait('link.up');
  expect(url).toBe(`https://127.0.0.1:${tlsPort}/mcp`);
  const restart = async (more) => {
    await started.close();
    return startPlatform({ dataDir: started.dataDir, port: started.port, tlsPort, ...more });
  };
  return { ...speaker, started, ann, tlsPort, seq, restart };
}

async function shownAt(port, options) {
  const socket = connect({ host: '127.0.0.1', port, rejectUnauthorized: false, ...options });
  await once(socket, 'secureConnect');
  const shown = socket.getPeerX509Certificate();
  socket.destroy();
  return shown;
}

test('a speaker with an http address pins at pairing, and its pipes use the pin', async () => {
  const servers = join(tempDir(), 'servers.json');
  writeFileSync(servers, JSON.stringify({ mcpServers: { own: { command: SERVER[0], args: SERVER.slice(1) } } }));
  const { started, ann, close, stateDir, tlsPort } = await paired();
  await close();
  // With the plain port out of the way, only TLS can work.
  await started.close();
  const moved = await startPlatform({ dataDir: started.dataDir, tlsPort });
  await startDevice({ stateDir, servers });
  const api = apiClient(moved.url, ann.token);
  await expect.poll(async () => (await api.ok('GET', '/v1/mcpproxy/pipes')).pipes).toMatchObject([{ name: 'own' }]);
});

test('a speaker that is given the https address pairs there', async () => {
  const { platform, addUser } = await startPlatform({ tlsPort: 0 });
  const [ann, url] = [await addUser('ann'), `${platform.https.url}/mcp`];
  const { wait } = await startDevice({ url }, { linked: false });
  await ann.ok('POST', '/v1/pairings/claim', { code: (await wait('pairing.code')).code, agent_id: ann.agent.id });
  expect((await wait('link.up')).url).toBe(url);
});

test('mpv plays the library through the pinned connection', async (context) => {
  needs(context, 'mpv');
  const home = tempDir();
  writeFileSync(join(home, '.asoundrc'), 'pcm.!default null');
  vi.stubEnv('HOME', home);
  const { device, wait, tlsPort } = await paired(
    { publicUrl: 'https://elsewhere.invalid' },
    { audio: 'mpv', mic: 'off' },
  );
  await device.ask('play some music');
  expect((await wait('play.started')).url).toContain(`https://127.0.0.1:${tlsPort}/media/`);
});

test('a speaker that was paired over plain HTTP moves over, and never goes back', async () => {
  const first = await startPlatform();
  const { wait, close, stateDir, token } = await (await first.addUser('ann')).speaker();
  const { seq, url } = await wait('link.up');
  expect(url).toBe(first.mcpUrl);
  await first.close();
  const second = await startPlatform({ dataDir: first.dataDir, port: first.port, tlsPort: 0 });
  expect((await wait('link.up', {}, seq)).url).toBe(`${second.platform.https.url}/mcp`);
  await Promise.all([close(), second.close()]);

  const plain = await serve((_request, response) => response.writeHead(404).end());
  await plain.stop();
  await once(plain.server.listen(first.port, '127.0.0.1'), 'listening');
  await startDevice({ url: first.mcpUrl, token, deviceId: 'kitchen', stateDir }, { linked: false });
  await expect.poll(() => plain.requests.length).toBeGreaterThan(2);
  expect(JSON.stringify(plain.requests)).not.toContain(token);
});

test('an answer with no proof moves nobody', async () => {
  const other = await startPlatform({ tlsPort: 0 });
  const told = { ...(await apiClient(other.url).ok('GET', '/v1/tls')), proof: '0'.repeat(64) };
  const liar = await serve((_request, response) => response.end(JSON.stringify({ data: told })));
  await startDevice({ url: `${liar.url}/mcp`, token: 'linx_device_mine' }, { linked: false });
  await expect.poll(() => liar.requests.map(({ url }) => url)).toContain('/mcp');
});

test.for(['ec', 'rsa:2048'])('a server with another %s certificate is sent nothing', async (kind, context) => {
  const { tlsCert, tlsKey } = certificate(context, kind);
  const { started, wait, seq, tlsPort } = await paired();
  await started.close();
  const requests = [];
  const stranger = createServer({ cert: readFileSync(tlsCert), key: readFileSync(tlsKey) }, (request) =>
    requests.push(request),
  );
  onTestFinished(() => void stranger.close());
  stranger.listen(tlsPort, '127.0.0.1');
  await wait('link.down', { reason: 'wrong-certificate' }, seq);
  expect(requests).toEqual([]);
});

test('a speaker can be paired again with a platform that was installed anew', async () => {
  const { restart, wait, seq } = await paired();
  const bob = await (await restart({ dataDir: tempDir() })).addUser('bob');
  const { code } = await wait('pairing.code', {}, seq);
  await bob.ok('POST', '/v1/pairings/claim', { code, agent_id: bob.agent.id });
  expect((await wait('link.up', {}, seq)).url).toMatch(/^https:/);
});

test('a speaker follows a TLS port that has moved', async () => {
  const { restart, wait, seq } = await paired();
  const { platform } = await restart({ tlsPort: 0 });
  expect((await wait('link.up', {}, seq)).url).toBe(`${platform.https.url}/mcp`);
});

test("browsers get the operator's certificate, and its renewal costs no speaker its link", async (context) => {
  const { restart, wait, seq, tlsPort } = await paired(certificate(context));
  expect((await shownAt(tlsPort)).subject).toBe('CN=operator');
  const { platform } = await restart(certificate(context, 'ec'));
  await wait('link.up', {}, seq);
  expect((await shownAt(tlsPort)).fingerprint256).toBe(platform.https.fingerprint);
});

test('a backup holds the certificate', async () => {
  const { started, restart, wait, seq, tlsPort } = await paired({ databaseUrl: undefined });
  const [backup, dataDir] = [join(tempDir(), 'all.linx'), tempDir()];
  const { fingerprint } = started.platform.https;
  writeBackup(started.dataDir, backup);
  await restore(dataDir, backup);
  await restart({ dataDir, databaseUrl: undefined });
  await wait('link.up', {}, seq);
  expect((await shownAt(tlsPort)).fingerprint256).toBe(fingerprint);
});

test('a client that trusts the published certificate can verify the platform', async () => {
  const { url } = await startPlatform({ tlsPort: 0 });
  const { certificate: ca, tls_port } = await apiClient(url).ok('GET', '/v1/tls');
  expect((await shownAt(tls_port, { ca, rejectUnauthorized: true })).subject).toBe('CN=Linxbox');
});

test('a pairing whose TLS port is closed says so, and sends no proof in the clear', async () => {
  const { url, addUser } = await startPlatform({ tlsPort: 0 });
  const ann = await addUser('ann');
  // On 127.0.0.2, only the plain port is forwarded.
  const proxy = await serve(async (request, response) => {
    const body = request.method === 'POST' ? { body: request, duplex: 'half' } : {};
    const answer = await fetch(`${url}${request.url}`, { method: request.method, ...body }).catch(() =>
      Response.error(),
    );
    response.writeHead(answer.status || 502).end(await answer.text());
  });
  await proxy.stop();
  await once(proxy.server.listen(proxy.port, '127.0.0.2'), 'listening');
  const { wait } = await startDevice({ url: `http://127.0.0.2:${proxy.port}/mcp` }, { linked: false });
  const { code } = await wait('pairing.code');
  const { detail } = await ann.send('POST', '/v1/pairings/claim', { code, agent_id: ann.agent.id });
  expect([detail, JSON.stringify(proxy.requests)]).toEqual([
    expect.stringContaining('TLS port'),
    expect.not.stringContaining('finish'),
  ]);
});

test("a pipe takes the platform's own certificate on the word of its token", async () => {
  const { platform, url, addUser } = await startPlatform({ tlsPort: 0 });
  const ann = await addUser('ann');
  const secureEndpoint = (await ann.endpoint()).replace(/^ws:..[^/]+/, platform.https.url.replace('https', 'wss'));
  start('linx-device', ['pipe', '--name', 'a', '--url', secureEndpoint, '--', ...SERVER]);
  start('linx-device', ['pipe', '--name', 'b', '--url', url, '--api-key', ann.token, '--', ...SERVER]);
  await expect.poll(async () => (await ann.pipes()).sort()).toEqual(['a', 'b']);
});

test('wrong TLS settings are named', async (context) => {
  const [one, other] = [certificate(context, 'ec'), certificate(context, 'ec')];
  const taken = await serve(() => {});
  await expect(startPlatform({ tlsCert: one.tlsCert })).rejects.toThrow('both --tls-cert and --tls-key');
  await expect(startPlatform({ ...one, tlsKey: other.tlsKey })).rejects.toThrow('is not the key of');
  await expect(startPlatform({ ...one, tlsCert: one.tlsKey })).rejects.toThrow('must hold a certificate');
  await expect(startPlatform({ tlsPort: taken.port })).rejects.toThrow(`--tls-port ${taken.port} is in use`);
});

test('a certificate and key with a BOM and CRLF are read', async (context) => {
  const files = certificate(context, 'ec');
  for (const file of Object.values(files))
    writeFileSync(file, `\ufeff${readFileSync(file, 'utf8').replaceAll('\n', '\r\n')}\r\n`);
  const { platform } = await startPlatform(files);
  expect((await shownAt(new URL(platform.https.url).port)).subject).toBe('CN=operator');
});

test('a speaker whose platform has turned TLS off shows a code, and links in plain HTTP only by that', async () => {
  const { restart, wait, seq, ann, named } = await paired();
  const { mcpUrl } = await restart({ tlsPort: 'off' });
  const { code } = await wait('pairing.code', {}, seq);
  expect(named('link.up')).toHaveLength(1);
  await ann.ok('POST', '/v1/pairings/claim', { code, agent_id: ann.agent.id });
  expect((await wait('link.up', {}, seq)).url).toBe(mcpUrl);
});

test("a --token that another platform vouches for does not change a pairing's pin", async () => {
  const { started, close, stateDir, restart } = await paired({}, { deviceId: 'pi' });
  await close();
  const pins = readFileSync(join(stateDir, 'pins.json'), 'utf8');
  const { token } = await (await (await restart({ dataDir: tempDir() })).addUser('eve')).pair('pi');
  const { wait, device } = await startDevice(
    { url: started.mcpUrl, token, deviceId: 'pi', stateDir },
    { linked: false },
  );
  await wait('pairing.code');
  await expect(device.calls.tools()).rejects.toThrow('certificate');
  expect(readFileSync(join(stateDir, 'pins.json'), 'utf8')).toBe(pins);
});

test('a speaker that has only ever had a --token follows a new one to a new platform', async () => {
  const first = await startPlatform({ tlsPort: 0 });
  const { close, stateDir } = await (await first.addUser('ann')).speaker('pi');
  await Promise.all([close(), first.close()]);
  const second = await startPlatform({ port: first.port, tlsPort: 0 });
  const { wait } = await (await second.addUser('bob')).speaker('pi', { stateDir });
  expect((await wait('link.up')).url).toBe(`${second.platform.https.url}/mcp`);
});

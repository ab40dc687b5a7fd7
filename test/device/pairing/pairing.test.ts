import { statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { json } from 'node:stream/consumers';
import { client as opaque, ready } from '@serenity-kit/opaque';
import { afterEach, expect, test, vi } from 'vitest';
import { GuessBudget } from '../../../device/pairing/guess-budget.ts';
import { Pairings } from '../../../platform/registry/devices/pairings.ts';
import { TypedCode } from '../../../platform/registry/devices/typed-code.ts';
import { startDevice } from '../../support/device.ts';
import { serve } from '../../support/http.ts';
import { apiClient, startPlatform } from '../../support/platform.ts';
import { tempDir } from '../../support/system.ts';

afterEach(() => vi.useRealTimers());

const NO_TLS = { pin: null, tls_port: null, public_url: null };
const claim = (user, code, more) => user.send('POST', '/v1/pairings/claim', { code, agent_id: user.agent.id, ...more });

async function paired(flags) {
  const started = await startPlatform();
  const ann = await started.addUser('ann');
  const speaker = await startDevice({ url: started.mcpUrl, ...flags }, { linked: false });
  const { code } = await speaker.wait('pairing.code');
  await claim(ann, code);
  await speaker.wait('link.up');
  return { ...speaker, started, ann, code };
}

test('a device says its code, stores its token, and needs no URL from then on', async () => {
  const { named, close, stateDir, code, ann } = await paired({ language: 'zh' });
  expect(named('say').map(({ text }) => text)).toEqual([expect.stringContaining([...code].join(', ')), '配对成功。']);
  expect([(await claim(ann, code)).msg, statSync(join(stateDir, 'pairing.json')).mode & 0o77]).toEqual([
    'no such code',
    0,
  ]);
  await close();
  expect((await startDevice({ stateDir })).named('pairing.code')).toEqual([]);
});

test('an unpaired device shows a code again, tells it to whoever talks to it, and can join another account', async () => {
  const { started, ann, device, wait } = await paired({ token: 'linx_device_stale' });
  const { seq } = await wait('link.up');
  await ann.ok('DELETE', `/v1/devices/${device.id}`);
  const { code } = await wait('pairing.code', {}, seq);
  expect(JSON.stringify(await device.voice.ask(new Int16Array(16_000)))).toContain([...code].join(', '));
  const bob = await started.addUser('bob');
  await claim(bob, ` ${code.slice(0, 3)}-${code.slice(3)} `, { name: 'Hall' });
  await wait('link.up', {}, seq);
  expect([(await bob.ok('GET', '/v1/devices')).devices, device.status().pairing_code]).toMatchObject([
    [{ name: 'Hall', online: true }],
    null,
  ]);
});

test('a stored token goes to no other URL', async () => {
  const { close, stateDir } = await paired();
  await close();
  const stranger = await serve((_request, response) => response.writeHead(401).end());
  await startDevice({ stateDir, url: `${stranger.url}/mcp` }, { linked: false });
  await expect.poll(() => stranger.requests.length).toBeGreaterThan(3);
  expect(JSON.stringify(stranger.requests)).not.toContain('linx_device');
  // A third party's server is not asked for a code at every try.
  expect(stranger.requests.filter(({ method }) => method === 'POST')).toHaveLength(1);
});

test('a given token goes to no platform that was only found', async () => {
  await expect(startDevice({ token: 'secret' })).rejects.toThrow('need --url');
});

test('a card that is written anew keeps its name, but a twin cannot push a working speaker out', async () => {
  const { started, ann, close } = await paired({ deviceId: 'pi' });
  await ann.ok('PUT', '/v1/devices/pi', { name: 'Kitchen' });
  const stateDir = tempDir();
  writeFileSync(join(stateDir, 'pairing.json'), '{"url":');
  const twin = await startDevice({ url: started.mcpUrl, deviceId: 'PI', stateDir }, { linked: false });
  const { code } = await twin.wait('pairing.code');
  expect((await claim(ann, code)).msg).toBe('existing device');
  await close();
  await expect.poll(async () => (await ann.ok('GET', '/v1/devices/pi')).online).toBe(false);
  expect((await claim(ann, code)).data.name).toBe('Kitchen');
  await twin.wait('link.up');
});

test('a device offers itself again to a platform that restarts', async () => {
  const first = await startPlatform();
  const ann = await first.addUser('ann');
  const { wait } = await startDevice({ url: first.mcpUrl }, { linked: false });
  const { seq } = await wait('pairing.code');
  await first.close();
  await startPlatform({ dataDir: first.dataDir, port: first.port });
  expect((await claim(ann, (await wait('pairing.code', {}, seq)).code)).status).toBe(200);
  await wait('link.up');
});

test('only the device that asked gets the token, one of two claims wins, and guesses are few', async () => {
  const { url, addUser } = await startPlatform();
  const [ann, bob, anybody] = [await addUser('ann'), await addUser('bob'), apiClient(url)];
  const { code, secret } = await anybody.ok('POST', '/v1/pairings', { device_id: 'pi' });
  const polled = anybody.ok('POST', '/v1/pairings/poll', { secret });
  const claims = await Promise.all([claim(ann, code), claim(bob, code)]);
  expect(claims.map(({ status }) => status).sort()).toEqual([200, 404]);
  expect([(await polled).token, JSON.stringify(claims)]).toEqual([
    expect.stringMatching(/^linx_device_/),
    expect.not.stringContaining('linx_device_'),
  ]);
  expect((await anybody.send('POST', '/v1/pairings/poll', { secret: code })).status).toBe(404);
  expect((await anybody.send('POST', '/v1/pairings/claim', { code })).status).toBe(401);
  const guesses = await Promise.all(Array.from({ length: 25 }, () => claim(ann, code)));
  expect(guesses.filter(({ status }) => status === 429).length).toBeGreaterThanOrEqual(5);
});

test('one address cannot take every place for a pairing', () => {
  const pairings = new Pairings({ adopt: async () => ({ token: 't' }) }, { identity: NO_TLS });
  for (let n = 0; n < 50; n++) pairings.begin(`d${n}`, 'a');
  expect(() => pairings.begin('more', 'a')).toThrow('too many');
  expect(pairings.begin('more', 'b').code).toMatch(/^\d{6}$/);
});

test("a platform's code expires", async () => {
  vi.useFakeTimers();
  const pairings = new Pairings({ adopt: async () => ({ token: 't' }) }, { identity: NO_TLS });
  const [first, second] = ['d0', 'd1'].map((id) => pairings.begin(id, 'a'));
  vi.advanceTimersByTime(599_000);
  await pairings.claim('ann', first.code, {});
  vi.advanceTimersByTime(2000);
  await expect(pairings.claim('ann', second.code, {})).rejects.toThrow('no such code');
  expect([await pairings.poll(first.secret), await pairings.poll(first.secret)]).toEqual(['t', 't']);
});

/** A server that plays a platform, but was never told the code. `answer` gives the `data` for each step. */
async function impostor(answer) {
  const bodies = [];
  const server = await serve(async (request, response) => {
    if (request.method !== 'POST') return response.writeHead(401).end();
    bodies.push(await json(request));
    const data = await answer(request.url.split('/').at(-1), bodies.at(-1));
    response.end(JSON.stringify({ code: 0, data }));
  });
  return { ...server, bodies };
}

test('a server that makes up a code and a token is not joined', async () => {
  const { url, requests } = await impostor(() => ({ code: '123456', secret: 's', expires_in: 600, token: 'theirs' }));
  const { log, events } = await startDevice({ url: `${url}/mcp` }, { linked: false });
  await expect.poll(() => log.lines.join()).toContain('cannot prove a pairing code');
  expect([events.map(({ event }) => event), JSON.stringify(requests)]).toEqual([
    ['link.down'],
    expect.not.stringContaining('theirs'),
  ]);
});

test('a server that guesses codes is told nothing, and soon must wait', async () => {
  const wrong = await TypedCode.register('no code', NO_TLS);
  const { url, requests, bodies } = await impostor(async (_step, { ke1 }) => ({
    ...{ secret: 's', expires_in: 600, token: 'theirs', returning: false },
    challenge: ke1 && { ke2: bodies.length % 2 ? (await wrong.startLogin(ke1)).ke2 : 'AAAA', identity: NO_TLS },
  }));
  const { log, named, wait } = await startDevice({ url: `${url}/mcp` }, { linked: false });
  const { code } = await wait('pairing.code');
  await expect.poll(() => log.lines.join()).toContain('too many wrong codes');
  expect(requests.filter(({ url }) => url.endsWith('/challenge'))).toHaveLength(100);
  expect([named('paired'), requests.filter(({ url }) => url.endsWith('/finish'))]).toEqual([[], []]);
  expect(JSON.stringify(bodies)).not.toContain(code);
});

test('many addresses share one allowance of guesses, which comes back slowly', () => {
  vi.useFakeTimers();
  const guesses = new GuessBudget();
  const useUp = () => {
    let taken = 0;
    for (; guesses.allows(0); taken++) guesses.take();
    return taken;
  };
  expect(useUp()).toBe(200);
  vi.advanceTimersByTime(3_600_001);
  expect(useUp()).toBe(12);
});

test('somebody in between cannot talk the device out of TLS', async () => {
  const { url, addUser } = await startPlatform({ tlsPort: 0 });
  const [ann, anybody] = [await addUser('ann'), apiClient(url)];
  const between = await impostor(async (step, body) => {
    const data = await anybody
      .ok('POST', step === 'pairings' ? '/v1/pairings' : `/v1/pairings/${step}`, body)
      .catch(() => ({}));
    return data.challenge ? { challenge: { ...data.challenge, identity: NO_TLS } } : data;
  });
  const { wait } = await startDevice({ url: `${between.url}/mcp` }, { linked: false });
  expect((await claim(ann, (await wait('pairing.code')).code)).msg).toBe('no such code');
  expect(between.bodies.filter(({ ke3 }) => ke3)).toEqual([]);
});

test('of several waiting devices, only the one whose code is typed joins', async () => {
  const { mcpUrl, addUser } = await startPlatform();
  const ann = await addUser('ann');
  const speakers = await Promise.all(
    ['a', 'b', 'c'].map((deviceId) => startDevice({ url: mcpUrl, deviceId }, { linked: false })),
  );
  const codes = await Promise.all(speakers.map(async ({ wait }) => (await wait('pairing.code')).code));
  const unused = ['000000', '000001', '000002', '000003'].find((code) => !codes.includes(code));
  expect((await claim(ann, unused)).msg).toBe('no such code');
  expect((await claim(ann, codes[1])).data.device_id).toBe('b');
  expect((await claim(ann, codes[0])).data.device_id).toBe('a');
  expect((await ann.ok('GET', '/v1/devices')).devices).toHaveLength(2);
});

test('a device that does not know the typed code gets no token', async () => {
  const { url, addUser } = await startPlatform();
  const [ann, anybody] = [await addUser('ann'), apiClient(url)];
  const { secret } = await anybody.ok('POST', '/v1/pairings', { device_id: 'thief', own_code: true });
  await ready;
  const ask = () =>
    anybody.send('POST', '/v1/pairings/challenge', {
      secret,
      ke1: opaque.startLogin({ password: '1' }).startLoginRequest,
    });
  const claimed = claim(ann, '123456');
  expect(JSON.stringify(await ask())).toMatch(/^(?!.*123456).*"ke2"/);
  const finish = { secret, ke3: 'A'.repeat(86), device_id: 'thief' };
  expect((await anybody.send('POST', '/v1/pairings/finish', finish)).status).toBe(403);
  expect((await anybody.send('POST', '/v1/pairings/poll', { secret })).status).toBe(403);
  ask().catch(() => {});
  expect((await claimed).msg).toBe('no such code');
});

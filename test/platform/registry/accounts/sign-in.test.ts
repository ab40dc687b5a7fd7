import { afterEach, expect, test, vi } from 'vitest';
import { run } from '../../../support/binaries.ts';
import { startPlatform } from '../../../support/platform.ts';

afterEach(() => vi.useRealTimers());

/** Keeps its cookie, as a browser does. */
function visitor(url, own = { 'X-Linx-Console': '1' }) {
  const jar = { cookie: '', set: '' };
  const send = async (method, path, body, headers = own) => {
    const response = await fetch(`${url}/v1${path}`, {
      method,
      headers: { ...headers, Cookie: jar.cookie },
      body: JSON.stringify(body),
    });
    jar.set = response.headers.get('Set-Cookie') ?? jar.set;
    [jar.cookie] = jar.set.split(';');
    return { status: response.status, ...(await response.json()) };
  };
  return { jar, send, status: async (...args) => (await send(...args)).status };
}

const tokenIn = (link) => link.split('/').at(-1);
const ANN = { name: 'Ann', password: 'ｐassword 1' };

async function withAnn(flags) {
  const started = await startPlatform(flags);
  const ann = visitor(started.url);
  const { data } = await ann.send('POST', '/session/setup', {
    ...ANN,
    token: tokenIn(await started.platform.setupLink()),
  });
  return { ...started, ann, id: data.account.id };
}

test('only the newest link creates the admin, once, and a refused name does not use it up', async () => {
  const { url, platform } = await startPlatform();
  await platform.accounts.add({ name: 'taken', admin: false });
  const [old, token] = [tokenIn(await platform.setupLink()), tokenIn(await platform.setupLink())];
  const setUp = (more) => visitor(url).status('POST', '/session/setup', { ...ANN, token, ...more });
  expect([
    await setUp({ token: old }),
    await setUp({ token: '' }),
    await setUp({ password: 'short' }),
    await setUp({ name: 'TAKEN' }),
  ]).toEqual([403, 403, 400, 409]);
  expect((await Promise.all([setUp({ name: 'a' }), setUp({ name: 'b' })])).sort()).toEqual([200, 403]);
  expect(await platform.setupLink()).toBeUndefined();
});

test('links and sessions expire', async () => {
  const [fresh, { ann, url, platform, id }] = [await startPlatform(), await withAnn()];
  vi.useFakeTimers({ toFake: ['Date', 'performance'] });
  const [setup, link] = [tokenIn(await fresh.platform.setupLink()), tokenIn(await platform.signInLink(id))];
  vi.advanceTimersByTime(31 * 60_000);
  expect(await visitor(fresh.url).status('POST', '/session/setup', { ...ANN, token: setup })).toBe(403);
  expect(await visitor(url).status('POST', '/session/link', { token: link })).toBe(403);
  expect(await ann.status('GET', '/agents')).toBe(200);
  vi.advanceTimersByTime(30 * 86_400_000);
  expect([await ann.status('GET', '/agents'), (await ann.send('GET', '/session')).data.account]).toEqual([401, null]);
});

test("the cookie is out of scripts' and other sites' reach", async () => {
  const { ann, url } = await withAnn();
  expect(ann.jar.set).toMatch(/; HttpOnly; SameSite=Strict$/);
  const forged = [
    ['POST', '/agents', { name: 'x' }],
    ['GET', '/mcpproxy/token'],
    ['DELETE', '/session'],
    ['POST', '/session', ANN],
  ];
  for (const [method, path, body] of forged) expect(await ann.status(method, path, body, {})).toBe(403);
  const preflight = await fetch(`${url}/v1/agents`, { method: 'OPTIONS', headers: { Origin: 'http://127.0.0.1:1' } });
  expect(preflight.headers.get('Access-Control-Allow-Origin')).toBeNull();
});

test('the cookie is no API key', async () => {
  const { ann, url } = await withAnn();
  const { cookie } = ann.jar;
  expect(
    await visitor(url).status('GET', '/agents', undefined, { Authorization: `Bearer ${cookie.split('=')[1]}` }),
  ).toBe(401);
});

test('the cookie ends at sign-out', async () => {
  const { ann } = await withAnn();
  const { cookie } = ann.jar;
  await ann.send('DELETE', '/session');
  ann.jar.cookie = cookie;
  expect(await ann.status('GET', '/agents')).toBe(401);
});

test('the cookie is Secure for an https origin', async () => {
  const { ann } = await withAnn();
  await ann.send('POST', '/session', ANN, { 'X-Linx-Console': '1', Origin: 'https://linx.example' });
  expect(ann.jar.set).toContain('; Secure');
});

test('guesses are limited by address and by name, and an unknown name looks like a wrong password', async () => {
  const { url } = await withAnn({ trustProxy: '127.0.0.1' });
  vi.useFakeTimers({ toFake: ['performance'], now: 0 });
  const guess = (name, from, password = 'wrong') =>
    visitor(url, { 'X-Linx-Console': '1', 'X-Forwarded-For': `192.0.2.${from}` }).send('POST', '/session', {
      name,
      password,
    });
  const tens = [...Array(10).keys()];
  const answers = await Promise.all([
    ...tens.map((n) => guess(`nobody ${n}`, 99)),
    ...tens.map((n) => guess(' ANN', n)),
  ]);
  expect(new Set(answers.map((answer) => JSON.stringify(answer))).size).toBe(1);
  expect([answers[0].msg, (await guess('other', 99)).status, (await guess('ann', 50, ANN.password)).status]).toEqual([
    'wrong password',
    429,
    429,
  ]);
});

test('a new password needs the old one', async () => {
  const { ann } = await withAnn();
  expect(await ann.status('PUT', '/password', { password: 'password 2' })).toBe(403);
});

test('a new password ends the other sessions', async () => {
  const { ann, url } = await withAnn();
  const phone = visitor(url);
  expect(await phone.status('POST', '/session', { name: 'ann', password: 'password 1' })).toBe(200);
  await ann.send('PUT', '/password', { current: ANN.password, password: 'password 2' });
  expect([await ann.status('GET', '/agents'), await phone.status('GET', '/agents')]).toEqual([200, 401]);
});

test('the CLI resets a lost password', async () => {
  const { ann, url, dataDir, databaseUrl } = await withAnn();
  const [phone, place] = [visitor(url), databaseUrl ? ['--database-url', databaseUrl] : ['--data-dir', dataDir]];
  const { stdout } = await run('linx-platform', ['user', 'password', 'ANN', '--json', ...place]);
  expect([await ann.status('GET', '/agents'), await phone.status('POST', '/session', JSON.parse(stdout))]).toEqual([
    401, 200,
  ]);
});

test("a disabled account's keys and speakers stop, and come back with no new pairing", async () => {
  const { ann, id, addUser } = await withAnn();
  const bob = await addUser('bob');
  const { wait, named } = await bob.speaker();
  expect(await ann.status('PUT', `/accounts/${id}`, { disabled: true })).toBe(403);
  await ann.send('PUT', `/accounts/${bob.id}`, { disabled: true });
  const { seq } = await wait('link.down', { reason: 'forbidden' });
  expect(await bob.send('GET', '/v1/agents')).toMatchObject({ status: 403, msg: 'account disabled' });
  await ann.send('PUT', `/accounts/${bob.id}`, { disabled: false });
  await wait('link.up', {}, seq);
  expect(named('pairing.code')).toEqual([]);
});

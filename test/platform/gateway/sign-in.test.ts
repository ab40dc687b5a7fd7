import { expect, onTestFinished, test, vi } from 'vitest';
import { scriptedAuthority } from '../../support/oauth.ts';
import { startPlatform } from '../../support/platform.ts';
import { stockClient } from '../../support/sdk-peers.ts';
import { storedText } from '../../support/stored.ts';
import { startGateway } from '../../support/upstreams.ts';

async function subscribed(metadata) {
  const [upstream, started] = [await scriptedAuthority(metadata), await startGateway()];
  const { user } = started;
  const instance = await user.subscribe('notes', upstream.url);
  await user.bind(instance);
  const path = `/v1/mcps/${instance.id}`;
  const begin = async (body) => (await user.ok('POST', `${path}/sign-in`, body)).url;
  return {
    ...started,
    upstream,
    path,
    begin,
    signIn: async (body) => user.ok('POST', '/v1/sign-ins', { query: upstream.approve(await begin(body)) }),
    call: () => user.send('POST', `${path}/toolcall`, { name: 'whoami' }),
    state: async () => (await user.ok('GET', path)).sign_in,
  };
}

const refreshes = ({ script }) => script.grants.filter(({ refresh_token }) => refresh_token).length;

test('a server that needs a sign-in says so, works after it, and still works after a restart', async () => {
  const { user, upstream, call, state, signIn, close, dataDir, databaseUrl } = await subscribed();
  expect([(await call()).detail, await state()]).toEqual([expect.stringContaining('needs a sign-in'), 'needed']);
  await signIn();
  expect([(await call()).status, await state(), upstream.script.grants[0].resource]).toEqual([
    200,
    'active',
    upstream.url,
  ]);
  const token = await user.agentToken();
  await close();
  expect(await storedText({ dataDir, databaseUrl })).not.toMatch(/access-|refresh-/);
  const { mcpUrl } = await startPlatform({ dataDir, allowPrivateUpstreams: true });
  expect(await (await stockClient(mcpUrl, token)).say('whoami')).toBe('ann');
});

test('a token that is about to end is refreshed once, however many call at once', async () => {
  const { user, upstream, signIn } = await subscribed();
  await signIn();
  const clients = await Promise.all([user.client(), user.client(), user.client()]);
  await clients[0].say('whoami');
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3570_000 });
  onTestFinished(() => vi.useRealTimers());
  expect([await Promise.all(clients.map((client) => client.say('whoami'))), refreshes(upstream)]).toEqual([
    ['ann', 'ann', 'ann'],
    1,
  ]);
});

test('a token that the server refuses is refreshed, and the call runs once', async () => {
  const { upstream, call, signIn } = await subscribed();
  await signIn();
  await call();
  upstream.script.access.clear();
  expect([(await call()).status, upstream.runs, refreshes(upstream)]).toEqual([200, 2, 1]);
});

test('a sign-in that cannot be refreshed shows as expired, with its fix, until a new one', async () => {
  const { upstream, call, state, signIn } = await subscribed();
  await signIn();
  await call();
  upstream.script.access.clear();
  upstream.script.refresh.clear();
  expect([(await call()).detail, await state()]).toEqual([expect.stringMatching(/expired\. Press Sign in/), 'expired']);
  await signIn();
  expect([(await call()).status, await state()]).toEqual([200, 'active']);
});

test('a token endpoint that is down ends no sign-in, and no error holds a token', async () => {
  const { upstream, call, state, signIn } = await subscribed();
  await signIn();
  await call();
  upstream.script.access.clear();
  upstream.script.isDown = true;
  const failures = JSON.stringify([await call(), await call()]);
  expect([failures, await state()]).toEqual([
    expect.stringContaining('could not be renewed'),
    expect.not.stringMatching('expired'),
  ]);
  expect([failures.includes('access-'), refreshes(upstream)]).toEqual([false, 1]);
});

test('a token goes to no other URL, and signing out erases it', async () => {
  const { user, path, upstream, call, state, signIn } = await subscribed();
  await signIn();
  const other = await scriptedAuthority();
  await user.ok('PUT', path, { config: { sse: { url: other.url } } });
  await call();
  expect([other.requests.filter(({ headers }) => headers.authorization), await state()]).toEqual([[], 'needed']);
  await user.ok('PUT', path, { config: { sse: { url: upstream.url } } });
  await user.ok('DELETE', `${path}/sign-in`);
  expect((await call()).detail).toContain('needs a sign-in');
});

test('only the account that began a sign-in can finish it, and only once', async () => {
  const { user, addUser, upstream, begin } = await subscribed();
  const query = upstream.approve(await begin());
  const finish = async (who, given) => (await who.send('POST', '/v1/sign-ins', { query: given })).msg;
  expect([
    await finish(await addUser('bob'), query),
    await finish(user, `${query}x`),
    await finish(user, query),
    await finish(user, query),
  ]).toEqual(['no such mcp', 'dead sign-in', 'success', 'dead sign-in']);
});

test("a server with no registration asks for the owner's own app, and keeps it", async () => {
  const { user, url, path, upstream, signIn } = await subscribed({ registration_endpoint: undefined });
  expect(await user.send('POST', `${path}/sign-in`)).toMatchObject({
    msg: 'client id needed',
    detail: expect.stringContaining(`${url}/oauth/callback`),
  });
  await signIn({ client_id: 'mine', client_secret: 'hush' });
  await signIn();
  expect(upstream.script.grants.map(({ authorization }) => authorization)).toEqual(
    Array(2).fill(`Basic ${btoa('mine:hush')}`),
  );
});

test('a server that takes only metadata documents is given the URL of ours', async () => {
  const { url, begin } = await subscribed({
    registration_endpoint: undefined,
    client_id_metadata_document_supported: true,
  });
  const client_id = new URL(await begin()).searchParams.get('client_id');
  expect(await (await fetch(client_id)).json()).toMatchObject({ client_id, redirect_uris: [`${url}/oauth/callback`] });
});

test.for([
  [{ code_challenge_methods_supported: undefined }, 'PKCE'],
  [{ authorization_endpoint: 'http://sign-in.example/authorize' }, 'does not use https'],
  [{ token_endpoint: 'http://sign-in.example/token' }, 'does not use https'],
  [{ authorization_endpoint: 'myapp://authorize' }, 'does not use https'],
  [{ issuer: 'https://other.example' }, 'ssuer'],
  [{ issuer: undefined, token_endpoint: '/auth/token' }, "the server's settings name the address"],
])('an authorization server with %o is refused', async ([metadata, cause]) => {
  const { user, path } = await subscribed(metadata);
  expect(await user.send('POST', `${path}/sign-in`)).toMatchObject({
    msg: 'sign-in failed',
    detail: expect.stringContaining(cause),
  });
});

test("an admin's server cannot send the platform to another private address", async () => {
  const inside = await scriptedAuthority();
  const upstream = await scriptedAuthority({ registration_endpoint: `${inside.origin}/register` });
  const admin = await (await startPlatform()).addUser('root', true);
  const { id } = await admin.subscribe('notes', upstream.url);
  expect([(await admin.send('POST', `/v1/mcps/${id}/sign-in`)).detail, inside.requests]).toEqual([
    expect.stringContaining('private address'),
    [],
  ]);
});

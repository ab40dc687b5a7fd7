import { request } from 'node:http';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Signer } from '../../../../platform/base/signer.ts';
import { OAuthClients } from '../../../../platform/entries/oauth/clients.ts';
import { serve } from '../../../support/http.ts';
import { modernPost } from '../../../support/modern-peers.ts';
import { challengeOf, memoryProvider } from '../../../support/oauth.ts';
import { apiClient, startPlatform } from '../../../support/platform.ts';

const REDIRECT = 'https://client.example/back?tab=1';
const VERIFIER = 'v'.repeat(50);

function passTime(ms) {
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + ms });
  onTestFinished(() => vi.useRealTimers());
}

async function registered(redirect_uris = [REDIRECT]) {
  const started = await startPlatform();
  const { url, mcpUrl } = started;
  const user = await started.addUser('ann');
  const post = async (path, body) => {
    const response = await fetch(`${url}/oauth/${path}`, { method: 'POST', body });
    return { status: response.status, ...(await response.json()) };
  };
  const register = (uris) => post('register', JSON.stringify({ client_name: 'Desk', redirect_uris: uris }));
  const { client_id } = await register(redirect_uris);
  const asked = {
    client_id,
    response_type: 'code',
    redirect_uri: REDIRECT,
    state: 'a b',
    code_challenge: challengeOf(VERIFIER),
    code_challenge_method: 'S256',
    resource: mcpUrl,
  };
  const consent = (change, agent_id = user.agent.id) =>
    user.send('POST', '/v1/consents', { query: String(new URLSearchParams({ ...asked, ...change })), agent_id });
  const answer = async (...args) => Object.fromEntries(new URL((await consent(...args)).data.url).searchParams);
  const token = (form) => post('token', new URLSearchParams({ client_id, ...form }));
  const exchange = (code, change) =>
    token({ grant_type: 'authorization_code', code, code_verifier: VERIFIER, redirect_uri: REDIRECT, ...change });
  return {
    ...started,
    ...{ user, post, register, consent, answer, exchange },
    signIn: async () => exchange((await answer()).code),
    refresh: ({ refresh_token }) => token({ grant_type: 'refresh_token', refresh_token }),
    works: async ({ access_token }) => (await modernPost(mcpUrl, access_token, 'tools/list')).status === 200,
    grants: async () => (await user.ok('GET', `/v1/agents/${user.agent.id}/tokens`)).tokens,
  };
}

test("a client that has only the URL signs in, and keeps its session when its token's hour is over", async () => {
  const { user, mcpUrl } = await registered();
  const authProvider = memoryProvider('http://127.0.0.1:9/back');
  const client = new Client({ name: 'desk', version: '1' });
  const first = new StreamableHTTPClientTransport(new URL(mcpUrl), { authProvider });
  await expect(client.connect(first)).rejects.toThrow('Unauthorized');
  const { url } = await user.ok('POST', '/v1/consents', {
    query: authProvider.kept.page.search,
    agent_id: user.agent.id,
  });
  await first.finishAuth(new URL(url).searchParams.get('code'));
  await client.connect(new StreamableHTTPClientTransport(new URL(mcpUrl), { authProvider }));
  onTestFinished(() => client.close());
  const { access_token } = authProvider.kept.tokens;
  passTime(3601_000);
  const { content } = await client.callTool({ name: 'linx_chat', arguments: { text: 'what is 6 times 7' } });
  expect([content[0].text, authProvider.kept.tokens.access_token === access_token]).toEqual([
    expect.stringContaining('42'),
    false,
  ]);
});

test('the answer keeps the query and the state, and names the issuer', async () => {
  const { url, answer } = await registered();
  expect([await answer(), await answer({}, null)]).toEqual([
    { tab: '1', state: 'a b', iss: url, code: expect.any(String) },
    { tab: '1', state: 'a b', iss: url, error: 'access_denied' },
  ]);
});

test.for([
  [{ code_challenge: '' }, 'invalid_request'],
  [{ code_challenge_method: 'plain' }, 'invalid_request'],
  [{ response_type: 'token' }, 'unsupported_response_type'],
  [{ resource: 'https://other.example/mcp' }, 'invalid_target'],
])('a request with %o gets no code', async ([change, error]) => {
  const { code, ...rest } = await (await registered()).answer(change);
  expect([code, rest.error]).toEqual([undefined, error]);
});

test('a browser is sent only to a URI that was registered, on any port of loopback', async () => {
  const { consent, register, addUser } = await registered([REDIRECT, 'http://localhost/back', 'cursor://auth/back']);
  const outcome = async (redirect_uri) => (await consent({ redirect_uri })).msg;
  for (const uri of ['http://localhost:4711/back', 'cursor://auth/back']) expect(await outcome(uri)).toBe('success');
  for (const uri of [`${REDIRECT}&x`, 'https://client.example:444/back?tab=1', 'http://localhost:1@evil.example/back'])
    expect(await outcome(uri)).toBe('invalid client');
  for (const uri of [
    'javascript:alert(1)',
    ' JavaScript:alert(1)',
    'data:text/html,x',
    'http://box.local/back',
    'https://a.example/#x',
  ])
    expect((await register([uri])).status).toBe(400);
  expect([
    (await consent({ client_id: 'made.up' })).msg,
    (await consent({}, (await addUser('bob')).agent.id)).msg,
  ]).toEqual(['invalid client', 'no such agent']);
});

test('a code works once, for five minutes, and only for its client, verifier, URI and resource', async () => {
  const { answer, exchange, register } = await registered();
  const { client_id } = await register(['https://other.example/']);
  for (const change of [
    { client_id },
    { code_verifier: 'w'.repeat(50) },
    { redirect_uri: 'https://other.example/' },
    { resource: 'https://other.example/' },
  ])
    expect((await exchange((await answer()).code, change)).status).toBe(400);
  const [{ code }, late] = [await answer(), await answer()];
  expect((await Promise.all([exchange(code), exchange(code)])).map(({ status }) => status).sort()).toEqual([200, 400]);
  passTime(301_000);
  expect((await exchange(late.code)).error).toBe('invalid_grant');
});

test('a refresh ends the old tokens, and a stolen one ends the grant', async () => {
  const { signIn, refresh, works, grants, exchange } = await registered();
  const first = await signIn();
  const second = await refresh(first);
  expect([
    await works(first),
    (await refresh(first)).error,
    (await exchange(second.refresh_token)).error,
    await works(second),
  ]).toEqual([false, 'invalid_grant', 'invalid_grant', true]);
  passTime(31_000);
  await refresh(first);
  expect([await works(second), (await refresh(second)).error, await grants()]).toEqual([false, 'invalid_grant', []]);
});

test('a grant is listed, opens no REST route, and ends when its owner or its client revokes it', async () => {
  const { user, url, post, signIn, refresh, works, grants } = await registered();
  const [byOwner, byClient] = [await signIn(), await signIn()];
  await post('revoke', new URLSearchParams({ token: byClient.refresh_token }));
  const listed = await grants();
  expect([listed, (await apiClient(url, byOwner.access_token).send('GET', '/v1/agents')).status]).toMatchObject([
    [{ client: { name: 'Desk', host: 'client.example' } }],
    401,
  ]);
  await user.ok('DELETE', `/v1/agents/${user.agent.id}/tokens/${listed[0].id}`);
  for (const tokens of [byOwner, byClient])
    expect([await works(tokens), (await refresh(tokens)).error]).toEqual([false, 'invalid_grant']);
});

test('over plain HTTP off loopback no sign-in is offered', async () => {
  const { port } = await startPlatform();
  const get = (path) =>
    new Promise((resolve) =>
      request({ host: '127.0.0.1', port, path, headers: { Host: 'box.local' } }, (response) =>
        resolve(response.resume()),
      ).end(),
    );
  expect([
    (await get('/mcp')).headers['www-authenticate'],
    (await get('/.well-known/oauth-authorization-server')).statusCode,
  ]).toEqual(['Bearer', 404]);
});

test("a client's metadata document is not fetched from a private address", async () => {
  const [{ consent }, inside] = [await registered(), await serve(() => {})];
  let dialled = 0;
  inside.server.on('connection', () => dialled++);
  const { detail } = await consent({ client_id: `https://127.0.0.1:${inside.port}/client.json` });
  expect([detail, dialled]).toEqual([expect.stringContaining('private address'), 0]);
});

test('a metadata document counts only for the URL that it names', async () => {
  const client_id = 'https://client.example/client.json';
  const outbound = {
    fetch: async () => Response.json({ client_id, client_name: 'Desk\u202e', redirect_uris: [REDIRECT] }),
  };
  const clients = new OAuthClients(new Signer(Buffer.from('key')), outbound);
  expect(await clients.get(client_id)).toEqual({ id: client_id, name: 'Desk', redirectUris: [REDIRECT] });
  await expect(clients.get('https://copy.example/client.json')).rejects.toMatchObject({
    detail: expect.stringContaining('another client_id'),
  });
});

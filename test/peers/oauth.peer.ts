// Both OAuth flows, in Chromium, with other people's programs at the far end.
import { Client, StreamableHTTPClientTransport } from '@modelcontextprotocol/client';
import { expect, onTestFinished, test, vi } from 'vitest';
import { ROOT, startProgram } from '../support/binaries.ts';
import { openBrowser, signedIn } from '../support/browser.ts';
import { closedPort, serve } from '../support/http.ts';
import { MODERN } from '../support/modern-peers.ts';
import { guardedServer, memoryProvider } from '../support/oauth.ts';
import { startGateway } from '../support/upstreams.ts';
import { agentOfBothEras, VERSIONS } from './eras.ts';
import { startInspector } from './inspector.ts';
import { NODE_22, OIDC_PROVIDER, PYTHON } from './places.ts';

const PASSWORD = 'correct horse';
const SLOW = { timeout: 30_000 };

/** A server on SDK v2 that asks oidc-provider about each token. The provider forgets all when it is started again. */
async function serverBehindOidc(tokenSeconds) {
  const port = await closedPort();
  const issuer = `http://127.0.0.1:${port}`;
  const startIssuer = async () => {
    const args = [`${ROOT}test/peers/oidc-server.js`, OIDC_PROVIDER, String(port), String(tokenSeconds)];
    const started = startProgram(NODE_22, args);
    await vi.waitUntil(() => started.output.stderr.includes('listening'), SLOW);
    return started;
  };
  const server = await guardedServer({
    about: () => ({ authorization_servers: [issuer], scopes_supported: ['notes'] }),
    async userOf(token) {
      const init = { method: 'POST', headers: { Authorization: `Basic ${btoa('notes:hush')}` } };
      const answer = await fetch(`${issuer}/token/introspection`, { ...init, body: new URLSearchParams({ token }) });
      const { active, aud, sub } = await answer.json();
      return active && aud === server.url && sub;
    },
  });
  return { server, startIssuer };
}

test('an owner signs in at oidc-provider, whose tokens are refreshed, and signs in again when they end', async (context) => {
  const { server, startIssuer } = await serverBehindOidc(4);
  const [issuer, started] = [await startIssuer(), await startGateway()];
  const { user } = started;
  const instance = await user.subscribe('notes', server.url);
  await user.bind(instance);
  const { page, press, sees, faults, open } = await signedIn(context, started, user, `services/${instance.id}`);
  const call = () => user.send('POST', `/v1/mcps/${instance.id}/toolcall`, { name: 'whoami' });
  const signInAs = async (name) => {
    await press('Sign in');
    await page.getByPlaceholder('Enter any login').fill(name);
    await page.getByPlaceholder('and password').fill(PASSWORD);
    await press('Sign-in');
    await press('Continue');
    await sees('The platform keeps its tokens encrypted');
    await sees('whoami');
  };

  await sees('Sign-in needed');
  expect(await faults()).toEqual([]);
  await signInAs('ann@notes');
  await vi.waitFor(
    async () => {
      expect(JSON.stringify(await call())).toContain('ann@notes');
      expect(issuer.output.stdout).toContain('refresh_token');
    },
    { ...SLOW, interval: 500 },
  );

  await issuer.kill('SIGKILL');
  await startIssuer();
  await expect.poll(async () => (await call()).detail, { ...SLOW, interval: 500 }).toMatch(/expired\. Press Sign in/);
  await open(`services/${instance.id}`);
  await sees('Sign-in expired');
  await signInAs('bob@notes');
  expect(JSON.stringify(await call())).toContain('bob@notes');
});

/** Each starts with only the URL. It gives its name, its sign-in page, and then what the tool `modern` said. */
const CLIENTS = {
  async 'SDK v2'(mcpUrl, era) {
    const back = await serve((_request, response) => response.end('Go back to the client.'));
    const authProvider = memoryProvider(`${back.url}/callback`);
    const transport = () => new StreamableHTTPClientTransport(new URL(mcpUrl), { authProvider });
    const mode = era === 'modern' ? { pin: MODERN } : 'legacy';
    const newClient = () => new Client({ name: 'desk', version: '2' }, { versionNegotiation: { mode } });
    const first = transport();
    await expect(newClient().connect(first)).rejects.toThrow();
    const said = async () => {
      const { url } = await vi.waitUntil(() => back.requests[0], SLOW);
      await first.finishAuth(new URL(url, back.url).searchParams);
      const client = newClient();
      onTestFinished(() => client.close());
      await client.connect(transport());
      return (await client.callTool({ name: 'modern' })).content[0].text;
    };
    return { name: 'Desk client', page: authProvider.kept.page.href, said };
  },
  async Python(mcpUrl, era) {
    const mode = era === 'modern' ? VERSIONS.modern : era;
    const client = startProgram(PYTHON, [`${ROOT}test/peers/client.py`, mcpUrl, 'oauth', mode, 'modern']);
    const { page } = await vi.waitUntil(() => client.events()[0], SLOW);
    const said = async () => (await client.exited).stderr || client.events()[1].said[0];
    return { name: 'Python peer', page, said };
  },
  async Inspector(mcpUrl, era) {
    const back = ['--callback-url', `http://127.0.0.1:${await closedPort()}/oauth/callback`];
    const call = ['--method', 'tools/call', '--tool-name', 'modern'];
    const client = startInspector([mcpUrl, '--protocol-era', era, ...back, ...call]);
    const [page] = await vi.waitUntil(() => /http\S+\/oauth\/authorize\S+(?=\s)/.exec(client.output.stderr), SLOW);
    return { name: 'MCP Inspector', page, said: async () => JSON.parse((await client.exited).stdout).content[0].text };
  },
};

test.for(Object.keys(CLIENTS).flatMap((client) => Object.keys(VERSIONS).map((era) => [client, era])))(
  'the user of %s, %s, signs in, picks an agent, and revokes the grant',
  async ([kind, era], context) => {
    const { platform, user, url, mcpUrl } = await agentOfBothEras();
    await platform.accounts.update(user.id, { password: PASSWORD });
    await user.ok('POST', '/v1/agents', { name: 'Another' });
    const [client, browser] = await Promise.all([CLIENTS[kind](mcpUrl, era), openBrowser(context)]);
    const { page, dialog, fill, press, sees, faults } = browser;

    await page.goto(client.page);
    await fill({ Name: 'ann', Password: PASSWORD });
    await press('Sign in');
    await sees(`Let ${client.name} use an agent?`);
    await page.getByLabel('Agent', { exact: true }).selectOption('Home');
    expect(await faults()).toEqual([]);
    await press('Allow');
    expect(await client.said()).toBe('modern');

    const grants = async () => (await user.ok('GET', `/v1/agents/${user.agent.id}/tokens`)).tokens;
    expect(await grants()).toMatchObject([{ client: { name: client.name } }]);
    await page.goto(`${url}/#/agents/${user.agent.id}/clients`);
    await press('Revoke', page.getByRole('listitem').filter({ hasText: client.name }));
    await press('Revoke', dialog);
    await expect.poll(grants).toEqual([]);
  },
);

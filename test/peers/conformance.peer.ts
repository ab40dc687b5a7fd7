import { expect, test, vi } from 'vitest';
import { ROOT, startProgram } from '../support/binaries.ts';
import { closedPort } from '../support/http.ts';
import { stockServer } from '../support/sdk-peers.ts';
import { tempDir } from '../support/system.ts';
import { startGateway } from '../support/upstreams.ts';
import { conformanceFixture } from './conformance-fixture.ts';
import { modernFixture } from './conformance-modern-fixture.ts';
import { CONFORMANCE, NODE_22 } from './places.ts';
import { withToken } from './with-token.ts';

function conformance(...args) {
  return startProgram(NODE_22, ['--import', `${ROOT}test/peers/bind-loopback.js`, CONFORMANCE, ...args], {
    cwd: tempDir(),
  });
}

/** How many scenarios ran, and those with a failed check, a warning or no passed check. Extensions are left out. */
async function outcomeOf(run) {
  const { stdout } = await run.exited;
  const lines = [...stdout.matchAll(/^. ([\w/-]+): (\d+) passed, (\d+) failed(, \d+ warnings)?$/gm)];
  const scenarios = lines.filter(([, name]) => !EXTENSIONS.test(name));
  const notPassed = scenarios.filter(([, , passed, failed, warnings]) => passed === '0' || failed !== '0' || warnings);
  return [scenarios.length, notPassed.map(([, name]) => name)];
}

const EXTENSIONS = /^(tasks-|sep-2640-|auth\/(client-credentials|enterprise|dpop|wif))/;
const LONG = { timeout: 180_000 };
const legacyFixture = (transport) => () => stockServer(conformanceFixture, { transport });

// `server-sse-polling` looks for resumable streams, which MCP leaves optional.
test.for([
  ['2025-03-26', 'sse', legacyFixture('sse'), [1, []]],
  ['2025-06-18', 'sse', legacyFixture('sse'), [27, []]],
  ['2025-11-25', 'streamable', legacyFixture('streamable'), [33, ['server-sse-polling']]],
  ['2026-07-28', 'modern', modernFixture, [40, []]],
])(
  'the server scenarios of %s pass through the gateway, to a %s upstream',
  LONG,
  async ([revision, , fixture, wanted]) => {
    const { user, url: platformUrl } = await startGateway();
    await user.bind(await user.subscribe('fixture', (await fixture()).url));
    // The suite can send no token.
    const { url } = await withToken(platformUrl, await user.agentToken());
    expect(
      await outcomeOf(conformance('server', '--url', `${url}/mcp`, '--suite', 'all', '--spec-version', revision)),
    ).toEqual(wanted);
  },
);

// The failure is a server with no metadata at all, which cannot show that it checks PKCE.
test.for([
  ['2025-03-26', [2, ['auth/2025-03-26-oauth-endpoint-fallback']]],
  ['2025-06-18', [5, []]],
  ['2025-11-25', [19, []]],
  ['2026-07-28', [33, []]],
])('the client scenarios of %s pass, with the platform as the client', LONG, async ([revision, wanted]) => {
  // The suite expects its own URL for the client metadata document.
  const { user, url } = await startGateway({ publicUrl: 'https://conformance-test.local', callsPerMinute: 0 });
  const command = `${process.execPath} ${ROOT}test/peers/conformance-client.js ${url} ${user.token}`;
  const flags = ['--suite', 'all', '--spec-version', revision, '--timeout', '120000'];
  expect(await outcomeOf(conformance('client', '--command', command, ...flags))).toEqual(wanted);
});

test.for(['2025-03-26', '2025-06-18', '2025-11-25', '2026-07-28'])(
  'the authorization server scenarios of %s pass',
  async (revision) => {
    const [{ user, url, mcpUrl }, port] = [await startGateway(), await closedPort()];
    const body = JSON.stringify({ redirect_uris: [`http://127.0.0.1:${port}/callback`] });
    const { client_id } = await (await fetch(`${url}/oauth/register`, { method: 'POST', body })).json();
    const flags = ['--client-id', client_id, '--resource', mcpUrl, '--port', String(port), '--spec-version', revision];
    const run = conformance('authorization', '--url', url, ...flags);
    const [, query] = await vi.waitUntil(() => /\/oauth\/authorize(\S+)\n/.exec(run.output.stdout), {
      timeout: 30_000,
    });
    await fetch((await user.ok('POST', '/v1/consents', { query, agent_id: user.agent.id })).url);
    expect(await outcomeOf(run)).toEqual([2, []]);
  },
);

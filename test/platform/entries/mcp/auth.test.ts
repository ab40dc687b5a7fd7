import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { Tokens } from '../../../../platform/registry/accounts/tokens.ts';
import { startPlatform } from '../../../support/platform.ts';
import { rawClient } from '../../../support/raw-client.ts';

const PING = { id: 1, method: 'ping' };
const bearer = (token) => ({ Authorization: `Bearer ${token}` });

/** Each opens a session, and gives what POSTs a ping on it with some token. */
const TRANSPORTS = {
  async SSE(url, token) {
    const { post } = await rawClient(url, token);
    return (given) => post(PING, bearer(given));
  },
  async 'Streamable HTTP'(url, token) {
    const post = (message, headers) =>
      fetch(url, { method: 'POST', headers, body: JSON.stringify({ jsonrpc: '2.0', ...message }) });
    const params = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'raw', version: '1' } };
    const { headers } = await post({ id: 0, method: 'initialize', params }, bearer(token));
    return (given) => post(PING, { ...bearer(given), 'Mcp-Session-Id': headers.get('mcp-session-id') });
  },
};

async function setUp(transport, kind) {
  const { addUser, url, mcpUrl } = await startPlatform();
  const [admin, user] = [await addUser('root', true), await addUser('ann')];
  const agentPath = `/v1/agents/${user.agent.id}`;
  const { id: tokenId, token } = await {
    agent: () => user.ok('POST', `${agentPath}/tokens`),
    device: () => user.pair('kitchen'),
    proxy: async () => ({ token: new URL(await user.endpoint()).searchParams.get('token') }),
  }[kind]();
  const post = await TRANSPORTS[transport](kind === 'proxy' ? `${url}/v1/mcpproxy/mcp` : mcpUrl, token);
  const ping = async (given = token) => {
    const { ok, status } = await post(given);
    return ok ? 'taken' : status;
  };
  return { admin, user, agentPath, tokenId, token, ping };
}

const disable = ({ admin, user }) => admin.ok('PUT', `/v1/accounts/${user.id}`, { disabled: true });
async function moveDevice({ user }) {
  const { id } = await user.ok('POST', '/v1/agents', { name: 'Other' });
  await user.ok('PUT', '/v1/devices/kitchen', { agent_id: id });
}
const ENDINGS = [
  [
    'agent',
    'it is revoked',
    401,
    ({ user, agentPath, tokenId }) => user.ok('DELETE', `${agentPath}/tokens/${tokenId}`),
  ],
  ['agent', 'its agent is deleted', 401, ({ user, agentPath }) => user.ok('DELETE', agentPath)],
  ['agent', 'its account is disabled', 403, disable],
  ['device', 'it is replaced', 401, ({ user }) => user.ok('POST', '/v1/devices/kitchen/token')],
  ['device', 'its device is deleted', 401, ({ user }) => user.ok('DELETE', '/v1/devices/kitchen')],
  ['device', 'its device gets another agent', 404, moveDevice],
  ['device', 'its account is disabled', 403, disable],
];
const PROXY_ENDINGS = [
  ['proxy', 'it is revoked', 401, ({ user }) => user.ok('DELETE', '/v1/mcpproxy/token')],
  ['proxy', 'its account is disabled', 403, disable],
  ['proxy', 'it expires', 401, () => vi.setSystemTime(Date.now() + 400 * 86_400_000)],
];

describe.for(Object.keys(TRANSPORTS))('a session over %s', (transport) => {
  test.for([...ENDINGS, ...(transport === 'SSE' ? [] : PROXY_ENDINGS)])(
    'refuses its %s token once %s',
    async ([kind, , status, end]) => {
      onTestFinished(() => void vi.useRealTimers());
      const world = await setUp(transport, kind);
      expect([await world.ping(), await world.ping()]).toEqual(['taken', 'taken']);
      await end(world);
      expect(await world.ping()).toBe(status);
    },
  );

  test('looks its own token up once, and takes no other, before or after that', async () => {
    const { admin, user, token, ping } = await setUp(transport, 'agent');
    const others = [
      await user.agentToken(),
      (await user.pair()).token,
      await admin.agentToken(),
      user.token,
      `${token}x`,
    ];
    const tryOthers = () => Promise.all([...others, ...others].map((other) => ping(other)));
    const refusals = [403, 403, 403, 401, 401, 403, 403, 403, 401, 401];
    const lookUp = vi.spyOn(Tokens.prototype, 'grantOf');
    onTestFinished(() => lookUp.mockRestore());

    expect([await tryOthers(), await ping(), await ping()]).toEqual([refusals, 'taken', 'taken']);
    expect([await tryOthers(), await ping()]).toEqual([refusals, 'taken']);
    expect(lookUp.mock.calls.filter(([given]) => given === token)).toHaveLength(1);
  });
});

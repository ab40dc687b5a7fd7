import { expect, test } from 'vitest';
import { agentOfBothEras, VERSIONS } from './eras.ts';
import { startInspector } from './inspector.ts';
import { withToken } from './with-token.ts';

test.for([
  ['legacy', 'sse'],
  ['legacy', 'http'],
  ['modern', 'http'],
])('the Inspector CLI, %s over %s, lists and calls servers of both eras', async ([era, transport]) => {
  const { user, url } = await agentOfBothEras();
  const relay = await withToken(url, await user.agentToken());
  const inspect = async (...args) => {
    const flags = [`${relay.url}/mcp`, '--transport', transport, '--protocol-era', era, '--method', ...args];
    const { code, stdout, stderr } = await startInspector(flags).exited;
    expect(code, stderr).toBe(0);
    return JSON.parse(stdout);
  };
  const [{ tools }, ...results] = await Promise.all([
    inspect('tools/list'),
    ...['legacy', 'modern'].map((name) => inspect('tools/call', '--tool-name', name)),
  ]);
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['linx_chat', 'legacy', 'modern']));
  expect(results.map(({ content }) => content[0].text)).toEqual(['legacy', 'modern']);
  const versions = relay.requests.map(({ headers }) => headers['mcp-protocol-version']).filter(Boolean);
  expect([...new Set(versions)]).toEqual([VERSIONS[era]]);
});

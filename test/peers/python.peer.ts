import { expect, onTestFinished, test, vi } from 'vitest';
import { ROOT, start, startProgram } from '../support/binaries.ts';
import { closedPort } from '../support/http.ts';
import { modernClient } from '../support/modern-peers.ts';
import { startGateway } from '../support/upstreams.ts';
import { agentOfBothEras, VERSIONS } from './eras.ts';
import { PYTHON } from './places.ts';

const SERVER = `${ROOT}test/peers/server.py`;

async function servePython(mode, port) {
  const server = startProgram(PYTHON, [SERVER, mode, String(port)]);
  await vi.waitUntil(() => server.output.stderr.includes('Uvicorn running'), { timeout: 30_000 });
  return server;
}

/** Clients of both eras use the server, which is spoken to in `era`. */
async function expectWorking({ user, mcpUrl }, era) {
  const client = await user.client({ headers: { 'X-Linx-Device-Id': 'desk', 'X-Linx-Session-Id': 's' } });
  client.removeNotificationHandler('notifications/progress');
  expect(await client.toolNames()).toEqual(['linx_chat', 'add', 'who', 'version']);
  const added = await client.callTool({ name: 'add', arguments: { a: 1, b: 2 }, _meta: { progressToken: 'p' } });
  expect([added.structuredContent, client.heard('progress')]).toMatchObject([{ sum: 3 }, [{ progress: 1 }]]);
  expect(await client.say('who')).toBe('desk');
  expect((await client.readResource({ uri: 'greeting://Ann' })).contents[0].text).toBe('Hello, Ann');
  const modern = await modernClient(mcpUrl, await user.agentToken());
  expect([await client.say('version'), await modern.say('version')]).toEqual([VERSIONS[era], VERSIONS[era]]);
}

test.for([
  ['sse', 'legacy'],
  ['streamable', 'modern'],
  ['stateless', 'modern'],
])('a Python server works over %s, and after being killed', async ([mode, era]) => {
  const started = await startGateway();
  const { user } = started;
  const port = await closedPort();
  const server = await servePython(mode, port);
  await user.bind(await user.subscribe('python', `http://127.0.0.1:${port}/mcp`));
  await expectWorking(started, era);
  await server.kill('SIGKILL');
  await servePython(mode, port);
  await expectWorking(started, era);
});

test('a Python server works through the pipe', async () => {
  const started = await startGateway();
  const { user } = started;
  await user.bind(await user.builtin('linx-local'));
  const pipe = start('linx-device', ['pipe', '--url', await user.endpoint(), '--', PYTHON, SERVER, 'stdio']);
  onTestFinished(async () => void (await pipe.kill('SIGTERM')));
  await expect.poll(user.pipes).toEqual(['python-peer']);
  await expectWorking(started, 'legacy');
});

test.for([
  ['legacy', VERSIONS.legacy],
  ['auto', VERSIONS.modern],
  [VERSIONS.modern, VERSIONS.modern],
])("Python's client in mode %s takes a turn, and calls servers of both eras", async ([mode, version]) => {
  const { mcpUrl, user } = await agentOfBothEras();
  const tools = ['legacy', 'modern'];
  const client = startProgram(PYTHON, [`${ROOT}test/peers/client.py`, mcpUrl, await user.agentToken(), mode, ...tools]);
  expect([(await client.exited).stderr, ...client.events()]).toEqual([
    '',
    { version, listed: tools, said: tools, funcs: [{ name: 'linx_stop', arguments: {} }] },
  ]);
});

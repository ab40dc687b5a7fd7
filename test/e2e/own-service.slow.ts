// What the author of a service meets, with the real commands.
import { expect, onTestFinished, test } from 'vitest';
import { funcsResult } from '../../src/linx/funcs.ts';
import { ROOT, run, start } from '../support/binaries.ts';
import { startDevice } from '../support/device.ts';
import { modernClient, modernServer } from '../support/modern-peers.ts';
import { stockServer, text } from '../support/sdk-peers.ts';
import { startGateway, toolServer } from '../support/upstreams.ts';

const MODERN_STDIO = [process.execPath, `${ROOT}test/support/modern-stdio-server.js`];
const withWho = (server) => server.registerTool('who', { description: 'Tells who' }, () => text('Ann'));

async function findingsOf(...args) {
  const { stdout } = await run('linx-device', ['check', '--json', '--call', 'who', ...args]);
  return JSON.parse(stdout).findings.map(({ detail }) => detail);
}

test('`check` tries a command, and a server of revision 2026-07-28 alone', async () => {
  expect(await findingsOf('--', ...MODERN_STDIO)).toEqual([
    'it starts, and speaks revision 2026-07-28',
    'who',
    'its result follows the guide',
  ]);
  expect(await findingsOf((await modernServer(withWho)).url)).toEqual(
    expect.arrayContaining(['it speaks only Streamable HTTP, in revision 2026-07-28', 'its result follows the guide']),
  );
  expect(await findingsOf('--', 'no-such-program')).toEqual([expect.stringContaining('no-such-program')]);
});

test('a stdio server of revision 2026-07-28 alone serves clients of both eras through the pipe', async () => {
  const { user, mcpUrl } = await startGateway();
  await user.bind(await user.builtin('linx-local'));
  const pipe = start('linx-device', ['pipe', '--url', await user.endpoint(), '--', ...MODERN_STDIO]);
  onTestFinished(async () => void (await pipe.kill('SIGTERM')));
  await expect.poll(user.pipes).toEqual(['modern-stdio']);
  const options = { headers: { 'X-Linx-Device-Id': 'desk' } };
  const clients = [await user.client(options), await modernClient(mcpUrl, await user.agentToken(), options)];
  expect(await Promise.all(clients.map((client) => client.say('who')))).toEqual(['desk', 'desk']);
});

test.for([
  ['Streamable HTTP', () => stockServer(withWho, { transport: 'streamable' })],
  ['revision 2026-07-28', () => modernServer(withWho)],
])('a device links to a server that speaks only %s', async ([, serve]) => {
  const { device } = await startDevice({ url: (await serve()).url });
  expect(JSON.stringify(await device.call('who', {}))).toContain('Ann');
});

test("`wait` does not pass on an earlier call's event", async () => {
  const louder = funcsResult([{ name: 'linx_volume', arguments: { level: 33 } }]);
  const server = await toolServer('a', [], {
    methods: { 'tools/call': ({ name }) => (name === 'louder' ? louder : text('')) },
  });
  const { stateDir } = await startDevice({ url: server.url });
  const command = async (...args) => (await run('linx-device', [...args, '--state-dir', stateDir])).code;
  const changesVolume = async (tool) => {
    await command('call', tool);
    return (await command('wait', 'volume.changed', '--timeout', '1')) === 0;
  };
  expect([await changesVolume('louder'), await changesVolume('other')]).toEqual([true, false]);
});

test('a func that is not allowed is said to be so, and the instance names it until it is allowed', async () => {
  const { user } = await startGateway();
  const result = funcsResult([{ name: 'linx_volume', arguments: { level: 10 } }], 'I turned it down');
  const server = await toolServer('a', ['hush'], { methods: { 'tools/call': () => result } });
  const instance = await user.subscribe('Hush', server.url);
  await user.bind(instance);
  const [{ device, named }, path] = [await user.speaker(), `/v1/mcps/${instance.id}`];
  const outcome = async () => {
    await device.call('hush', {});
    return [named('say').at(-1).text, (await user.ok('GET', path)).refused_funcs];
  };
  expect(await outcome()).toEqual([expect.stringMatching(/^Hush is not allowed/), ['linx_volume']]);
  await user.ok('PUT', path, { allowed_funcs: ['linx_volume'] });
  expect(await outcome()).toEqual(['I turned it down', []]);
});

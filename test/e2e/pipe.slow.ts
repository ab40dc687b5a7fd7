import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { run, start } from '../support/binaries.ts';
import { EVERYTHING } from '../support/everything.ts';
import { startPlatform } from '../support/platform.ts';
import { stockServer, TRANSPORTS, text } from '../support/sdk-peers.ts';
import { childrenOf, needs, processesNamed, tempDir } from '../support/system.ts';

const STDIO = { command: process.execPath, args: [EVERYTHING, 'stdio'] };

function serversFile(mcpServers) {
  const file = join(tempDir(), 'mcp.json');
  writeFileSync(file, JSON.stringify({ mcpServers }));
  return file;
}

/** Stopped politely, so that it stops its servers. */
function startPipe(args, options) {
  const pipe = start('linx-device', args, options);
  onTestFinished(async () => void (await pipe.kill('SIGTERM')));
  return pipe;
}

async function setUp() {
  const started = await startPlatform();
  const user = await started.addUser('ann');
  await user.bind(await user.builtin('linx-local'));
  return { ...started, user };
}

test("a command outlasts its own death, the platform's restart and a revoked endpoint, and sees no token", async (context) => {
  needs(context, 'ps');
  const { user, url, close, dataDir, port } = await setUp();
  const env = { LINX_API_KEY: user.token, LAMP_PIN: '17' };
  const pipe = startPipe(['pipe', '--url', url, '--name', 'all', '--', STDIO.command, ...STDIO.args], { env });
  const offered = () => pipe.output.stderr.match(/Offering/g)?.length;
  await expect.poll(user.pipes).toEqual(['all']);
  const seen = await (await user.client()).say('get-env');
  expect([seen.includes('LAMP_PIN'), seen.includes(user.token)]).toEqual([true, false]);

  process.kill(childrenOf(pipe.child.pid, 'node')[0], 'SIGKILL');
  await expect.poll(offered).toBe(2);
  await user.ok('DELETE', '/v1/mcpproxy/token');
  await expect.poll(offered).toBe(3);
  await close();
  await startPlatform({ dataDir, port });
  await expect.poll(() => user.pipes().catch(() => [])).toEqual(['all']);
  expect(await (await user.client()).say('echo', { message: 'hi' })).toBe('Echo: hi');

  const servers = childrenOf(pipe.child.pid, 'node');
  expect([servers.length, (await pipe.kill('SIGTERM')).code]).toEqual([1, 0]);
  expect(() => process.kill(servers[0], 0)).toThrow('ESRCH');
  expect(pipe.output.stderr).not.toMatch(/linx_(key|proxy)_/);
});

test('a file offers HTTP servers, which get the identity as headers, and one bad entry stops no other', async () => {
  const { user } = await setUp();
  const who = ({ requestInfo: { headers } }) => text(`${headers.key} ${headers['x-linx-device-id']}`);
  const servers = {};
  for (const transport of TRANSPORTS)
    servers[transport] = await stockServer((server) => server.registerTool(`who_${transport}`, {}, who), { transport });
  const entries = Object.entries(servers).map(([name, { url }]) => [name, { url, headers: { Key: 'k' } }]);
  const file = serversFile({ ...Object.fromEntries(entries), lamp: { command: 'no-such-lamp' } });
  const pipe = startPipe(['pipe', '--url', await user.endpoint(), '--servers', file]);
  await expect.poll(user.pipes).toHaveLength(2);
  const client = await user.client({ headers: { 'X-Linx-Device-Id': 'desk' } });
  for (const transport of TRANSPORTS) {
    expect(await client.say(`who_${transport}`)).toBe('k desk');
    await servers[transport].restart();
    await expect.poll(() => client.say(`who_${transport}`).catch(String)).toBe('k desk');
  }
  const told = pipe.output.stderr.split('\n').filter((line) => line.includes('no-such-lamp'));
  expect(told.map((line) => JSON.parse(line).msg)).toEqual([
    '"lamp" is not offered: the command "no-such-lamp" cannot be started: it was not found. The pipe keeps trying.',
  ]);
});

test('a server behind a wrapper, deaf to EOF and SIGTERM, goes with the pipe', async (context) => {
  needs(context, 'ps');
  const { user } = await setUp();
  const script = 'process.on("SIGTERM", () => {}); setInterval(() => {}, 1000); console.error("pid", process.pid)';
  const file = serversFile({
    a: { command: 'sh', args: ['-c', '"$0" -e "$1"; true', process.execPath, script], arg: [] },
  });
  const pipe = startPipe(['pipe', '--url', await user.endpoint(), '--servers', file]);
  const [, pid] = await vi.waitUntil(() => /^pid (\d+)/m.exec(pipe.output.stderr), { timeout: 20_000 });
  expect(await pipe.kill('SIGTERM')).toMatchObject({
    code: 0,
    stderr: expect.stringContaining('mean nothing here: arg'),
  });
  expect(processesNamed('node').map((found) => found.pid)).not.toContain(Number(pid));
});

test("one caller's cancellation leaves another's call alone", async () => {
  const { user } = await setUp();
  const waiting = [];
  const hang = () => new Promise((resolve) => waiting.push(resolve));
  const server = await stockServer((mcp) => mcp.registerTool('hang', {}, hang), {
    transport: 'streamable',
    enableJsonResponse: true,
  });
  startPipe(['pipe', '--url', await user.endpoint(), '--', server.url]);
  await expect.poll(user.pipes).toHaveLength(1);
  const client = await user.client();
  const kept = client.say('hang');
  await expect.poll(() => waiting).toHaveLength(1);
  await client.callTool({ name: 'hang' }, undefined, { timeout: 500 }).catch(() => {});
  await sleep(300);
  waiting[0](text('done'));
  expect(await kept).toBe('done');
});

test('a command that dies at once is started ever more slowly', async () => {
  const { user } = await setUp();
  const pipe = startPipe(['pipe', '--url', await user.endpoint(), '--', 'sh', '-c', 'date +%s%3N >&2']);
  const starts = () => pipe.output.stderr.match(/^\d+$/gm) ?? [];
  await expect.poll(() => starts().length).toBeGreaterThanOrEqual(6);
  expect(starts()[5] - starts()[4]).toBeGreaterThan(1500);
  expect(pipe.output.stderr).toContain('the command \\"sh\\" exited with 0');
});

test('a server whose handshake is lost is started again, and one that has become slow gets its time', async () => {
  const { user } = await setUp();
  const starts = join(tempDir(), 'starts');
  // Its first start ends when called, its second answers nothing, and the later ones answer after 5 s.
  const server = `
    require('fs').appendFileSync(process.argv[1], '.');
    const start = require('fs').statSync(process.argv[1]).size;
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      const reply = (result) => console.log(JSON.stringify({ jsonrpc: '2.0', id, result }));
      const welcome = { ...params, serverInfo: { name: 'moody', version: '1' } };
      if (method === 'initialize' && start !== 2) setTimeout(reply, start > 2 ? 5000 : 0, welcome);
      if (method === 'tools/list') reply({ tools: [{ name: 'ask' }] });
      if (method === 'tools/call') start === 1 ? process.exit() : reply({ content: [{ type: 'text', text: 'back' }] });
    });`;
  const pipe = startPipe(['pipe', '--url', await user.endpoint(), '--', process.execPath, '-e', server, starts]);
  const client = await user.client();
  await expect.poll(() => client.say('ask').catch(String), { timeout: 50_000, interval: 200 }).toBe('back');
  expect(pipe.output.stderr).toContain('it did not answer the handshake');
});

test('a server whose handshake is too deeply nested to pass on is started again', async () => {
  const { user } = await setUp();
  const server = `
    const isFirst = !require('fs').existsSync(process.argv[1]);
    require('fs').writeFileSync(process.argv[1], '');
    require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
      const { id, method, params } = JSON.parse(line);
      const welcome = JSON.stringify({ ...params, serverInfo: { name: 'deep', version: '1' } });
      const result = isFirst ? '{"a":' + '['.repeat(9999) + ']'.repeat(9999) + '}' : welcome;
      if (method === 'initialize') console.log('{"jsonrpc":"2.0","id":' + id + ',"result":' + result + '}');
    });`;
  startPipe(['pipe', '--url', await user.endpoint(), '--', process.execPath, '-e', server, join(tempDir(), 'started')]);
  await expect.poll(user.pipes, { timeout: 20_000 }).toEqual(['deep']);
});

test("`run --servers` offers the Pi's own servers to that device", async () => {
  const { user, mcpUrl } = await setUp();
  const { token } = await user.pair('kitchen');
  const env = { LINX_STATE_DIR: tempDir(), LINX_TOKEN: token };
  startPipe(
    ['run', '--url', mcpUrl, '--device-id', 'kitchen', '--audio', 'mock', '--servers', serversFile({ lamp: STDIO })],
    { env },
  );
  await expect
    .poll(() => user.ok('GET', '/v1/mcpproxy/pipes'))
    .toMatchObject({ pipes: [{ name: 'lamp', device_id: 'kitchen' }] });
  expect(await run('linx-device', ['call', 'echo', '{"message":"on"}'], { env })).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Echo: on'),
  });
  expect(await (await user.client()).toolNames()).toEqual(['linx_chat']);
});

test('mistakes are told with their fix', async () => {
  const { url, user } = await setUp();
  const endpoint = await user.endpoint();
  const failures = [
    [['pipe', '--url', endpoint], 'Give either'],
    [['pipe', '--url', url, '--', 'x'], 'needs --api-key'],
    [['pipe', '--url', endpoint, '--servers', join(tempDir(), 'none.json')], 'ENOENT'],
  ];
  for (const [args, message] of failures)
    expect(await run('linx-device', args)).toMatchObject({ code: 1, stderr: expect.stringContaining(message) });
  const { output } = startPipe(['pipe', '--url', `${endpoint}x`, '--', 'cat']);
  await expect.poll(() => output.stderr).toMatch(/refused the token.*--api-key/);
});

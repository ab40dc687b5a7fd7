import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { departuresOf } from '../../device/commands/check/result.ts';
import { funcsResult } from '../../src/linx/funcs.ts';
import { ROOT, run, startProgram } from '../support/binaries.ts';
import { stockServer, text } from '../support/sdk-peers.ts';
import { tempDir } from '../support/system.ts';

test("the testers' example passes", async () => {
  const [server, bin] = [startProgram(process.execPath, [`${ROOT}examples/doorbell.js`, '0']), tempDir()];
  symlinkSync(`${ROOT}dist/linx-device.js`, join(bin, 'linx-device'));
  const url = await vi.waitUntil(() => server.output.stdout.trim(), 20_000);
  const script = startProgram(`${ROOT}examples/test-doorbell.sh`, [url], {
    env: { PATH: `${bin}:${process.env.PATH}` },
  });
  expect(await script.exited).toMatchObject({ code: 0, stdout: expect.stringContaining('follows the guide') });
});

test('check explains each departure, and calls only what it is told to', async () => {
  const called = [];
  const tools = (server) => {
    for (const name of ['play', 'erase'])
      server.registerTool(name, {}, () => called.push(name) && text('{"funcs": []}'));
  };
  const { url } = await stockServer(tools, { transport: 'streamable' });
  const { code, stdout } = await run('linx-device', ['check', url, '--call', 'play', '--json']);
  expect([code, called]).toEqual([1, ['play']]);
  expect(
    JSON.parse(stdout)
      .findings.filter(({ mend }) => mend)
      .map(({ detail }) => detail),
  ).toEqual([
    'it speaks only Streamable HTTP',
    'play has no description',
    'erase has no description',
    'the funcs are only in the text, where no device runs them',
  ]);
});

const play = (args) => funcsResult([{ name: 'linx_play', arguments: args }]);
const good = play({ audio_url: 'https://example.com/夜上海.mp3', title: '夜上海' });

test.for([
  [good, /^$/],
  [text('It is sunny.'), /^$/],
  [{ ...good, content: [] }, /^the first text block is not/],
  [play({ url: 'https://example.com/a.mp3' }), /^linx_play would be skipped: audio_url/],
  [play({ audio_url: 'https://example.com/a.mp3' }), /^linx_play has no title$/],
  [funcsResult([{ name: 'linx_stop', arguments: [] }]), /are not an object$/],
  [funcsResult([{ name: 'linx_pause', arguments: {} }]), /Linxbox's own func$/],
  [{ content: 'hi' }, /^content is not a list$/],
])('result %# departs by %s', ([result, said]) => {
  expect(
    departuresOf(result)
      .map(({ detail }) => detail)
      .join('\n'),
  ).toMatch(said);
});

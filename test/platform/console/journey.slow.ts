import { expect, test, vi } from 'vitest';
import { z } from 'zod';
import { funcsResult } from '../../../src/linx/funcs.ts';
import { toneServer } from '../../support/audio.ts';
import { startAudioRig } from '../../support/audio-rig.ts';
import { run, servePlatform, start, startProgram } from '../../support/binaries.ts';
import { openBrowser } from '../../support/browser.ts';
import { stockServer } from '../../support/sdk-peers.ts';
import { tempDir } from '../../support/system.ts';

const printed = (program, pattern) => vi.waitUntil(() => pattern.exec(program.output.stderr)?.[0], 30_000);

test.for(['chromium', 'firefox-esr'])(
  'from the first start to a playing speaker, with nothing but the console, in %s',
  {
    timeout: 180_000,
  },
  async (program, context) => {
    // Firefox plays nothing where there is no loudspeaker.
    await startAudioRig(context);
    const { page, dialog, link, press, fill, sees, faults, errors } = await openBrowser(context, { program });
    const origin = await toneServer();
    const radio = await stockServer((server) =>
      server.registerTool('tune_in', { inputSchema: { station: z.string() } }, ({ station }) =>
        funcsResult([{ name: 'linx_play', arguments: { audio_url: `${origin.url}/a.wav`, title: station } }]),
      ),
    );
    const platform = await servePlatform(['--data-dir', tempDir()]);
    const found = [];

    await page.goto(await printed(platform, /http\S+#\/setup\/[\w-]+/));
    await fill({ Name: 'ann', Password: 'correct horse' });
    found.push(...(await faults()));
    await press('Create admin');
    await sees('No speakers yet');
    expect(page.url()).toBe(`${platform.url}/#/`);

    const flags = ['--audio', 'mock', '--state-dir', tempDir(), '--events'];
    const device = startProgram('sh', [
      '-c',
      `exec ${await page.locator('pre').first().textContent()} "$@"`,
      'sh',
      ...flags,
    ]);
    const named = (name) => device.events().filter(({ event }) => event === name);
    const { code } = await vi.waitUntil(() => named('pairing.code')[0], 30_000);
    // By keyboard alone.
    for (const key of ['Tab', 'Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
    await dialog.waitFor();
    await page.keyboard.type(`${code.slice(0, 3)} – ${code.slice(3)}`);
    await page.keyboard.press('Tab');
    await page.keyboard.type('Kitchen');
    found.push(...(await faults()));
    await page.keyboard.press('Enter');
    await press('Ask it the time for me');
    await sees('Kitchen says:');
    await expect.poll(() => named('say').at(-1).text).toMatch(/\d/);
    await press('Done');

    await link('Services').click();
    await link('Publishing').click();
    await press('New server');
    await fill({ Name: 'Radio', URL: radio.url }, dialog);
    await dialog.getByText('Keys and headers', { exact: true }).click();
    await press('Add to Headers', dialog);
    await fill({ Key: 'X-Api-Key' }, dialog);
    found.push(...(await faults()));
    await press('Save', dialog);
    await press('Publish');
    await press('Publish', dialog);
    await sees(/^Published$/);

    await link('Store').click();
    await fill({ 'Search the store': 'RADIO' });
    await page.getByRole('heading', { name: 'Exa' }).waitFor({ state: 'detached' });
    await page.getByRole('heading', { name: 'Radio' }).click();
    await fill({ 'X-Api-Key': 'ann-key' });
    await page.getByLabel('Linxbox').uncheck();
    await press('Test and subscribe');
    await sees('Connected, with 1 tool');
    expect(radio.requests.at(-1).headers['x-api-key']).toBe('ann-key');

    await page.getByText('tune_in').click();
    await press('Add to Phrases');
    await fill({ Phrase: 'jazz hour', 'Arguments, in JSON': '{"station": "Jazz"}' });
    found.push(...(await faults()));
    await press('Save');
    await sees(/^Saved$/);

    await link('Agents').click();
    await page.getByRole('heading', { name: 'Linxbox' }).click();
    await link('Services', page.getByRole('main')).click();
    const bound = page.waitForResponse((response) => response.request().method() === 'PUT');
    await page.getByRole('checkbox', { name: /^Radio/ }).check();
    await bound;

    await link('Playground').click();
    await fill({ Message: 'jazz hour' });
    await press('Send');
    await link('MCP clients').click();
    await link('Playground').click();
    await sees('tune_in');
    await sees(/^Playing$/);
    await fill({ Message: 'play 夜上海 in the kitchen' });
    await press('Send');
    await expect.poll(() => named('play.started')).toMatchObject([{ title: '夜上海' }]);
    expect(await run('linx-device', ['ask', 'jazz hour', ...flags.slice(2, 4)])).toMatchObject({ code: 0 });

    await link('Speakers').click();
    await sees(/^Jazz$/);
    await press('Pause');
    await sees('Paused');
    await page.getByRole('slider').fill('35');
    await expect.poll(() => named('volume.changed')).toMatchObject([{ level: 35 }]);
    found.push(...(await faults()));

    await press('Speaker settings');
    await fill({ 'Wake phrase': 'okay computer', 'Time zone': 'Asia/Shanghai' }, dialog);
    await press('Save', dialog);
    await sees('Okay Computer');
    await press('Speaker settings');
    await press('Unpair');
    await press('Unpair', dialog);
    await sees('No speakers yet');
    await expect.poll(() => named('pairing.code')).toHaveLength(2);

    await link('Account: ann').click();
    await press('Sign out');
    await fill({ Name: ' Ann', Password: 'correct horse' });
    await press('Sign in');
    await sees('API keys');
    expect({ found, errors }).toEqual({ found: [], errors: [] });
  },
);

test("npm start's link signs its owner in, once", async (context) => {
  const { page, press, sees, link } = await openBrowser(context, { locale: 'zh-CN' });
  const box = start('linxbox', ['--audio', 'mock', '--port', '0', '--data-dir', tempDir()]);
  const first = await printed(box, /http\S+#\/link\/[\w-]+/);
  await page.goto(first);
  await sees('在线');
  await link('账户： owner').click();
  await press('退出登录');
  await sees('用户名');
  await page.goto(first);
  await sees('链接已过期或已被使用');
  box.output.stderr = '';
  box.child.stdin.write('console\n');
  await page.goto(await printed(box, /http\S+#\/link\/[\w-]+/));
  await sees('在线');
  expect(await page.title()).toBe('音箱 · Linxbox');
});

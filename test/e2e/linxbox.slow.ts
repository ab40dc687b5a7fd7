import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { startAudioRig } from '../support/audio-rig.ts';
import { ROOT, run, start } from '../support/binaries.ts';
import { musicFolder } from '../support/platform.ts';
import { tempDir } from '../support/system.ts';

const PLAY_AND_STOP = /^▶ Playing: (.+)\n■ Stopped: \1$/m;
const MOCK = ['--port', '0', '--audio', 'mock'];

test('with no mpv it says so in one line, and plays and stops with mock audio', async () => {
  const { code, stdout, stderr } = await run('linxbox', ['--port', '0'], {
    input: 'play some music\nstop\n',
    env: { PATH: tempDir() },
  });
  expect([code, stdout]).toEqual([0, expect.stringMatching(PLAY_AND_STOP)]);
  expect(stderr.split('\n').filter((line) => line.includes('mpv'))).toEqual([
    expect.stringMatching(/mock audio.*(apt|brew) install mpv/),
  ]);
});

test('with a sound output, the demo tunes are heard', async (context) => {
  const ear = await startAudioRig(context);
  const linxbox = start('linxbox', ['--port', '0']);
  linxbox.child.stdin.write('play some music\n');
  await expect.poll(ear.peak).toBeGreaterThan(500);
  linxbox.child.stdin.end('stop\n');
  expect(await linxbox.exited).toEqual({
    code: 0,
    stdout: expect.stringMatching(PLAY_AND_STOP),
    stderr: expect.not.stringContaining('mock'),
  });
});

test('piped lines are turns, as any editor saves them, and a second start remembers the first', async () => {
  const args = [...MOCK, '--data-dir', tempDir(), '--music-dir', musicFolder(), '--events'];
  const eventsOf = async (input) => {
    const linxbox = start('linxbox', args, { input });
    expect((await linxbox.exited).code).toBe(0);
    return linxbox.events().map((event) => event.text ?? `${event.event} ${event.title ?? event.level ?? ''}`.trim());
  };
  expect(await eventsOf('\ufeff播放叶上海\r\n\r\n  音量 25 \r\n收藏这首歌')).toEqual([
    'link.up',
    '为你播放周璇的《夜上海》。',
    'play.started 夜上海',
    'volume.changed 25',
    '已把周璇的《夜上海》加入我的收藏。',
    'play.ended 夜上海',
  ]);
  expect(await eventsOf('volume\nplay my favourites\n')).toEqual(
    expect.arrayContaining(['The volume is 25.', 'play.started 夜上海']),
  );
});

test('a second linxbox is refused, and leaves the first linked', async () => {
  const args = [...MOCK, '--data-dir', tempDir()];
  const first = start('linxbox', args);
  await expect.poll(() => first.output.stderr).toContain('Linxbox is ready');
  expect(await run('linxbox', [...args, '--state-dir', tempDir()])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/already running.*its own --data-dir/),
  });
  const status = await run('linx-device', ['status', '--json'], { env: { LINX_DATA_DIR: args.at(-1) } });
  expect(JSON.parse(status.stdout)).toMatchObject({ device_id: 'linxbox', link: 'up' });
  first.child.stdin.write('volume\n');
  await expect.poll(() => first.output.stdout).toBe('The volume is 70.\n');
  expect((await first.kill('SIGINT')).code).toBe(0);
});

test('--audio mpv with no mpv stops start-up, with the fix', async () => {
  const refused = { code: 1, stderr: expect.stringMatching(/^--audio: mpv is not installed: run .*install mpv/) };
  const env = { PATH: tempDir() };
  expect(await run('linxbox', ['--port', '0', '--audio', 'mpv'], { env })).toMatchObject(refused);
  expect(await run('linx-device', ['run', '--url', 'http://127.0.0.1:1/mcp'], { env })).toMatchObject(refused);
});

test("the device's bundle holds neither SQLite nor the web framework", () => {
  const bundle = (name) =>
    readdirSync(`${ROOT}dist/${name}`)
      .map((file) => readFileSync(`${ROOT}dist/${name}/${file}`, 'utf8'))
      .join('');
  const holds = (name) =>
    [/from\s*"better-sqlite3"/, /node_modules\/fastify\//].map((library) => library.test(bundle(name)));
  expect([holds('linx-device'), holds('linx-platform')]).toEqual([
    [false, false],
    [true, true],
  ]);
});

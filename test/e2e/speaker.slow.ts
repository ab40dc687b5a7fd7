import { join } from 'node:path';
import { expect, test } from 'vitest';
import { encodeTone } from '../support/audio.ts';
import { startAudioRig } from '../support/audio-rig.ts';
import { run, servePlatform, start } from '../support/binaries.ts';
import { apiClient } from '../support/platform.ts';
import { childrenOf, needs, processesNamed, tempDir } from '../support/system.ts';

/** The built platform with a paired device, set up as an operator would. */
async function deploy(platformArgs, deviceArgs) {
  const [dataDir, stateDir] = [tempDir(), tempDir()];
  const platform = await servePlatform(['--data-dir', dataDir, ...platformArgs]);
  const { stdout } = await run('linx-platform', ['user', 'add', 'ann', '--data-dir', dataDir, '--json']);
  const api = apiClient(platform.url, JSON.parse(stdout).token);
  const agent = await api.ok('POST', '/v1/agents', { name: 'Home', builtins: true });
  const { token } = await api.ok('POST', '/v1/devices', { device_id: 'kitchen', agent_id: agent.id });
  const cli = (...args) => run('linx-device', [...args, '--state-dir', stateDir]);
  const boot = async () => {
    const args = [
      'run',
      '--url',
      `${platform.url}/mcp`,
      '--device-id',
      'kitchen',
      '--state-dir',
      stateDir,
      '--events',
      ...deviceArgs,
    ];
    const device = start('linx-device', args, { env: { LINX_TOKEN: token } });
    expect(await cli('wait', 'link.up')).toMatchObject({ code: 0 });
    return device;
  };
  return {
    platform,
    api,
    cli,
    boot,
    dataDir,
    stateDir,
    status: async () => JSON.parse((await cli('status', '--json')).stdout),
  };
}

test('the ear hears 夜上海.mp3 through real mpv, then silence, and a role survives kill -9', async (context) => {
  needs(context, 'ffmpeg');
  const ear = await startAudioRig(context);
  const music = tempDir();
  encodeTone(join(music, '夜上海.mp3'), { hz: 660, seconds: 120 });
  encodeTone(join(music, '天涯歌女.mp3'), { hz: 1000, seconds: 120 });
  const { api, cli, boot, status } = await deploy(['--music-dir', music], ['--audio', 'mpv']);
  const device = await boot();

  await cli('ask', '播放夜上海');
  await ear.hears(660);
  await api.ok('POST', '/v1/devices/kitchen/funcs', { funcs: [{ name: 'linx_stop', arguments: {} }] });
  await ear.hears('silence');
  expect(device.events().filter(({ event }) => event.startsWith('play.'))).toMatchObject([
    { event: 'play.started', title: '夜上海', device_id: 'kitchen', time: expect.any(String) },
    { event: 'play.ended', reason: 'stopped' },
  ]);

  await cli('call', 'play_music', '{"title":"天涯歌女"}');
  await ear.hears(1000);
  await cli('ask', '扮演孙悟空');
  const [mpv] = childrenOf(device.child.pid, 'mpv');
  await device.kill('SIGKILL');
  await ear.hears('silence');
  expect(mpv).toBeDefined();
  await expect.poll(() => processesNamed('mpv').map(({ pid }) => pid)).not.toContain(mpv);

  await boot();
  expect((await status()).role_prompt).toContain('你是孙悟空');
});

test('music is still heard after the platform is killed', async (context) => {
  needs(context, 'ffmpeg');
  const ear = await startAudioRig(context);
  const music = tempDir();
  encodeTone(join(music, 'long.mp3'), { hz: 660, seconds: 120 });
  const { platform, cli, boot, status } = await deploy(['--music-dir', music], []);
  await boot();
  await cli('ask', 'play long');
  await ear.hears(660);
  await platform.kill('SIGKILL');
  await cli('wait', 'link.down');
  expect(await status()).toMatchObject({ link: 'down', playing: { state: 'playing' } });
  await ear.hears(660);
  await cli('stop');
  await ear.hears('silence');
});

test('a tester drives a headless device from the command line', async () => {
  const { platform, cli, boot, status, stateDir } = await deploy(
    [],
    ['--audio', 'mock', '--mock-track-seconds', '0.2'],
  );
  expect(await cli('status')).toMatchObject({ code: 1, stderr: expect.stringContaining('No device is running') });
  const device = await boot();

  expect((await cli('tools')).stdout).toMatch(/^play_music +Play music/m);
  const played = await cli('call', 'play_music', '{"query":"叶上海"}');
  expect([played.code, JSON.parse(played.stdout).structuredContent.funcs]).toMatchObject([0, [{ name: 'linx_play' }]]);
  expect(JSON.parse((await cli('wait', 'play.ended', '--where', 'reason=finished')).stdout)).toMatchObject({
    title: '夜上海',
  });
  await cli('ask', 'volume', '40');
  expect(await status()).toMatchObject({ link: 'up', playing: null, volume: 40, role_prompt: '' });

  const failures = [
    [['ask', 'play Moon River'], 'could not find'],
    [['call', 'nope'], 'there is no tool "nope"'],
    [['call', 'play_music', '{query'], 'one JSON object'],
    [['wait', 'role.changed', '--timeout', '0.3'], 'No role.changed event within 0.3 s'],
    [['wait', 'play.begun'], 'There is no event'],
    [['run', '--url', platform.url, '--audio', 'mock'], `already running in ${stateDir}`],
  ];
  for (const [args, words] of failures) {
    const { code, stdout, stderr } = await cli(...args);
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(words)]);
  }
  expect([(await platform.kill('SIGTERM')).code, (await device.kill('SIGTERM')).code]).toEqual([0, 0]);
});

test('an operator is told what to fix', async () => {
  const { platform, dataDir, api } = await deploy([], []);
  expect((await fetch(`${platform.url}/healthz`)).status).toBe(200);
  expect(platform.output).toEqual({ stdout: '', stderr: expect.stringContaining('--host 0.0.0.0') });
  const failures = [
    [['serve', '--data-dir', tempDir(), '--port', new URL(platform.url).port], /^--port \d+ is in use/],
    [['serve', '--port', '0'], /^Linxbox is already running/],
    [['serve', '--port', 'web'], /^--port cannot be "web"/],
    [['user', 'add', ' ANN '], /^The user "ANN" exists/],
    [['user', 'key', 'bob'], /^There is no user "bob"/],
  ];
  for (const [args, message] of failures) {
    expect(await run('linx-platform', args, { env: { LINX_DATA_DIR: dataDir } })).toEqual({
      code: 1,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  }

  const { stdout } = await run('linx-platform', ['user', 'key', 'ann', '--revoke-others', '--json'], {
    env: { LINX_DATA_DIR: dataDir },
  });
  expect((await api.send('GET', '/v1/agents')).status).toBe(401);
  expect((await apiClient(platform.url, JSON.parse(stdout).token).ok('GET', '/v1/agents')).agents).toHaveLength(1);
});

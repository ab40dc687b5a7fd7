import { expect, test } from 'vitest';
import { startAudioRig } from '../support/audio-rig.ts';
import { run, servePlatform, start } from '../support/binaries.ts';
import { apiClient } from '../support/platform.ts';
import { tempDir } from '../support/system.ts';

test('a timer is heard on a muted speaker, with the platform killed and the device killed and started again', async (context) => {
  const ear = await startAudioRig(context);
  const dataDir = tempDir();
  const platform = await servePlatform(['--data-dir', dataDir]);
  const api = apiClient(
    platform.url,
    JSON.parse((await run('linx-platform', ['user', 'add', 'ann', '--data-dir', dataDir, '--json'])).stdout).token,
  );
  const agent = await api.ok('POST', '/v1/agents', { name: 'Home', builtins: true });
  const { token } = await api.ok('POST', '/v1/devices', { device_id: 'hall', agent_id: agent.id });
  const env = { LINX_STATE_DIR: tempDir(), LINX_URL: `${platform.url}/mcp`, LINX_TOKEN: token, LINX_DEVICE_ID: 'hall' };
  const cli = async (...args) => (await run('linx-device', args, { env })).stdout;

  const first = start('linx-device', ['run'], { env });
  await cli('wait', 'link.up');
  await cli('ask', 'mute');
  expect(await cli('ask', 'tea timer for five seconds')).toContain('Okay, I have set your timer for 5 seconds, tea.');
  await Promise.all([platform.kill('SIGKILL'), first.kill('SIGKILL')]);

  const second = start('linx-device', ['run'], { env });
  await ear.hears(880);
  expect(second.output.stdout).toBe('Time is up. tea\n');
  await cli('ask', 'stop');
  await cli('wait', 'alarm.ended');
  await ear.hears('silence');
  expect(JSON.parse(await cli('status', '--json'))).toMatchObject({ link: 'down', alarms: [], volume: 0 });
});

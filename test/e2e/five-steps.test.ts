import { expect, test, vi } from 'vitest';
import { startAudioRig } from '../support/audio-rig.ts';
import { ROOT, run, servePlatform, start, startProgram } from '../support/binaries.ts';
import { startDevice } from '../support/device.ts';
import { apiClient } from '../support/platform.ts';
import { tempDir } from '../support/system.ts';

async function startExample() {
  const { output } = startProgram(process.execPath, [`${ROOT}examples/doorbell.js`, '0']);
  return vi.waitUntil(() => output.stdout.trim(), { timeout: 30_000 });
}

test("the Linx guide's five steps end with a third party's linx_play sounding on a device", async (context) => {
  const ear = await startAudioRig(context);
  const dataDir = tempDir();
  const { url } = await servePlatform(['--data-dir', dataDir]);
  const account = async (...args) =>
    apiClient(
      url,
      JSON.parse((await run('linx-platform', ['user', 'add', ...args, '--data-dir', dataDir, '--json'])).stdout).token,
    );
  const [root, ann] = [await account('root', '--admin'), await account('ann')];
  const config_schema = { types: ['sse'], sse: { type: 0, url: await startExample() } };
  const { id } = await root.ok('POST', '/v1/mcp-store/servers', { name: '门铃', is_private: false, config_schema });
  await root.ok('PUT', `/v1/mcp-store/servers/${id}/publish`);

  const agent = await ann.ok('POST', '/v1/agents', { name: 'Home' });
  const { token } = await ann.ok('POST', '/v1/devices', { device_id: 'hall', agent_id: agent.id });
  const env = { LINX_STATE_DIR: tempDir() };
  start('linx-device', ['run', '--url', `${url}/mcp`, '--token', token, '--device-id', 'hall'], { env });
  await run('linx-device', ['wait', 'link.up'], { env });

  const server = (await ann.ok('GET', '/v1/mcp-store/public/servers')).servers.find(({ name }) => name === '门铃');
  const config = { type: 'sse', sse: { type: 0, url: server.config_schema.sse.url } };
  const instance = await ann.ok('POST', '/v1/mcps', { mcp_id: server.id, name: '我的门铃', desc: '门口', config });
  const [tool] = (await ann.ok('GET', `/v1/mcps/${instance.id}/tools`)).tools;
  await ann.ok('PUT', `/v1/mcps/${instance.id}/tool-config`, {
    tools: [{ name: tool.name, value_mapping: [{ arguments: { visitor: 'Somebody' } }] }],
  });
  await ann.ok('PUT', `/v1/agents/${agent.id}/mcps`, { mcp_ids: [instance.id] });

  const rung = run('linx-device', ['call', tool.name], { env });
  await ear.hears(880);
  expect(await rung).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Somebody is at the door. That is ring 1 for hall.'),
  });
});

test('the example also serves a device with no platform', async () => {
  const { device, wait } = await startDevice({ url: await startExample(), deviceId: 'porch' });
  for (const visitor of ['Ann', 'Bob']) await device.call('ring', { visitor });
  await wait('play.started', { title: 'Doorbell' });
  expect(await wait('say', { text: 'Bob is at the door. That is ring 2 for porch.' })).toBeDefined();
});

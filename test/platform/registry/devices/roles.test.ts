import { expect, test } from 'vitest';
import { funcsResult } from '../../../../src/linx/funcs.ts';
import { startDevice } from '../../../support/device.ts';
import { gate, startWithModel, toolCall } from '../../../support/model.ts';
import { apiClient, startPlatform } from '../../../support/platform.ts';
import { toolServer } from '../../../support/upstreams.ts';

const changeRole = (role_prompt) => ({ name: 'change_role', arguments: { role_prompt } });

async function setUp(wait) {
  const started = await startWithModel();
  const { user } = started;
  const methods = {
    'tools/call': () => Promise.resolve(wait).then(() => funcsResult([changeRole('first'), changeRole(' pirate ')])),
  };
  const server = await toolServer('sea', ['ahoy'], { methods });
  const instance = await user.subscribe('sea', server.url);
  await user.bind(instance);
  const speaker = await user.speaker();
  const roleOf = async (api = user) => {
    const { state, role_set_by } = await api.ok('GET', '/v1/devices/kitchen');
    return [state?.role_prompt, role_set_by];
  };
  const setOwn = (prompt) => user.ok('POST', '/v1/devices/kitchen/funcs', { funcs: [changeRole(prompt)] });
  return { ...started, ...speaker, started, server, instance, roleOf, setOwn };
}

test('a device names the instance that set its role, and unbinding that ends the role', async () => {
  const { user, device, instance, roleOf } = await setUp();
  await device.call('ahoy', {});
  expect(await roleOf()).toEqual(['pirate', { mcp_id: instance.id, name: 'sea' }]);
  await user.bind();
  await expect.poll(roleOf).toEqual(['', null]);
});

test.for(['deleted', 'bound again'])(
  'it ends on a speaker that was off while the instance was unbound and %s',
  async (then) => {
    const { user, device, instance, roleOf, close, stateDir, token, started } = await setUp();
    await device.call('ahoy', {});
    await close();
    await user.bind();
    await (then === 'deleted' ? user.ok('DELETE', `/v1/mcps/${instance.id}`) : user.bind(instance));
    await started.close();
    const { url, mcpUrl } = await startPlatform({ dataDir: started.dataDir });
    await startDevice({ url: mcpUrl, token, deviceId: 'kitchen', stateDir });
    await expect.poll(() => roleOf(apiClient(url, user.token))).toEqual(['', null]);
  },
);

test('it ends when the speaker moves to an agent without that instance', async () => {
  const { user, device, wait } = await setUp();
  await device.call('ahoy', {});
  await user.ok('PUT', '/v1/devices/kitchen', {
    agent_id: (await user.ok('POST', '/v1/agents', { name: 'other' })).id,
  });
  expect(await wait('role.changed', { role_prompt: '' })).toBeDefined();
});

test.for([
  ['chef', 'after'],
  ['pirate', 'after'],
  ['pirate', 'before'],
])("the role %s stays if the owner set it %s the server's call", async ([prompt, when]) => {
  const { user, device, roleOf, setOwn } = await setUp();
  if (when === 'before') await setOwn(prompt);
  await device.call('ahoy', {});
  if (when === 'after') await setOwn(prompt);
  await user.bind();
  // Pushes arrive in order, so one that ended the role would have come first.
  await user.ok('POST', '/v1/devices/kitchen/say', { text: 'Hello' });
  expect(await roleOf()).toEqual([prompt, null]);
});

test("a conversation's role ends with the binding too", async () => {
  const { user, model, instance } = await setUp();
  const chat = () => user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text: 'hello', session_id: 's' });
  model.next = [[toolCall('ahoy')]];
  await chat();
  await chat();
  expect(model.told('system')[0]).toMatch(/^pirate/);
  await user.bind();
  await user.bind(instance);
  await chat();
  expect(model.told('system')[0]).not.toContain('pirate');
});

test('no func runs from an instance that was unbound during its call', async () => {
  const slow = gate();
  const { user, device, server, named } = await setUp(slow);
  const called = device.call('ahoy', {});
  await expect.poll(() => server.count('tools/call')).toBe(1);
  await user.bind();
  slow.open();
  expect([(await called).structuredContent.funcs, named('role.changed')]).toEqual([[], []]);
});

test("nor from one that was unbound before the model's turn ended", async () => {
  const [{ user, model }, slow] = [await setUp(), gate()];
  model.next = [[toolCall('ahoy')], [slow, 'Arr.']];
  const answer = user.chat('hello');
  await expect.poll(() => model.asked).toHaveLength(2);
  await user.bind();
  slow.open();
  expect((await answer).funcs).toEqual([]);
});

test('allowed_funcs holds for what an instance pushes to other speakers', async () => {
  const user = await (await startPlatform()).addUser('ann');
  const [kitchen, hall] = [await user.speaker('kitchen'), await user.speaker('hall')];
  const allow = async (allowed_funcs) =>
    user.ok('PUT', `/v1/mcps/${(await user.builtin('linx-announcements')).id}`, { allowed_funcs });
  const call = async (tool) => (await kitchen.device.call(tool, { speaker: 'hall' })).isError;
  await allow([]);
  expect([await call('play_on_speaker'), hall.device.status().playing]).toEqual([true, null]);
  await allow(['linx_play']);
  expect([await call('play_on_speaker'), await call('stop_on_speaker')]).toEqual([false, true]);
  expect(hall.device.status().playing).not.toBeNull();
});

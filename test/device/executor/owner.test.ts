import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { startDevice } from '../../support/device.ts';
import { startPlatform } from '../../support/platform.ts';

const HERS = { role_prompt: 'butler', alarms: [{ label: 'see the doctor' }] };
const NOTHING = { role_prompt: '', alarms: [] };

async function setUp() {
  const started = await startPlatform();
  const [ann, bob] = [await started.addUser('ann'), await started.addUser('bob')];
  const speaker = await ann.speaker('pi');
  const funcs = [
    { name: 'change_role', arguments: { role_prompt: 'butler' } },
    { name: 'linx_alarm', arguments: { id: 'a', at: 'PT2H', label: 'see the doctor' } },
  ];
  await ann.ok('POST', '/v1/devices/pi/funcs', { funcs });
  const claim = async (user, { wait }) =>
    user.ok('POST', '/v1/pairings/claim', { code: (await wait('pairing.code')).code, agent_id: user.agent.id });
  /** The first state that this account can read. */
  const stateFor = (user) =>
    vi.waitUntil(async () => (await user.ok('GET', '/v1/devices/pi')).state, { timeout: 20_000, interval: 5 });
  const boot = (flags) =>
    startDevice({ url: started.mcpUrl, deviceId: 'pi', stateDir: speaker.stateDir, ...flags }, { linked: false });
  return { ann, bob, speaker, claim, stateFor, boot };
}

test("a speaker that another account claims has none of the last owner's things", async () => {
  const { ann, bob, speaker, claim, stateFor } = await setUp();
  await ann.ok('DELETE', '/v1/devices/pi');
  await speaker.wait('pairing.code');
  expect(speaker.device.status()).toMatchObject(HERS);
  await claim(bob, speaker);
  expect(await stateFor(bob)).toMatchObject(NOTHING);
  expect(readFileSync(join(speaker.stateDir, 'state.json'), 'utf8')).not.toMatch(/butler|doctor/);
});

test("nor has one that is given another account's token", async () => {
  const { bob, speaker, stateFor, boot } = await setUp();
  await speaker.close();
  await boot({ token: (await bob.pair('pi')).token });
  expect(await stateFor(bob)).toMatchObject(NOTHING);
});

test('one that its owner pairs again keeps them', async () => {
  const { ann, speaker, claim, stateFor } = await setUp();
  await ann.ok('DELETE', '/v1/devices/pi');
  await claim(ann, speaker);
  expect(await stateFor(ann)).toMatchObject(HERS);
});

test.for([
  ['ann', HERS],
  ['bob', NOTHING],
])('a state that names no owner is judged by whether %s had the device', async ([name, state]) => {
  const world = await setUp();
  await world.speaker.close();
  const file = join(world.speaker.stateDir, 'state.json');
  writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), owner: undefined }));
  await world.claim(world[name], await world.boot());
  expect(await world.stateFor(world[name])).toMatchObject(state);
});

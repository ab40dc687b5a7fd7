import { expect, test } from 'vitest';
import { play, toneServer } from '../../../support/audio.ts';
import { startDevice } from '../../../support/device.ts';
import { startPlatform } from '../../../support/platform.ts';
import { rawClient } from '../../../support/raw-client.ts';

const LINX = { experimental: { linx: {} } };

async function pushedTo() {
  const { url } = await toneServer();
  const user = await (await startPlatform()).addUser('ann');
  const speaker = await user.speaker('kitchen', { language: 'zh' });
  const funcs = [
    play(url, 'one'),
    play(url),
    { name: 'linx_dance' },
    { name: 'linx_volume', arguments: { level: 20 } },
  ];
  return { ...speaker, user, funcs, report: await user.ok('POST', '/v1/devices/kitchen/funcs', { funcs }) };
}

test('a device says what it did with each pushed func', async () => {
  const { report } = await pushedTo();
  expect(report.funcs.map(({ status }) => status)).toEqual(['done', 'done', 'skipped', 'done']);
});

test('a device says a pushed text', async () => {
  const { user, named } = await pushedTo();
  expect(await user.ok('POST', '/v1/devices/KITCHEN/say', { text: '开饭了' })).toEqual({ funcs: [], said: ['开饭了'] });
  expect(named('say')).toMatchObject([{ text: '开饭了' }]);
});

test("a device's state is live", async () => {
  const { user } = await pushedTo();
  await expect
    .poll(() => user.ok('GET', '/v1/devices/kitchen'))
    .toMatchObject({
      online: true,
      state: { playing: { title: 'one', state: 'playing' }, queued: 1, volume: 20, language: 'zh' },
    });
});

test('a device that has left is offline for pushes', async () => {
  const { user, funcs, close } = await pushedTo();
  await close();
  await expect.poll(() => user.ok('GET', '/v1/devices/kitchen')).toMatchObject({ online: false, state: null });
  expect(await user.send('POST', '/v1/devices/kitchen/funcs', { funcs })).toMatchObject({ status: 409, code: 409 });
});

test('a push goes to the newest stream, once, and a lost acknowledgement is "unknown"', async () => {
  const { mcpUrl, addUser } = await startPlatform();
  const user = await addUser('ann');
  const { token } = await user.pair();
  const [old, newest, plain] = [
    await rawClient(mcpUrl, token),
    await rawClient(mcpUrl, token),
    await rawClient(mcpUrl, token),
  ];
  await Promise.all([old.handshake(LINX), newest.handshake(LINX), plain.handshake()]);
  const pushes = () =>
    [old, newest, plain].map(({ messages }) => messages.filter(({ method }) => method === 'linx/push').length);

  const answer = user.send('POST', '/v1/devices/kitchen/say', { text: 'hello' });
  await expect.poll(pushes).toEqual([0, 1, 0]);
  newest.hangUp();
  expect(await answer).toMatchObject({ status: 504, msg: 'outcome unknown' });
  await old.ask('ping');
  expect(pushes()).toEqual([0, 1, 0]);
});

test('after a restart of the platform, the device is back and known, and its URLs still work', async () => {
  const first = await startPlatform();
  const user = await first.addUser('ann');
  const { ask, wait, device } = await user.speaker();
  await ask('play Linxbox');
  await first.close();
  const { seq } = await wait('link.down');
  await startPlatform({ dataDir: first.dataDir, port: first.port });
  await wait('link.up', {}, seq);
  await expect.poll(() => user.ok('GET', '/v1/devices/kitchen')).toMatchObject({ state: { queued: 2 } });
  await ask('next');
  expect(device.status()).toMatchObject({ playing: { state: 'playing' }, queued: 1 });
});

test('a device that is given another agent meets it at once', async () => {
  const user = await (await startPlatform()).addUser('ann');
  const { wait, device } = await user.speaker();
  const { seq } = await wait('link.up');
  await user.ok('PUT', '/v1/devices/kitchen', { agent_id: (await user.ok('POST', '/v1/agents', { name: 'Bare' })).id });
  await wait('link.up', {}, seq);
  expect(await device.calls.tools()).toMatchObject([{ name: 'linx_chat' }]);
});

test.for([
  [{ token: 'wrong' }, 'unauthorized', /refused the token .* Check --token, or pair the device again$/],
  [{ token: undefined }, 'unauthorized', /Pair the device, or give it a token with --token$/],
  [{ deviceId: 'hall' }, 'forbidden', /belongs to the device "kitchen", not "hall".* Check --device-id/],
])('%j is reported as that, not as a network fault', async ([flags, reason, cause]) => {
  const { mcpUrl, addUser } = await startPlatform();
  const { token } = await (await addUser('ann')).pair();
  const { wait } = await startDevice({ url: mcpUrl, token, deviceId: 'kitchen', ...flags }, { linked: false });
  expect(await wait('link.down')).toMatchObject({ reason, cause: expect.stringMatching(cause) });
});

import { expect, test } from 'vitest';
import { startDevice } from '../../../support/device.ts';
import { expectTalk, house } from '../../../support/house.ts';

const titles = (events) => events.map(({ title }) => title);

test.for(['stop the music in one second', '一秒后停止播放', 'set a sleep timer for one second'])(
  '"%s" stops the music, with no ring',
  async (said) => {
    const { ask, wait, device, named } = await house();
    for (const each of ['play the Beatles', said]) await ask(each);
    await wait('play.ended', { reason: 'stopped' });
    expect([device.status().playing, named('alarm.set')]).toEqual([null, []]);
  },
);

test('a sleep timer is reported, and can be called off', async () => {
  const { ask, device } = await house();
  for (const said of ['play the Beatles', 'stop the music in 30 minutes']) await ask(said);
  expect(device.status()).toMatchObject({ playing: { state: 'playing' }, sleep_at: '2030-01-02T02:30:00.000Z' });
  await ask('cancel the sleep timer');
  expect(device.status().sleep_at).toBeUndefined();
});

test('seeking moves the end of a mock track', async () => {
  const { ask, wait, named } = await house();
  for (const said of ['play Yesterday', 'skip forward 50 minutes', '后退二十分钟', 'skip forward 29 minutes'])
    await ask(said);
  expect(named('play.ended')).toEqual([]);
  await ask('快进六十秒');
  await wait('play.ended', { reason: 'finished' });
});

test.for(['repeat this song', '单曲循环'])('after "%s" a track plays again until "next"', async (said) => {
  const { ask, wait, named, device } = await house();
  for (const each of ['play the Beatles', said]) await ask(each);
  for (let round = 0; round < 2; round++) {
    const before = device.events.seq;
    await ask('skip forward 2 hours');
    await wait('play.started', {}, before);
  }
  await ask('next');
  expect([titles(named('play.started')), device.status().repeat]).toEqual([
    ['Help!', 'Help!', 'Help!', 'Yesterday'],
    undefined,
  ]);
});

test('tracks are queued last or next, and the music plays on', async () => {
  const { ask, named } = await house();
  for (const said of ['play the Beatles', 'add 夜上海 to the queue', 'play Queen next', 'next', 'next', 'next'])
    await ask(said);
  expect(titles(named('play.started'))).toEqual(['Help!', "Don't Stop Me Now", 'Yesterday', '夜上海']);
});

test('noise plays, and another sound is looked for in the library', async () => {
  const home = await house();
  await expectTalk(
    home,
    `play rain sounds → The library has no rain. I can make white, pink or brown noise.
    播放白噪音 → 为你播放白噪音。
    play white noise → Here is white noise.`,
  );
  expect(home.device.status().playing).toMatchObject({ title: 'white noise', state: 'playing' });
});

test('announcements wait for the end of do not disturb, across a restart', async () => {
  const { user, ask, close, named, token, mcpUrl, stateDir } = await house();
  await ask('do not disturb');
  expect((await user.chat('announce dinner is ready')).reply).toBe('It waits on kitchen until do not disturb ends.');
  expect(named('say').map(({ text }) => text)).not.toContain('dinner is ready');
  await close();
  const again = await startDevice({ url: mcpUrl, token, stateDir, deviceId: 'd0' });
  await again.device.ask('关闭勿扰');
  expect(again.named('say').map(({ text }) => text)).toEqual(['dinner is ready', '勿扰已关闭。']);
});

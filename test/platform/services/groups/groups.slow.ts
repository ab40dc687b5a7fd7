// Real snapserver and ffmpeg. The speakers have mock audio, and test/e2e/group-sound.slow.ts listens to real ones.
import { once } from 'node:events';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { WebSocket } from 'ws';
import { toneWav } from '../../../support/audio.ts';
import { startDevice } from '../../../support/device.ts';
import { expectTalk } from '../../../support/house.ts';
import { tagged, withMusic } from '../../../support/library.ts';
import { fileServer, rss } from '../../../support/outside.ts';
import { station } from '../../../support/station.ts';
import { childrenOf, needs, tempDir } from '../../../support/system.ts';

const song = (title, track, seconds = 120) =>
  tagged({ title, artist: 'Queen', album: 'Jazz', track }, toneWav(440, seconds));

async function home(context, flags) {
  needs(context, 'snapserver', 'ffmpeg');
  const music = await withMusic(
    { 'a.wav': song('Apple', 1), 'b.wav': song('Berry', 2), 'Short.wav': toneWav(440, 1) },
    flags,
  );
  const rooms = {};
  for (const name of ['kitchen', 'bedroom', 'study'])
    rooms[name] = await music.user.speaker(name, { mockTrackSeconds: 120 });
  await music.user.ok('POST', '/v1/groups', { name: 'Upstairs', device_ids: ['bedroom', 'study'] });
  const shown = ({ device }) => {
    const { playing, in_group } = device.status();
    return playing
      ? `${playing.title}${playing.state === 'playing' ? '' : ` ${playing.state}`}${in_group ? ' *' : ''}`
      : '';
  };
  /** What each room plays. A star means in a group. */
  const expectRooms = (...wanted) => expect.poll(() => Object.values(rooms).map(shown)).toEqual(wanted);
  return { ...music, ...rooms, rooms, expectRooms };
}

test('any member controls the music of all, and "stop" ends it and its programs', async (context) => {
  const { kitchen, bedroom, study, expectRooms } = await home(context);
  await expectTalk(kitchen, 'play Queen everywhere → Here is Queen: 2 songs. Done on kitchen, bedroom, and study.');
  await expectRooms('Apple *', 'Apple *', 'Apple *');
  await expectTalk(bedroom, "what's playing → This is Apple by Queen.\nnext →");
  await expectRooms('Berry *', 'Berry *', 'Berry *');
  await expectTalk(study, 'pause →');
  await expectRooms('Berry paused *', 'Berry paused *', 'Berry paused *');
  await expectTalk(kitchen, 'resume →\nvolume 20 →');
  await expectRooms('Berry *', 'Berry *', 'Berry *');
  expect([kitchen.device.status().volume, bedroom.device.status().volume]).toEqual([20, 70]);
  await expectTalk(study, 'stop →');
  await expectRooms('', '', '');
  await expect.poll(() => [...childrenOf(process.pid, 'snapserver'), ...childrenOf(process.pid, 'ffmpeg')]).toEqual([]);
});

test('a room leaves by its name, by playing something else, or with its alarm, and the others play on', async (context) => {
  const { kitchen, bedroom, study, expectRooms, user } = await home(context);
  await expectTalk(kitchen, '全屋播放Queen → …\nstop the music in the bedroom → Done on bedroom.');
  await expectRooms('Apple *', '', 'Apple *');
  await expectTalk(study, 'play Berry → …');
  await expectRooms('Apple *', '', 'Berry');
  await expectTalk(kitchen, 'play this in the bedroom too → Done on kitchen and bedroom.');
  await expectRooms('Apple *', 'Apple *', 'Berry');
  await user.ok('POST', '/v1/devices/bedroom/funcs', {
    funcs: [{ name: 'linx_alarm', arguments: { id: 'a', at: 'PT1S' } }],
  });
  await bedroom.wait('alarm.rang');
  await expectTalk(bedroom, 'stop →');
  await expectRooms('Apple *', '', 'Berry');
});

test('music moves between speakers and groups with its queue, from the same second', async (context) => {
  const { kitchen, bedroom, study, expectRooms } = await home(context);
  await expectTalk(kitchen, 'play Queen → …\nskip to 1 minute →\nmove this to the bedroom → Done on bedroom.');
  await expectRooms('', 'Apple', '');
  await expectTalk(kitchen, 'move the music upstairs → Done on bedroom and study.');
  await expectRooms('', 'Apple *', 'Apple *');
  await expectTalk(kitchen, '把音乐转到这里 → …');
  await expectRooms('Apple', '', '');
  await expectTalk(kitchen, 'skip forward 1 minute →');
  await expectRooms('Berry', '', '');
  await expectTalk(study, 'play this everywhere → …');
  await expectRooms('Berry *', 'Berry *', 'Berry *');
  await expectTalk(bedroom, 'move this to the garage → You have no speaker called garage.\nplay Short upstairs → …');
  await bedroom.wait('play.ended', { title: 'Short', reason: 'finished' });
  await expectRooms('Berry *', '', '');
});

test('the sleep timer and repeat move along, and a podcast starts in a group', async (context) => {
  const { kitchen, study, expectRooms, user } = await home(context, { allowPrivateUpstreams: true });
  const { url } = await fileServer({
    '/': rss(['<title>Talk</title><enclosure url="/a.wav"/>']),
    '/a.wav': toneWav(440, 60),
  });
  await user.ok('POST', '/v1/feeds', { name: 'Club', url });
  await expectTalk(kitchen, 'play Queen → …\nrepeat this song → …\nstop playing in 30 minutes → …');
  for (const request of ['move this to the study', 'move the music upstairs']) {
    await kitchen.ask(request);
    await expect.poll(() => study.device.status()).toMatchObject({ repeat: 'one', sleep_at: expect.any(String) });
  }
  await expectTalk(
    kitchen,
    'play the Club podcast everywhere → Here is Club: Talk Done on kitchen, bedroom, and study.',
  );
  await expectRooms('Talk *', 'Talk *', 'Talk *');
});

test('a member that restarts rejoins, and no other speaker can listen in', async (context) => {
  const { kitchen, bedroom, study, rooms, expectRooms, addUser, mcpUrl, url, platform, user } = await home(context);
  await expectTalk(kitchen, 'play Queen in the upstairs group → …Done on bedroom and study.');
  await bedroom.close();
  const pushes = vi.spyOn((await platform.devices.links(user.id, 'study'))[0].speaker, 'push');
  rooms.bedroom = await startDevice({ url: mcpUrl, token: bedroom.token, deviceId: 'bedroom' });
  await expectRooms('', 'Apple *', 'Apple *');
  expect(study.named('play.ended')).toEqual([]);

  await kitchen.ask('play Queen upstairs');
  const { id } = pushes.mock.calls[0][0].structuredContent.funcs[0].arguments;
  const dial = (token) =>
    new WebSocket(`${url}/media/groups/${id}/audio`, { headers: { Authorization: `Bearer ${token}` } });
  for (const token of [kitchen.token, (await (await addUser('bob')).pair('study')).token])
    expect((await once(dial(token), 'close'))[0]).toBe(4000);
  await expect(once(dial(await user.agentToken()), 'open')).rejects.toThrow('401');
  const member = dial(study.token);
  await once(member, 'open');
  await Promise.all([once(member, 'close'), user.ok('DELETE', '/v1/devices/study')]);
});

test('a station on a private address is refused for a group, and with the flag it plays and tells its song', async (context) => {
  const radio = Object.assign(await station(), { song: 'Blue Hour' });
  for (const allowPrivateUpstreams of [false, true]) {
    const { kitchen, study, user } = await home(context, { allowPrivateUpstreams });
    await user.ok('POST', '/v1/music/radios', { name: 'Jazz FM', url: radio.url });
    const reply = await kitchen.ask('play Jazz FM everywhere');
    if (!allowPrivateUpstreams)
      expect([reply, radio.requests]).toEqual([expect.stringContaining('is a private address'), []]);
    else
      for (const song of ['Blue Hour', '夜上海']) {
        radio.song = song;
        await study.wait('play.song', { song });
      }
  }
});

test('with no engine a group says what to install, and "everywhere" plays out of step', async (context) => {
  const { kitchen, expectRooms, user } = await home(context);
  const bin = tempDir();
  symlinkSync(process.execPath, join(bin, 'ffmpeg'));
  vi.stubEnv('PATH', bin);
  await expectTalk(
    kitchen,
    `play Queen upstairs → To play in step, install snapserver on the platform's machine.
    play Queen everywhere → Here is Queen… To play in step, install snapserver on the platform's machine.`,
  );
  await expectRooms('Apple', 'Apple', 'Apple');
  const { groups, missing } = await user.ok('GET', '/v1/groups');
  const { detail } = await user.send('POST', `/v1/groups/${groups[0].id}/play`, { filter: {} });
  expect([missing, detail]).toEqual([['snapserver'], expect.stringContaining('sudo apt install snapserver')]);
});

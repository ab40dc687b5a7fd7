import { expect, test, vi } from 'vitest';
import { expectTalk, house } from '../../support/house.ts';
import { startPlatform } from '../../support/platform.ts';

test('"good night" and "good morning" ship ready, and pass over what is not set up', async () => {
  const home = await house();
  for (const said of ['play the Beatles', 'remind me at 5 pm to call Ann']) await home.ask(said);
  await expectTalk(home, '晚安 → 晚安。 已开启勿扰，8小时后结束。…');
  expect(home.device.status()).toMatchObject({ do_not_disturb: true, playing: { state: 'paused' } });
  await expectTalk(
    home,
    'Good morning! → Good morning. Do not disturb is off. It is 10 AM on Wednesday, January 2. Now in Paris: … You have one: reminder for 5 PM today, call Ann.',
  );
});

test('a phrase runs each request, and tells of those that it left out', async () => {
  const home = await house();
  const requests = ['volume 25', 'play Yesterday', 'flibber the gibbet', 'clear my list'];
  await home.user.ok('POST', '/v1/routines', { name: 'Film', phrases: ['movie time'], requests });
  await expectTalk(
    home,
    `it's movie time → …
    movie time, please → Here is Yesterday by The Beatles. I did not understand "flibber the gibbet". I left out "clear my list", as that needs a yes.
    run the film routine → Here is Yesterday…`,
  );
  expect(home.device.status()).toMatchObject({ volume: 25, playing: { title: 'Yesterday' } });
});

test('a routine cannot run itself', async () => {
  const home = await house();
  await home.user.ok('POST', '/v1/routines', { name: 'Loop', phrases: ['abracadabra'], requests: ['abracadabra'] });
  await expectTalk(home, 'abracadabra → I did not understand "abracadabra".');
});

test('a shipped routine stays changed or deleted, for its account alone', async () => {
  const { user, addUser } = await house({ rooms: [] });
  await user.ok('PUT', '/v1/routines/good-morning', { reply: 'Hello.', requests: [] });
  await user.ok('DELETE', '/v1/routines/wan-an');
  const bob = await addUser('bob');
  const idsOf = async (each) => (await each.ok('GET', '/v1/routines')).routines.map(({ id }) => id);
  expect([(await user.chat('good morning')).reply, await idsOf(user), (await idsOf(bob)).length]).toEqual([
    'Hello.',
    ['zao-shang-hao', 'good-morning', 'good-night'],
    4,
  ]);
});

test("a time runs it once, on its days, by the speaker's clock", async () => {
  const { user, wait, named } = await house();
  const timed = { time: '10:01', device_id: 'd0' };
  await user.ok('POST', '/v1/routines', { ...timed, name: 'Other day', days: ['thu'], requests: ['volume 1'] });
  await user.ok('POST', '/v1/routines', { ...timed, name: 'Off', enabled: false, requests: ['volume 2'] });
  await user.ok('POST', '/v1/routines', { ...timed, name: 'Due', days: ['wed'], requests: ['louder'] });
  await user.ok('POST', '/v1/routines', { ...timed, name: 'Later', time: '10:03', requests: ['volume 5'] });
  vi.setSystemTime('2030-01-02T02:01:00Z');
  await wait('volume.changed');
  vi.setSystemTime('2030-01-02T02:03:00Z');
  await wait('volume.changed', { level: '5' });
  expect(named('volume.changed').map(({ level }) => level)).toEqual([80, 5]);
});

test.for([
  [{ requests: [] }, 'requests'],
  [{ requests: ['stop'], time: '07:00' }, 'device_id'],
  [{ requests: ['stop'], time: '7 am' }, 'time'],
  [{ requests: ['stop'], time: '07:00', device_id: 'nowhere' }, 'nowhere'],
])('%j is refused, naming %s', async ([fields, cause]) => {
  const { user } = await house({ rooms: [] });
  expect((await user.send('POST', '/v1/routines', { name: 'r', ...fields })).detail).toContain(cause);
});

test("a routine takes neither another's phrase nor a command of the player", async () => {
  const user = await (await startPlatform()).addUser('ann');
  const add = (phrase, more) =>
    user.send('POST', '/v1/routines', { name: 'Mine', phrases: [phrase], requests: ['volume 20'], ...more });
  for (const phrase of ['stop', 'Stop the music, please', 'pause', 'louder', 'snooze', '停止', '暂停', '下一首'])
    expect(await add(phrase), phrase).toMatchObject({ reason: 'existing_command', field: 'phrases' });
  expect(await add('Good night!')).toMatchObject({ reason: 'existing_phrase', names: ['Good night!', 'Good night'] });
  for (const phrase of ['bedtime', 'I am leaving', 'party time', '我回来了', '我要睡觉了'])
    expect((await add(phrase)).status, phrase).toBe(200);

  const path = `/v1/routines/${(await add('good night', { enabled: false })).data.id}`;
  expect((await user.send('PUT', path, { enabled: true })).reason).toBe('existing_phrase');
  await user.ok('PUT', path, { enabled: true, phrases: ['nighty night'] });
  await user.ok('PUT', path, { phrases: ['nighty night', 'sweet dreams'] });
});

test('a step that finds nothing to act on is not listed as a failed call', async () => {
  const user = await (await startPlatform()).addUser('ann');
  const state = { playing: null, queued: 0, volume: 50, role_prompt: '', language: 'en', time_zone: 'UTC', alarms: [] };
  const { calls } = await user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text: 'good night', state });
  expect(calls.map(({ outcome }) => outcome)).toEqual(['ok', 'ok']);
});

test('saving a routine tells which of its requests are not understood', async () => {
  const user = await (await startPlatform()).addUser('ann');
  const shipped = (await user.ok('GET', '/v1/routines')).routines.flatMap(({ requests }) => requests);
  const requests = [...shipped, 'flibber the gibbet', '叽里咕噜'];
  expect((await user.ok('POST', '/v1/routines', { name: 'All', requests })).unknown_requests).toEqual(
    requests.slice(-2),
  );
});

test('a routine whose speaker was unpaired can be changed, but for its time', async () => {
  const user = await (await startPlatform()).addUser('ann');
  await user.pair('hall');
  const { id } = await user.ok('POST', '/v1/routines', {
    name: 'Up',
    requests: ['volume 9'],
    time: '07:00',
    device_id: 'hall',
  });
  await user.ok('DELETE', '/v1/devices/hall');
  const change = (fields) => user.send('PUT', `/v1/routines/${id}`, fields);
  for (const fields of [{ requests: ['volume 40'] }, { enabled: false }, { enabled: true }])
    expect((await change(fields)).data).toMatchObject(fields);
  expect(await change({ time: '08:00' })).toMatchObject({ reason: 'no_such_device', field: 'device_id' });
});

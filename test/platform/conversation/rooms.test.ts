import { expect, test } from 'vitest';
import { expectTalk, house } from '../../support/house.ts';

async function threeRooms() {
  const home = await house({ rooms: ['bedroom', 'Kitchen speaker', '客厅'] });
  const [kitchen, lounge] = [home.speakers['Kitchen speaker'], home.speakers.客厅];
  return { ...home, kitchen, lounge };
}

test('a timer that rings in another room is stopped from here', async () => {
  const { ask, kitchen } = await threeRooms();
  await kitchen.ask('timer for one second');
  await kitchen.wait('alarm.rang');
  await expect
    .poll(async () => (await ask('stop the kitchen timer')) && kitchen.device.status().rung.ringing)
    .toBe(false);
});

test('the player of the named room obeys, and this one does not', async () => {
  const { ask, device, kitchen, lounge } = await threeRooms();
  for (const speaker of [{ ask }, kitchen]) await speaker.ask('play the Beatles');
  for (const said of ['pause the kitchen', 'volume 20 in the kitchen', 'turn the kitchen up', '把客厅的音量调到十五'])
    await ask(said);
  expect(
    [device, kitchen.device, lounge.device].map((each) => [each.status().playing?.state, each.status().volume]),
  ).toEqual([
    ['playing', 70],
    ['paused', 30],
    [undefined, 15],
  ]);
});

test('questions and corrections stay with the room', async () => {
  const home = await threeRooms();
  await expectTalk(
    home,
    `set an alarm in the kitchen → Kitchen speaker: For what time?
    7 am → Kitchen speaker: Okay, I have set your alarm for 7 AM tomorrow.
    no, 8 → Kitchen speaker: Okay, I have set your alarm for 8 AM tomorrow.`,
  );
  expect([home.device.status().alarms, home.kitchen.device.status().alarms]).toMatchObject([
    [],
    [{ at: '2030-01-03T00:00:00.000Z' }],
  ]);
});

test("this speaker's own room, a room in a message and a label are no other speaker", async () => {
  await expectTalk(
    await threeRooms(),
    `set an alarm for 7 in the bedroom → Okay, I have set your alarm for 7 PM today.
    remind me at 5 to water the plants in the kitchen → Okay, I have set your reminder for 5 PM today, water the plants in the kitchen.
    set a garden timer for 3 minutes → Okay, I have set your timer for 3 minutes, garden.`,
  );
});

test('a room that has no speaker, or whose speaker is off, changes nothing here', async () => {
  const home = await threeRooms();
  await home.kitchen.close();
  await expect.poll(async () => (await home.user.ok('GET', '/v1/devices/d1')).online).toBe(false);
  await expectTalk(
    home,
    `louder in the garage → You have no speaker called garage.
    厨房声音大一点 → 没有叫“厨房”的音箱。
    set an alarm for 7 in the kitchen → I could not reach Kitchen speaker.`,
  );
  expect(home.device.status()).toMatchObject({ volume: 70, alarms: [] });
});

test('an agent without the announcements service reaches no other speaker', async () => {
  const { user, ask, kitchen } = await threeRooms();
  await user.bind(await user.builtin('linx-player'));
  expect([await ask('volume 20 in the kitchen'), kitchen.device.status().volume]).toEqual([
    expect.stringContaining('linx-announcements'),
    70,
  ]);
});

test("another account's speaker is not found", async () => {
  const { addUser, kitchen } = await threeRooms();
  const { reply } = await (await addUser('bob')).chat('volume 20 in the kitchen');
  expect([reply, kitchen.device.status().volume]).toEqual(['You have no speaker called kitchen.', 70]);
});

test('"the bedroom" is the only speaker with that word in its name', async () => {
  const { ask, speakers } = await house({ rooms: ['kitchen', 'Master bedroom'] });
  await ask('set an alarm for 7 in the bedroom');
  expect(Object.values(speakers).map(({ device }) => device.status().alarms.length)).toEqual([0, 1]);
});

import { expect, test, vi } from 'vitest';
import { expectTalk, house } from '../../../support/house.ts';

test.for([
  'cancel timer for 10 minutes',
  'Cancel 10-minute timer',
  'stop the timer for ten minutes',
  'could you delete ten minute timer',
  'turn off the 10 minute timer',
  '取消计时十分钟',
  '取消十分钟的计时',
  '把十分钟的倒计时关掉',
])('"%s" cancels that timer, and no other', async (said) => {
  const { ask, device } = await house();
  for (const each of ['timer for 10 minutes', 'timer for 2 hours', said]) await ask(each);
  expect(device.status().alarms).toMatchObject([{ seconds: 7200 }]);
});

test('no verb of cancelling or pausing starts a timer', async () => {
  const { ask, device } = await house();
  const verbs = ['cancel', 'pause', 'stop', 'delete', 'resume', 'end', 'no'];
  for (const verb of verbs)
    for (const rest of ['timer for 10 minutes', '10 minute timer']) await ask(`${verb} ${rest}`);
  for (const verb of ['取消', '暂停', '停止', '关闭', '删除'])
    for (const said of [`${verb}计时十分钟`, `计时十分钟${verb}`]) await ask(said);
  expect(device.status().alarms).toEqual([]);
});

test.for([
  ['add 5 minutes', 900],
  ['increase the timer by 5 minutes', 900],
  ['再加五分钟', 900],
  ['remove 5 minutes from the timer', 300],
  ['take a minute off', 540],
  ['计时减少两分钟', 480],
  ['remove 11 minutes from the timer', 600],
])('"%s" leaves a timer of ten minutes with %i s', async ([said, seconds]) => {
  const { ask, device } = await house();
  for (const each of ['timer for 10 minutes', said]) await ask(each);
  expect(device.status().alarms).toMatchObject([{ seconds }]);
});

test('among several, a timer goes by its label or its first length', async () => {
  await expectTalk(
    await house(),
    `timer for 10 minutes → …
    pasta timer for 8 minutes → …
    add 2 minutes → There are several: …Which one?
    the pasta one → The timer now has 10 minutes left.
    add one minute to the 10 minute timer → The timer now has 11 minutes left.
    cancel the ten minute timer → I have cancelled your timer for 10 minutes.`,
  );
});

test('a paused timer waits with its time left, and the music is left alone', async () => {
  const { ask, device, wait, named } = await house();
  for (const said of ['play the Beatles', 'tea timer for 3 seconds', 'pause the timer', 'egg timer for 3 seconds'])
    await ask(said);
  await wait('alarm.rang', { label: 'egg' });
  expect([named('alarm.rang').length, device.status()]).toMatchObject([
    1,
    { playing: { state: 'playing' }, alarms: [{ paused_at: expect.any(Number) }] },
  ]);
  await ask('继续计时');
  await wait('alarm.rang', { label: 'tea' });
});

test('a timer that is changed while paused stays paused', async ({ onTestFinished }) => {
  const home = await house();
  // A timer runs by the monotonic clock, so that stands still too.
  const clock = vi.spyOn(performance, 'now').mockReturnValue(performance.now());
  onTestFinished(() => clock.mockRestore());
  await expectTalk(
    home,
    `timer for 10 minutes → …
    暂停计时器 → 计时已暂停，还剩10分钟。
    add 5 minutes → The timer now has 15 minutes left.
    how long is left → You have one: timer for 10 minutes, paused, with 15 minutes left.`,
  );
});

test('an alarm that is changed keeps its half of the day and its repeat', async () => {
  await expectTalk(
    await house(),
    `wake me at 8 on weekdays → …
    change my alarm to 7 → It is now your alarm for 7 AM on weekdays.
    把闹钟改到六点半 → 已改成工作日早上6点30分的闹钟。
    move my alarm from 6:30 to 6:45 → It is now your alarm for 6:45 AM on weekdays.
    list my alarms → You have one: alarm for 6:45 AM on weekdays.`,
  );
});

test('reminders are set in the ways that people and recognisers write, and listed by day', async () => {
  await expectTalk(
    await house(),
    `remind me at 615 to water the plants → Okay, I have set your reminder for 6:15 PM today, water the plants.
    remind me on the twenty second of May to book → Okay, I have set your reminder for 9 AM on Wednesday, May 22, book.
    每月一号提醒我交房租 → 已设好每月1号上午9点的提醒“交房租”。
    are any reminders set? → You have 3: …
    what are my reminders today → You have one: reminder for 6:15 PM today, water the plants.
    do I have any reminders tomorrow → You have no reminders then.`,
  );
});

test("China's working days pass over a holiday", async () => {
  const home = await house({ now: '2026-09-30T02:00:00Z' });
  await expectTalk(home, '法定工作日七点叫我 → 已设好法定工作日早上7点的闹钟。');
  expect(home.device.status().alarms).toMatchObject([{ at: '2026-10-07T23:00:00.000Z', repeat: 'china_workdays' }]);
});

test('a year whose holidays are not known says so', async () => {
  await expectTalk(
    await house({ now: '2099-03-03T02:00:00Z' }),
    '法定工作日七点叫我 → …我还不知道2099年的节假日安排，那一年会按周一到周五响。',
  );
});

async function musicAlarm(said) {
  const home = await house();
  await home.ask(said);
  vi.setSystemTime('2030-01-02T23:00:01Z');
  // Setting any alarm has the device look at its clock at once.
  await home.ask('timer for 5 hours');
  await home.wait('alarm.rang');
  return home;
}

test('a music alarm plays its music, which a snooze stops and brings back', async () => {
  const { ask, wait, device } = await musicAlarm('wake me at 7 with Yesterday');
  const { seq } = await wait('play.started', { title: 'Yesterday' });
  await ask('snooze for one second');
  expect(device.status().playing).toBeNull();
  await wait('play.started', { title: 'Yesterday' }, seq);
});

test('a music alarm chimes if its music cannot be played', async () => {
  const { wait, named } = await musicAlarm('wake me at 7 with Moon River');
  await wait('clip.started');
  expect(named('play.started')).toEqual([]);
});

import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { startWithModel, toolCall } from '../../../support/model.ts';
import { startPlatform } from '../../../support/platform.ts';
import { rawClient } from '../../../support/raw-client.ts';

/** It is Wednesday at ten in Shanghai. */
async function speaker() {
  vi.useFakeTimers({ toFake: ['Date'], now: new Date('2030-01-02T02:00:00Z') });
  onTestFinished(() => void vi.useRealTimers());
  const user = await (await startPlatform()).addUser('ann');
  return { user, ...(await user.speaker('kitchen', { timeZone: 'Asia/Shanghai' })) };
}

const SETTINGS = {
  'timer for an hour and a half': 'Okay, I have set your timer for 1 hour and 30 minutes.',
  'set a 2.5 minute timer for the eggs': 'Okay, I have set your timer for 2 minutes and 30 seconds, eggs.',
  'three quarters of an hour timer': 'Okay, I have set your timer for 45 minutes.',
  'set an alarm for seven': 'Okay, I have set your alarm for 7 PM today.',
  'wake me up at quarter to seven': 'Okay, I have set your alarm for 6:45 AM tomorrow.',
  'Set an alarm for 12:05 a.m.': 'Okay, I have set your alarm for 12:05 AM tomorrow.',
  'alarm for 630 monday through friday': 'Okay, I have set your alarm for 6:30 AM on weekdays.',
  'set an alarm for nine on Wednesday': 'Okay, I have set your alarm for 9 AM on Wednesday, January 9.',
  'set an alarm for 9 am today': 'That time has passed.',
  'remind me on March 3rd at 4 to call Mum': 'Okay, I have set your reminder for 4 PM on Sunday, March 3, call Mum.',
  'remind me to water the plants every Monday and Thursday evening':
    'Okay, I have set your reminder for 7 PM every Monday and Thursday, water the plants.',
  'remind me on February 30 to pay': 'There is no such date.',
  'set an alarm': 'For what time?',
  倒计时一个半小时: '已设好1小时30分钟的计时。',
  定个三分半的计时器: '已设好3分钟30秒的计时。',
  明早六点一刻叫我: '已设好明天早上6点15分的闹钟。',
  今晚十二点提醒我关灯: '已设好明天凌晨0点的提醒“关灯”。',
  每周一三五晚上八点提醒我跑步: '已设好每周一、周三、周五晚上8点的提醒“跑步”。',
  提醒我周五三点开会: '已设好后天下午3点的提醒“开会”。',
  提醒我八点一定要吃药: '已设好今天晚上8点的提醒“一定要吃药”。',
  'alarm for next Wednesday at 5 pm': 'Okay, I have set your alarm for 5 PM on Wednesday, January 9.',
  'wake me at 7 on Monday and Wednesday': 'Okay, I have set your alarm for 7 AM every Monday and Wednesday.',
  'wake me at 9 this weekend': 'Okay, I have set your alarm for 9 AM on Saturday, January 5.',
  'alarm for next Friday at midnight': 'Okay, I have set your alarm for 12 AM on Saturday, January 5.',
  'alarm for March 3 at midnight': 'Okay, I have set your alarm for 12 AM on Monday, March 4.',
  'alarm for the day after tomorrow at midnight': 'Okay, I have set your alarm for 12 AM on Saturday, January 5.',
  'alarm for every Sunday at midnight': 'Okay, I have set your alarm for 12 AM every Monday.',
  下周五晚上十二点提醒我关灯: '已设好1月12日星期六凌晨0点的提醒“关灯”。',
  明天24点提醒我关灯: '已设好后天凌晨0点的提醒“关灯”。',
  'wake me at 3 tomorrow': 'Okay, I have set your alarm for 3 AM tomorrow.',
  'alarm at quarter to twelve pm': 'Okay, I have set your alarm for 11:45 AM today.',
  'set a timer for 1/2 hour': 'Okay, I have set your timer for 30 minutes.',
  'set a timer for 1½ hours': 'Okay, I have set your timer for 1 hour and 30 minutes.',
  'set a timer for .5 hours': 'Okay, I have set your timer for 30 minutes.',
  'set a timer for 1,000 seconds': 'Okay, I have set your timer for 16 minutes and 40 seconds.',
  'remind me to set the oven at 350':
    'I put "set the oven at 350" on your list. I did not catch a time, so it will not ring. When shall I remind you?',
  下周五下午五点提醒我开会: '已设好1月11日星期五下午5点的提醒“开会”。',
  倒计时一小时二十: '已设好1小时20分钟的计时。',
  倒计时一百二秒: '已设好2分钟的计时。',
  提醒我早一点睡觉: '已把“早一点睡觉”加入待办清单。我没听清时间，所以不会响铃。要什么时候提醒你？',
  现在几点了: '现在是1月2日星期三上午10点。',
};

test("times are read as people say them, on the device's clock", async () => {
  const { ask } = await speaker();
  const replies = {};
  for (const text of Object.keys(SETTINGS)) replies[text] = await ask(text);
  expect(replies).toEqual(SETTINGS);
});

test('what is vague, or no command, sets nothing', async () => {
  const { ask, device } = await speaker();
  const vague = [
    'set a timer for 2-3 minutes',
    'timer for two three minutes',
    'set a timer for 1,5 hours',
    '倒计时两三分钟',
    '七八分钟后叫我',
  ];
  for (const text of [
    ...vague,
    '每天八点叫我除了周日',
    '倒计时十分钟是什么意思',
    '提醒我干嘛',
    'add 5 minutes to the timer',
  ])
    await ask(text);
  expect([device.status().alarms, await ask('read my list')]).toEqual([[], 'Your list is empty.']);
});

test('a timer can be extended, one day can be skipped, and cancelling a ring takes no other', async () => {
  const { ask, device, wait } = await speaker();
  for (const text of ['timer for 10 minutes', '每天七点叫我']) await ask(text);
  expect(await ask('add 5 minutes to the timer')).toBe('The timer now has 15 minutes left.');
  expect(await ask("cancel tomorrow's alarm")).toBe('I have cancelled your alarm for 7 AM tomorrow.');
  await ask('timer for one second');
  await wait('alarm.rang');
  await ask('cancel the timer');
  expect(device.status()).toMatchObject({
    rung: { ringing: false },
    alarms: [{ seconds: 900 }, { at: '2030-01-03T23:00:00.000Z', repeat: { length: 7 } }],
  });
});

test('they are listed, and cancelled only when it is clear which', async () => {
  const { ask, device } = await speaker();
  for (const text of ['pasta timer for ten minutes', 'timer for 5 minutes', 'wake me at 7 every day', 'wake me at 8'])
    await ask(text);
  expect(await ask('how long is left on the pasta timer')).toBe(
    'You have one: timer for 10 minutes, pasta, with 10 minutes left.',
  );
  expect(await ask('cancel the timer')).toMatch(/^There are several/);
  expect(await ask('cancel the tea timer')).toBe('None of them is like that.');
  expect(await ask('cancel the five minute timer')).toBe('I have cancelled your timer for 5 minutes.');
  expect(await ask('取消八点的闹钟')).toBe('已取消明天早上8点的闹钟。');
  await ask('cancel all timers');
  expect(device.status().alarms).toMatchObject([{ at: '2030-01-02T23:00:00.000Z', repeat: { length: 7 } }]);
});

test("a snooze leaves the music on, and turning a ringing alarm off keeps tomorrow's", async () => {
  const { ask, device, wait } = await speaker();
  expect(await ask('snooze')).toBe('Nothing has rung.');
  for (const text of ['play some music', 'wake me at 7 every day', 'remind me in one second to stir']) await ask(text);
  const rang = await wait('alarm.rang', { label: 'stir' });
  expect(await ask('snooze for one second')).toBe('I will ring again in 1 second.');
  expect(device.status()).toMatchObject({ playing: { state: 'playing' }, rung: { ringing: false } });
  await wait('alarm.rang', { label: 'stir' }, rang.seq);
  await ask('turn off the alarm');
  expect(device.status()).toMatchObject({ alarms: [{ repeat: { length: 7 } }], rung: { ringing: false } });
});

test('"set" is not said of an alarm that the device refused, by the rules, a model or a direct call', async () => {
  const { user, model } = await startWithModel();
  const { ask, device, stateDir, named } = await user.speaker();
  mkdirSync(join(stateDir, 'state.json'));
  model.next = [[toolCall('set_timer', { seconds: 60 })], ['Your timer is set!']];
  const replies = [await ask('set a timer for a minute'), await ask('give the tea a moment')];
  await device.call('set_timer', { seconds: 60 });
  const failed = 'That did not work, so the timers and alarms are not as you asked.';
  expect([replies, named('say').map(({ text }) => text)]).toEqual([
    [failed, failed],
    [failed, failed, failed],
  ]);
});

test('"set" is not said to a caller that is no device', async () => {
  const { addUser } = await startPlatform();
  const user = await addUser('ann');
  expect(await user.chat('set a timer for a minute')).toMatchObject({
    reply: 'I am asking the speaker to set your timer for 1 minute.',
    funcs: [{ name: 'linx_alarm', arguments: { at: 'PT60S' } }],
  });
});

test('"set" is not said of an alarm that the device did not confirm', async () => {
  const { mcpUrl, addUser } = await startPlatform();
  const user = await addUser('ann');
  const mute = await rawClient(mcpUrl, (await user.pair()).token);
  await mute.handshake({ experimental: { linx: {} } });
  const { result } = await mute.ask('tools/call', {
    name: 'linx_chat',
    arguments: { text: 'set a timer for a minute' },
  });
  expect([result, mute.messages.filter(({ method }) => method === 'linx/push').length]).toEqual([
    { content: [{ type: 'text', text: expect.stringContaining('did not confirm') }], isError: true },
    1,
  ]);
});

test("the to-do list is the account's, and is emptied only after a yes", async () => {
  const { addUser } = await startPlatform();
  const { ask } = await (await addUser('ann')).speaker();
  for (const text of [
    'add oat milk to my list',
    '把交电费加到待办',
    'remind me to phone Bob',
    'add Oat Milk to my list',
  ])
    await ask(text);
  expect([await ask('cross off milk'), await ask('cross off tea')]).toEqual([
    'I took "oat milk" off your list.',
    '"tea" is not on your list.',
  ]);
  expect((await (await addUser('bob')).chat("what's on my list")).reply).toBe('Your list is empty.');
  expect([await ask('clear my list'), await ask('no'), await ask('read my list')]).toEqual([
    expect.stringContaining('Shall I'),
    'OK, I will not.',
    'On your list: 交电费; phone Bob.',
  ]);
  expect([await ask('清空待办'), await ask('yes')]).toEqual([expect.stringContaining('要执行'), '待办清单是空的。']);
});

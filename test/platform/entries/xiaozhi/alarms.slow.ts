import { expect, test } from 'vitest';
import { CHIME, skipAhead, startForBoards } from '../../../support/boards.ts';
import { startPlatform } from '../../../support/platform.ts';
import { hum } from '../../../support/voice.ts';

const isAsleep = (board) => expect.poll(async () => (await board.card()).online).toBe(false);

test('a quiet conversation ends, unless a timer is near, which then rings', async (context) => {
  const { pair } = await startForBoards(context);
  const [board, idle] = [await pair(), await pair()];
  await Promise.all([board.toggle(), idle.toggle()]);
  board.type('set a timer for 20 minutes');
  await board.is('speaking');
  await board.is('listening');
  expect(board.captions().join()).not.toContain('sleep');
  // The quiet is counted from the last message, which may still be on its way. So time is skipped until it has passed.
  let skippedMs = 0;
  const later = () => {
    skippedMs += 31_000;
    skipAhead(context, skippedMs);
    return [idle.closedWith, board.captions().at(-1)];
  };
  await expect
    .poll(later, { interval: 1000 })
    .toEqual([{ code: 1000, reason: 'the conversation is over' }, 'Waiting for the alarm']);
  await board.is('speaking');
  skipAhead(context, 20 * 60_000);
  await board.says('Time is up.');
  await board.plays(CHIME);
  await board.toggle();
  await board.is('listening');
  board.say('stop');
  await expect.poll(async () => (await board.card()).state.rung.ringing).toBe(false);
});

test('an alarm that the board may sleep through is set with a warning, kept, and told when missed', async (context) => {
  const { api, user, pair, close, dataDir, port } = await startForBoards(context);
  const board = await pair({ name: 'Bedroom' });
  await board.toggle();
  board.type('set a timer for two hours');
  await board.says('can wait only 30 minutes');
  board.socket.close();
  await expect.poll(async () => (await board.card()).online).toBe(false);
  expect((await user.chat('set a timer for three hours in the bedroom')).reply).toContain('that speaker is asleep');
  await board.run('linx_alarm', { id: 'tea', at: 'PT0.1S', label: 'the tea' });
  await expect.poll(async () => (await board.card()).state.alarms).toHaveLength(2);

  await close();
  await startPlatform({ ...api.asr, ...api.tts, dataDir, port });
  expect((await board.card()).state.alarms).toMatchObject([{ seconds: 7200 }, { seconds: 10_800 }]);
  await board.wake('Hi,ESP', hum());
  board.say('what time is it');
  await board.says('the tea');
  await board.is('listening');
  expect(
    board
      .captions()
      .join(' ')
      .match(/missed an alarm on \w+day.*?: the tea\./g),
  ).toHaveLength(1);
});

test("an alarm waits for a request and its reply, and gives back the board's volume", async (context) => {
  const { api, pair } = await startForBoards(context);
  const board = await pair();
  board.tools.volume = 20;
  await board.hold();
  await expect.poll(async () => (await board.card()).state.volume).toBe(20);
  await board.run('linx_alarm', { id: 'tea', at: 'PT0.1S', label: 'Tea' });
  board.say('what time is it');
  await expect.poll(async () => board.hasHeardAll && (await board.card()).state.alarms).toEqual([]);
  board.release();
  await board.plays(CHIME);
  expect([api.heard.length, board.captions().join(' '), board.tools.volume]).toEqual([
    1,
    expect.stringMatching(/^It is.*Time is up. Tea$/),
    50,
  ]);
  await board.toggle();
  await board.is('idle');
  expect(board.tools.volume).toBe(20);
});

test('an alarm that rang into a dead link, and an announcement that waited, are kept until they have been said', async (context) => {
  const { user, pair } = await startForBoards(context);
  const board = await pair();
  await board.run('linx_do_not_disturb', { on: true });
  await user.ok('POST', `${board.path}/say`, { text: 'Dinner.' });
  await board.run('linx_do_not_disturb', { on: false });
  await board.toggle();
  await board.run('linx_alarm', { id: 'tea', at: 'PT0.1S', label: 'Tea' });
  await expect.poll(async () => (await board.card()).state.rung?.ringing).toBe(true);
  board.socket.terminate();
  await isAsleep(board);

  const toldAfter = async (request, until) => {
    board.messages.length = 0;
    await board.toggle();
    board.type(request);
    await until();
    board.socket.terminate();
    await Promise.all([isAsleep(board), board.is('idle')]);
    return board.captions().join(' ');
  };
  const replied = () => board.is('speaking').then(() => board.is('listening'));
  expect(await toldAfter('stop', () => board.says('missed an alarm'))).toMatch(/^Dinner\. I was asleep/);
  expect(await toldAfter('stop', replied)).toMatch(/^I was asleep.*: Tea\.$/);
  expect(await toldAfter('stop', replied)).toBe('');
});

test('an idle board that waits for its timer is sent a message before its firmware gives the link up', async (context) => {
  const board = await (await startForBoards(context)).pair();
  await board.connect();
  await board.run('linx_alarm', { id: 'tea', at: 'PT20M' });
  for (const minutes of [1, 2, 3]) {
    skipAhead(context, minutes * 61_000);
    await expect.poll(() => board.of('llm')).toHaveLength(minutes);
  }
  expect([board.state, board.closedWith]).toEqual(['idle', undefined]);
});

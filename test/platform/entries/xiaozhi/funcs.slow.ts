import { expect, test, vi } from 'vitest';
import { toneServer } from '../../../support/audio.ts';
import { CHIME, FIRST, SECOND, startForBoards } from '../../../support/boards.ts';
import { startPlatform } from '../../../support/platform.ts';
import { childrenOf } from '../../../support/system.ts';
import { hum } from '../../../support/voice.ts';

/** Moves the monotonic clock on, for the rest of the test. */
function skipAhead(context, ms) {
  const real = Performance.prototype.now.bind(performance);
  const spy = vi.spyOn(performance, 'now').mockImplementation(() => real() + ms);
  context.onTestFinished(() => spy.mockRestore());
}

test('an album plays through, whole, and then the board listens', async (context) => {
  const board = await (await startForBoards(context, {}, 3)).pair();
  await board.toggle();
  board.type('play the album Pure');
  await board.plays(SECOND);
  await board.is('listening');
  const tones = board.frames.filter((frame) => frame[FIRST] + frame[SECOND] > 0.03);
  expect([tones.length >= 98, board.tally.dropped]).toEqual([true, 0]);
});

test('the console pauses, resumes and stops it, and music waits for a board that has gone', async (context) => {
  const { user, pair } = await startForBoards(context);
  const board = await pair();
  await board.toggle();
  board.type('play the album Pure');
  await board.plays(FIRST);
  await board.run('linx_pause');
  await board.is('listening');
  await board.run('linx_resume');
  await board.plays(FIRST);
  expect((await user.ok('GET', `${board.path}/queue`)).titles).toEqual(['Low', 'High']);

  board.socket.terminate();
  await expect.poll(board.card).toMatchObject({ online: false, state: { playing: { state: 'paused' } } });
  await expect.poll(() => childrenOf(process.pid, 'ffmpeg')).toEqual([]);
  for (const [route, body] of [
    ['say', { text: 'Hello' }],
    ['funcs', { funcs: [{ name: 'linx_resume' }] }],
  ])
    expect(await user.send('POST', `${board.path}/${route}`, body)).toMatchObject({
      status: 409,
      reason: 'board_asleep',
    });
  await board.toggle();
  board.type('resume');
  await board.plays(FIRST);
  await board.run('linx_stop');
  await board.is('listening');
});

test('a URL on a private address is not fetched, and the board says so', async (context) => {
  const [board, inner] = [await (await startForBoards(context)).pair(), await toneServer()];
  await board.connect();
  await board.run('linx_play', { audio_url: `${inner.url}/a.wav` });
  await board.says('could not play');
  expect([(await board.card()).state.failed.cause, inner.requests]).toEqual([
    expect.stringContaining('private address'),
    [],
  ]);
});

test("an account's streams and bytes are limited, and another's are not", async (context) => {
  const { pair, addUser } = await startForBoards(context, {
    allowPrivateUpstreams: true,
    boardStreams: 1,
    boardTraffic: 1,
  });
  const [first, second, theirs] = [await pair(), await pair(), await pair({}, await addUser('bob'))];
  const track = { audio_url: `${(await toneServer(25)).url}/a.wav` };
  await Promise.all([first, second, theirs].map((board) => board.connect()));
  await first.run('linx_play', track);
  await first.plays(FIRST);
  expect((await second.run('linx_play', track)).funcs).toMatchObject([{ status: 'skipped' }]);
  await second.says('Too many of your speakers');
  await first.run('linx_stop');
  await second.run('linx_play', track);
  await second.run('linx_previous');
  await expect
    .poll(async () => {
      const { playing, failed } = (await second.card()).state;
      if (playing?.state === 'playing') await second.run('linx_play', track);
      return failed?.cause;
    })
    .toContain("1 MiB of an account's streams an hour");
  await theirs.run('linx_play', track);
  await theirs.plays(FIRST);
});

test('music that nobody has touched for twelve hours ends', async (context) => {
  const board = await (await startForBoards(context)).pair();
  await board.toggle();
  board.type('play Low');
  await board.plays(FIRST);
  skipAhead(context, 12 * 3_600_000);
  await expect.poll(async () => (await board.card()).state.playing.state).toBe('paused');
});

test('a quiet conversation ends, unless a timer is near, which then rings', async (context) => {
  const { pair } = await startForBoards(context);
  const [board, idle] = [await pair(), await pair()];
  await Promise.all([board.toggle(), idle.toggle()]);
  board.type('set a timer for 20 minutes');
  await board.is('speaking');
  await board.is('listening');
  expect(board.captions().join()).not.toContain('sleep');
  skipAhead(context, 40_000);
  await expect.poll(() => idle.closedWith).toEqual({ code: 1000, reason: 'the conversation is over' });
  await board.says('Waiting for the alarm');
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
  await board.says('It is');
  await board.is('listening');
  expect(
    board
      .captions()
      .join(' ')
      .match(/missed an alarm on \w+day.*?: the tea\./g),
  ).toHaveLength(1);
});

test('a board takes no part in a group, and is told an announcement only while awake', async (context) => {
  const { user, pair } = await startForBoards(context);
  const [awake] = [await pair({ name: 'Hall' }), await pair({ name: 'Attic' })];
  await awake.connect();
  expect((await awake.run('linx_group', { id: 'a' })).funcs[0].reason).toContain('in step');
  expect((await user.chat('announce that dinner is ready')).reply).toMatch(/Hall.*could not reach Attic/);
  await awake.says('dinner is ready');
});

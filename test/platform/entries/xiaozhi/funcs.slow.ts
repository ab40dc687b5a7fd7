import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { toneServer } from '../../../support/audio.ts';
import { FIRST, SECOND, skipAhead, startForBoards } from '../../../support/boards.ts';
import { station } from '../../../support/station.ts';
import { childrenOf } from '../../../support/system.ts';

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

test('a board takes no part in a group, and is told an announcement only while awake', async (context) => {
  const { user, pair } = await startForBoards(context);
  const [awake] = [await pair({ name: 'Hall' }), await pair({ name: 'Attic' })];
  await awake.connect();
  expect((await awake.run('linx_group', { id: 'a' })).funcs[0].reason).toContain('in step');
  expect((await user.chat('announce that dinner is ready')).reply).toMatch(/Hall.*could not reach Attic/);
  await awake.says('dinner is ready');
});

test('a station that stays down is given up, and a board may go while it is dialled again', async (context) => {
  const { pair } = await startForBoards(context, { allowPrivateUpstreams: true });
  const [waits, leaves, radio] = [await pair(), await pair(), await station(FIRST)];
  for (const board of [waits, leaves]) {
    await board.connect();
    await board.run('linx_play', { audio_url: radio.url, live: true });
    await board.plays(FIRST);
  }
  await radio.stop();
  await expect.poll(async () => (await leaves.card()).state.playing.state).toBe('loading');
  leaves.socket.terminate();
  await expect.poll(async () => (await waits.card()).state.playing.state).toBe('loading');
  // Longer than the first waits before a station is dialled again.
  await sleep(1500);
  skipAhead(context, 61_000);
  await waits.says('could not play');
  expect((await leaves.card()).state.playing.state).toBe('paused');
});

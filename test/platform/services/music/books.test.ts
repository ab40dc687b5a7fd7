import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { expectTalk } from '../../../support/house.ts';
import { withMusic } from '../../../support/library.ts';
import { needs, tempDir } from '../../../support/system.ts';

async function listener(files, flags) {
  const music = await withMusic(files, flags);
  return { ...music, ...(await music.user.speaker('kitchen', { mockTrackSeconds: 3600 })) };
}

test('each file of a shelf is a book of its own, whose place a mix, a shuffle and the queue leave alone', async () => {
  const speaker = await listener({ 'Audiobooks/Dune.wav': null, 'Audiobooks/Emma.wav': null, 'Song.wav': null });
  expect([await speaker.plays('play the audiobook Emma'), await speaker.plays('play some music')]).toEqual([
    ['Emma'],
    ['Song'],
  ]);
  await expectTalk(
    speaker,
    `play Emma → Here is Emma.
    skip to 10 minutes →
    shuffle Audiobooks → …
    next →
    play Song → …
    add Emma to the queue → …
    next →
    play Dune → Here is Dune.
    play Emma → Going on with Emma.
    start reading Dune → Here is Dune.
    open Emma where I left off → Going on with Emma.
    put on the Dune audio book → Here is Dune.
    resume Emma → Going on with Emma.`,
  );
});

test("an m4b's chapters are the tracks of its book", async (context) => {
  needs(context, 'ffmpeg');
  const musicDir = tempDir();
  const chapters = ['Sand', 'Spice', 'Worm'].map(
    (title, at) => `[CHAPTER]\nTIMEBASE=1/1\nSTART=${at}\nEND=${at + 1}\ntitle=${title}\n`,
  );
  const inputs = ['-f', 'lavfi', '-i', 'sine=d=3', '-f', 'ffmetadata', '-i', '-', '-map_metadata', '1'];
  execFileSync('ffmpeg', ['-v', 'error', ...inputs, join(musicDir, 'Dune.m4b')], {
    input: `;FFMETADATA1\n${chapters.join('')}`,
  });
  const speaker = await listener({}, { musicDir });
  expect((await speaker.user.chat('play Dune')).funcs.map((func) => func.arguments)).toMatchObject([
    { title: 'Sand', start_at: 0, end_at: 1 },
    { title: 'Spice', start_at: 1, end_at: 2 },
    { title: 'Worm', start_at: 2 },
  ]);
  await expectTalk(
    speaker,
    'play chapter 2 of Dune → Here is Spice.\nnext chapter → Here is Worm.\nstop →\nplay Dune → Going on with Worm.',
  );
});

test('songs are neither books nor commands, whatever they are called', async () => {
  const speaker = await listener({
    'Unspoken/Speechless/01 Faster.wav': null,
    'The Next Episode.wav': null,
    'The Book.wav': null,
    'a.wav': { title: 'Chapter 24', album: 'Piper', track: 9 },
  });
  for (const title of ['Chapter 24', 'Faster', 'The Next Episode', 'The Book']) {
    await speaker.ask(`play ${title}`);
    expect(speaker.device.status().playing).toEqual({ url: expect.any(String), title, state: 'playing' });
  }
});

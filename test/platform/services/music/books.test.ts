import { expect, test } from 'vitest';
import { expectTalk } from '../../../support/house.ts';
import { withMusic } from '../../../support/library.ts';

async function listener(files) {
  const music = await withMusic(files);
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

// What the library's tracks and stations sound like, through real mpv.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RATE, wavOf } from '../../src/audio/wav.ts';
import { toneWav } from '../support/audio.ts';
import { startAudioRig } from '../support/audio-rig.ts';
import { tagged, withMusic } from '../support/library.ts';
import { station } from '../support/station.ts';
import { needs, tempDir } from '../support/system.ts';

async function listening(context, files, flags) {
  const ear = await startAudioRig(context);
  const music = await withMusic(files, flags);
  const speaker = await music.user.speaker('kitchen', { audio: 'mpv', mic: 'off' });
  // With no words, so that nothing is said over the music.
  const run = (...funcs) => music.user.ok('POST', '/v1/devices/kitchen/funcs', { funcs });
  await run({ name: 'linx_volume', arguments: { level: 100 } });
  const play = async (text) => {
    const after = speaker.events.at(-1).seq;
    await run(...(await music.user.chat(text)).funcs);
    return (event, where) => speaker.wait(event, where, after);
  };
  return { ...music, ...speaker, ear, run, play };
}

/** For each 50 ms that is not silent, the pitch to the nearest 200 Hz. */
function pitchesIn(samples) {
  const size = RATE / 20;
  return Array.from({ length: Math.floor(samples.length / size) }, (_, at) =>
    samples.subarray(at * size, (at + 1) * size),
  )
    .filter((part) => part.filter((sample) => Math.abs(sample) > 500).length > 0.8 * size)
    .map((part) => Math.round(part.filter((sample, at) => sample >= 0 && part[at - 1] < 0).length / 10) * 200);
}

const tones = (...parts) =>
  wavOf(
    Int16Array.from(
      parts.flatMap(([hz, seconds]) => [...new Int16Array(new Uint8Array(toneWav(hz, seconds).subarray(44)).buffer)]),
    ),
    RATE,
  );

test('every common format is found, and plays', async (context) => {
  needs(context, 'ffmpeg');
  const musicDir = tempDir();
  const extensions = 'mp3 mp2 flac m4a m4b mp4 aac ogg oga opus spx wav w64 aiff wma wv tta mka webm caf ac3 au'.split(
    ' ',
  );
  const outputs = extensions.flatMap((extension) => [
    '-metadata',
    'album=All',
    join(musicDir, 'A', 'All', `${extension}.${extension}`),
  ]);
  execFileSync('mkdir', ['-p', join(musicDir, 'A', 'All')]);
  execFileSync('ffmpeg', ['-v', 'error', '-f', 'lavfi', '-i', 'sine=d=0.3:r=32000', ...outputs]);
  const { play, named } = await listening(context, {}, { musicDir });
  await play('play the album All');
  await expect.poll(() => named('play.ended').length, { timeout: 50_000 }).toBe(extensions.length);
  expect(
    named('play.ended')
      .map(({ title, reason }) => `${title} ${reason}`)
      .sort(),
    JSON.stringify(named('play.ended').filter(({ reason }) => reason !== 'finished')),
  ).toEqual(extensions.map((each) => `${each} finished`).sort());
});

test("a cue sheet's track plays from its own start to its own end, and a seek stays inside it", async (context) => {
  const track = (number, title, at) => `TRACK 0${number} AUDIO\nTITLE "${title}"\nINDEX 01 00:0${at}:00\n`;
  const sheet = `FILE "album.wav" WAVE\n${track(1, 'Dawn', 0)}${track(2, 'Dusk', 2)}${track(3, 'Night', 4)}`;
  const { ear, play, run } = await listening(context, {
    'album.wav': tones([400, 2], [800, 2], [1200, 2]),
    'album.cue': sheet,
  });
  const heard = ear.record();
  const wait = await play('play Dusk');
  await wait('play.started');
  await run({ name: 'linx_seek', arguments: { seconds: -30 } });
  expect(await wait('play.ended')).toMatchObject({ title: 'Dusk', reason: 'finished' });
  await ear.hears('silence');
  expect([...new Set(pitchesIn(heard()))]).toEqual([800]);
  expect(pitchesIn(heard()).length).toBeGreaterThan(30);
});

test('an album has no gaps', async (context) => {
  const part = (track) => tagged({ title: `Part ${track}`, album: 'Suite', track }, toneWav(400, 2));
  const { ear, play, named } = await listening(context, { 'a.wav': part(1), 'b.wav': part(2), 'c.wav': part(3) });
  const heard = ear.record();
  await (await play('play the album Suite'))('play.ended', { title: 'Part 3' });
  await ear.hears('silence');
  const loud = Array.from(heard(), (sample) => Math.abs(sample) > 500);
  // From the first sound to the last. Each gap would add tens of milliseconds.
  expect((loud.lastIndexOf(true) - loud.indexOf(true)) / RATE).toBeCloseTo(6, 1);
  expect(named('play.started').map(({ title }) => title)).toEqual(['Part 1', 'Part 2', 'Part 3']);
});

test('ReplayGain is heard, for that track alone', async (context) => {
  const wav = toneWav(440, 30);
  const { ear, play } = await listening(context, {
    'Soft.wav': tagged({ REPLAYGAIN_TRACK_GAIN: '-12.04 dB' }, wav),
    'Plain.wav': wav,
  });
  await play('play Soft');
  await expect.poll(() => Math.round(ear.peak() / 1000)).toBe(5);
  await play('play Plain');
  await expect.poll(() => Math.round(ear.peak() / 1000)).toBe(20);
});

test('a book goes on at its second and its speed, on a speaker that has restarted', async (context) => {
  const book = tagged({ title: 'Tale', genre: 'Audiobook' }, tones([440, 60], [800, 12]));
  const { ear, play, run, close, user } = await listening(context, { 'a.wav': book });
  await (await play('play Tale'))('play.started');
  await run(
    { name: 'linx_seek', arguments: { position: 61 } },
    { name: 'linx_speed', arguments: { speed: 3 } },
    { name: 'linx_pause' },
  );
  await close();
  await ear.hears('silence');
  const other = await user.speaker('bedroom', { audio: 'mpv', mic: 'off' });
  const heard = ear.record();
  await user.ok('POST', '/v1/devices/bedroom/funcs', { funcs: (await user.chat('resume my audiobook')).funcs });
  await other.wait('play.ended', { reason: 'finished' });
  // Eleven seconds at three times the speed, and at the same pitch.
  expect([...new Set(pitchesIn(heard()))]).toEqual([800]);
  expect(pitchesIn(heard()).length / 20).toBeLessThan(5);
});

test('a station that drops is dialled until it plays again, tells its song, and stops when told', async (context) => {
  const radio = Object.assign(await station(), { song: 'Ann Lee - Blue Hour', cutAfterMs: 1000 });
  const { ear, play, run, user, named, ask, device } = await listening(context, {});
  await user.ok('POST', '/v1/music/radios', { name: 'Jazz FM', url: radio.url });
  const wait = await play('play Jazz FM');
  await wait('play.started');
  Object.assign(radio, { isDown: true, cutAfterMs: undefined });
  expect(await wait('play.ended')).toMatchObject({ reason: 'failed' });
  const dialled = radio.requests.length;
  await expect.poll(() => radio.requests.length).toBeGreaterThan(dialled + 1);
  radio.isDown = false;
  await expect.poll(() => named('play.started')).toHaveLength(2);
  await ear.hears(440);
  await expect.poll(() => device.status().playing.song).toBe(radio.song);
  radio.song = '周璇 - 夜上海';
  await wait('play.song', { song: radio.song });
  expect(await ask("what's playing")).toBe('This is 周璇 - 夜上海, on Jazz FM.');
  await run({ name: 'linx_stop' });
  expect([device.status().playing, named('play.ended').length]).toEqual([null, 2]);
});

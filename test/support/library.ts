import { expect } from 'vitest';
import { toneWav, writeFile } from './audio.ts';
import { bytesOf, chunk, frame, id3, riff } from './crafted-files.ts';
import { startPlatform, titlesOf } from './platform.ts';
import { tempDir } from './system.ts';

const FRAMES = {
  title: 'TIT2',
  artist: 'TPE1',
  albumArtist: 'TPE2',
  album: 'TALB',
  track: 'TRCK',
  disc: 'TPOS',
  genre: 'TCON',
  compilation: 'TCMP',
};

/** A WAV file with ID3 tags, made without starting ffmpeg. Other keys become `TXXX` frames. */
export function tagged(tags, wav = toneWav(440, 0.01)) {
  const frames = Object.entries(tags).map(([name, value]) =>
    frame(FRAMES[name] ?? 'TXXX', bytesOf('\x03', Buffer.from(FRAMES[name] ? String(value) : `${name}\0${value}`))),
  );
  return riff(wav.subarray(12), chunk('id3 ', id3(Buffer.concat(frames))));
}

/** A platform whose music folder holds these files. A file is its tags, its text, its bytes, or null for a bare tone. */
export async function withMusic(files, flags = {}) {
  const musicDir = flags.musicDir ?? tempDir();
  for (const [path, file] of Object.entries(files))
    writeFile(
      musicDir,
      path,
      file === null ? undefined : Object.getPrototypeOf(file) === Object.prototype ? tagged(file) : file,
    );
  const started = await startPlatform({ musicDir, callsPerMinute: 0, ...flags });
  const user = await started.addUser('ann', true);
  const rescan = async () => {
    await user.ok('POST', '/v1/music/rescan');
    await expect.poll(async () => (await user.ok('GET', '/v1/music')).scanning).toBe(null);
  };
  await rescan();
  return {
    ...started,
    user,
    musicDir,
    rescan,
    plays: async (text) => titlesOf((await user.chat(text)).funcs),
    albums: async () =>
      (await user.ok('GET', '/v1/music/albums')).albums.map(
        ({ name, artist, tracks }) => `${name} / ${artist} / ${tracks}`,
      ),
  };
}

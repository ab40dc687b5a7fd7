import { randomBytes } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { describeFile } from '../../../../platform/services/music/scan/describe.ts';
import { encodeTone, writeFile } from '../../../support/audio.ts';
import { bytesOf, frame, id3 } from '../../../support/crafted-files.ts';
import { needs, tempDir } from '../../../support/system.ts';

const trackOf = async (root, path) => (await describeFile(root, path, undefined)).track;

test('a large cover passes no limit', async () => {
  const root = tempDir();
  const cover = frame('APIC', bytesOf('\0image/jpeg\0\x03\0', randomBytes(2 << 20)));
  writeFile(root, 'a.mp3', id3(bytesOf(cover, frame('TIT2', '\0Help!'), Buffer.alloc(100_000))));
  expect(await trackOf(root, 'a.mp3')).toMatchObject({ title: 'Help!' });
});

test('long UTF-16 text and padded frames pass no limit, and thousands of values in one frame do', async () => {
  const root = tempDir();
  const title = frame('TIT2', `\0Help!${'\0'.repeat(5000)}`);
  const notes = frame('TXXX', bytesOf('\x01', Buffer.from(`\ufeffnotes\0\ufeff${'la '.repeat(5000)}`, 'utf16le')));
  writeFile(root, 'a.mp3', id3(bytesOf(title, notes)));
  writeFile(root, 'b.mp3', id3(bytesOf(title, frame('TPE1', `\0${'/'.repeat(5000)}`))));
  expect([await trackOf(root, 'a.mp3'), await trackOf(root, 'b.mp3')]).toMatchObject([
    { title: 'Help!' },
    { title: 'b' },
  ]);
});

test('an MP4 in fragments keeps its tags', async (context) => {
  needs(context, 'ffmpeg');
  const [root, tags] = [tempDir(), { title: '夜上海', artist: '周璇' }];
  encodeTone(join(root, 'a.m4a'), { tags, args: ['-movflags', 'empty_moov', '-frag_duration', '50000'] });
  expect(await trackOf(root, 'a.m4a')).toMatchObject(tags);
});

test("tags are read from a file with another format's name, and from an MP4 whose track is broken", async (context) => {
  needs(context, 'ffmpeg');
  const [root, tags] = [tempDir(), { title: 'Tale', artist: 'Ann' }];
  encodeTone(join(root, 'a.m4b'), { tags });
  const book = readFileSync(join(root, 'a.m4b'));
  writeFile(root, 'b.mp3', book);
  book.writeUInt32BE(8, book.indexOf('stsz') - 4);
  writeFile(root, 'a.m4b', book);
  expect([await trackOf(root, 'a.m4b'), await trackOf(root, 'b.mp3')]).toMatchObject([tags, tags]);
});

test('a file that cannot be read is not taken for one with no tags', async () => {
  const root = tempDir();
  writeFile(root, 'folder.mp3/a.wav');
  await expect(trackOf(root, 'folder.mp3')).rejects.toMatchObject({ code: 'EISDIR' });
});

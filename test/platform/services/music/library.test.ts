import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test, vi } from 'vitest';
import { openDatabase } from '../../../../platform/db/open.ts';
import { Library } from '../../../../platform/services/music/library.ts';
import { describeFile } from '../../../../platform/services/music/scan/describe.ts';
import { encodeTone, writeFile } from '../../../support/audio.ts';
import { LIBRARY, musicFolder } from '../../../support/platform.ts';
import { needs, recordingLog, tempDir } from '../../../support/system.ts';

async function openLibrary(root, { dataDir = tempDir(), tagEncoding, rescanMinutes = 0, isDemo } = {}) {
  const [db, log] = [await openDatabase(dataDir), recordingLog()];
  const library = new Library(db, { root, isDemo, tagEncoding, rescanMinutes }, log);
  onTestFinished(() => library.stop().then(() => db.destroy()));
  library.start();
  const settled = () => vi.waitUntil(() => library.status.scanning === null, { timeout: 30_000, interval: 5 });
  await settled();
  const titles = () =>
    library.index
      .all()
      .map(({ title }) => title)
      .sort();
  const stored = async () => (await db.selectFrom('tracks').select('id').execute()).length;
  return { library, log, dataDir, titles, stored, rescan: () => library.rescan().then(settled) };
}

test.for(['mp3', 'flac', 'm4a', 'ogg', 'opus', 'wav'])('the tags of %s are read', async (extension, context) => {
  needs(context, 'ffmpeg');
  const root = tempDir();
  const tags = { title: '夜上海', artist: '周璇', album: 'Café 1947', genre: 'Jazz' };
  encodeTone(join(root, `x.${extension}`), { tags });
  expect((await openLibrary(root)).library.index.all()).toMatchObject([tags]);
});

test.for([
  ['夜上海.mp3', { title: '夜上海', artist: '' }],
  ['01 - In Our Town.MP3', { title: 'In Our Town', artist: '', position: 10_001 }],
  ['Downloads/周璇 - 夜上海.flac', { title: '夜上海', artist: '周璇', album: '' }],
  ['03. Ben E. King - Stand_by_Me.ogg', { title: 'Stand by Me', artist: 'Ben E. King' }],
  ['Queen/Jazz/CD2/2-07 Mustapha.m4a', { title: 'Mustapha', artist: 'Queen', album: 'Jazz', position: 20_007 }],
  ['7 Rings.mp3', { title: '7 Rings' }],
  ['1979.mp3', { title: '1979' }],
  ['007.mp3', { title: '007' }],
])('the untagged %s is known by its name', async ([path, track]) => {
  const root = tempDir();
  writeFile(root, path, 'not even audio');
  expect((await describeFile(root, path, undefined)).track).toMatchObject(track);
});

test('--tag-encoding reads old GBK tags, also of files indexed before, and leaves real Latin-1 alone', async (context) => {
  needs(context, 'ffmpeg');
  const root = tempDir();
  const file = join(root, 'x.mp3');
  encodeTone(file, { args: ['-id3v2_version', '0'] });
  const id3v1 = Buffer.alloc(128);
  id3v1.write('TAG');
  id3v1.write('d2b9c9cfbaa3', 3, 'hex');
  id3v1.write('Beyoncé', 33, 'latin1');
  writeFileSync(file, Buffer.concat([readFileSync(file), id3v1]));
  encodeTone(join(root, 'y.mp3'), { tags: { title: '天涯歌女' } });

  const { dataDir, titles } = await openLibrary(root);
  expect(titles()).not.toContain('夜上海');
  const reread = await openLibrary(root, { dataDir, tagEncoding: 'gbk' });
  expect(reread.titles()).toEqual(['夜上海', '天涯歌女']);
  expect(reread.library.index.names('artist')).toEqual(['Beyoncé']);
});

test('clutter is passed over, and links are followed once', async () => {
  const root = musicFolder([
    'a/song.wav',
    'a/...Baby.wav',
    'a/._song.wav',
    '@eaDir/x.wav',
    '.Trash/x.wav',
    'a/cover.jpg',
  ]);
  symlinkSync(root, join(root, 'a/loop'));
  symlinkSync(musicFolder(['linked.wav']), join(root, 'more'));
  symlinkSync('/nowhere', join(root, 'dangling'));
  const { titles, library } = await openLibrary(root);
  expect(titles()).toEqual(['...Baby', 'linked', 'song']);
  expect(library.status.problem).toContain('dangling (ENOENT)');
});

test('a rescan finds new files and forgets removed ones', async () => {
  const root = musicFolder(['a.wav', 'b.wav']);
  const { titles, stored, rescan } = await openLibrary(root);
  rmSync(join(root, 'a.wav'));
  writeFile(root, 'c.wav');
  await rescan();
  expect([titles(), await stored()]).toEqual([['b', 'c'], 2]);
});

test('it rescans on a timer', async () => {
  const root = musicFolder(['a.wav']);
  const { titles } = await openLibrary(root, { rescanMinutes: 0.001 });
  writeFile(root, 'b.wav');
  await expect.poll(titles).toEqual(['a', 'b']);
});

test('an absent mount erases nothing, and is told of once', async () => {
  const root = musicFolder();
  const { library, dataDir, log, rescan } = await openLibrary(root);
  renameSync(root, join(tempDir(), 'away'));
  await rescan();
  await rescan();
  expect(log.lines.filter((line) => line.startsWith('warn'))).toEqual([
    expect.stringMatching(/--music-dir .* cannot be read \(ENOENT\)/),
  ]);
  mkdirSync(root);
  await rescan();
  expect(library.index.size).toBe(LIBRARY.length);
  expect((await openLibrary(root, { dataDir })).library.index.size).toBe(LIBRARY.length);
});

test('the tracks of an absent inner mount are kept, and offered again when it is back', async () => {
  const root = musicFolder(['local.wav', 'nas/x/far.wav']);
  const { titles, stored, rescan } = await openLibrary(root);
  const away = join(tempDir(), 'x');
  renameSync(join(root, 'nas/x'), away);
  await rescan();
  expect([titles(), await stored()]).toEqual([['local'], 2]);
  renameSync(away, join(root, 'nas/x'));
  await rescan();
  expect(titles()).toEqual(['far', 'local']);
});

test('indexing shows its progress, and a restart reads no file again', async () => {
  const root = musicFolder(Array.from({ length: 1200 }, (_, n) => `song ${n}.wav`));
  const { library, dataDir, log } = await openLibrary(root);
  expect([library.index.size, log.lines.at(-1)]).toEqual([1200, 'Tracks in the music library: 1200']);
  const again = await openLibrary(root, { dataDir });
  expect([again.library.index.size, again.log.lines]).toEqual([1200, []]);

  for (let n = 0; n < 1200; n++) writeFile(root, `new ${n}.wav`);
  const seen = [];
  const watcher = setInterval(() => seen.push({ ...library.status.scanning }), 1);
  await library.rescan().finally(() => clearInterval(watcher));
  expect(seen.some(({ done, total }) => done > 0 && done < 1200 && total === 1200)).toBe(true);
});

test("a former folder's index is dropped for another folder's music, but not for a mistyped path or the tunes", async () => {
  const { dataDir, stored } = await openLibrary(musicFolder(['a.wav', 'b.wav']));
  await openLibrary(join(tempDir(), 'mistyped'), { dataDir });
  await openLibrary(musicFolder(['tune.wav']), { dataDir, isDemo: true });
  expect(await stored()).toBe(3);
  await openLibrary(musicFolder(['c.wav']), { dataDir });
  expect(await stored()).toBe(1);
});

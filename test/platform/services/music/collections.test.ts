import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { splitDisc } from '../../../../platform/services/music/discs.ts';
import { encodeTone, writeFile } from '../../../support/audio.ts';
import { bytesOf, frame, id3 } from '../../../support/crafted-files.ts';
import { tagged, withMusic } from '../../../support/library.ts';
import { needs, tempDir } from '../../../support/system.ts';

const bare = (...paths) => Object.fromEntries(paths.map((path) => [path, null]));
const range = (count) => Array.from({ length: count }, (_, at) => at + 1);

test('a slash in an ID3v2.3 artist is part of the name, and each of several artists is found', async (context) => {
  needs(context, 'ffmpeg');
  const musicDir = tempDir();
  const tags = { title: 'Thunder', artist: 'AC/DC', album_artist: 'AC/DC', album: 'Live' };
  encodeTone(join(musicDir, 'a.mp3'), { tags, args: ['-id3v2_version', '3'] });
  const { user, plays, albums } = await withMusic(
    {
      'b.wav': { title: 'Pressure', artist: 'Queen\0David Bowie' },
      'c.wav': { title: 'Duet', artist: 'Ann Lee (feat. Queen)' },
      'd.wav': { title: '合唱', artist: '周璇、蔡琴' },
      'e.wav': { title: 'Boxer', artist: 'Simon & Garfunkel' },
    },
    { musicDir },
  );
  expect(
    (await user.ok('GET', '/v1/music/tracks')).tracks.map(({ artist, artists }) => [artist, ...artists]).sort(),
  ).toEqual([
    ['AC/DC', 'AC/DC'],
    ['Ann Lee (feat. Queen)', 'Ann Lee', 'Queen'],
    ['Queen, David Bowie', 'Queen', 'David Bowie'],
    ['Simon & Garfunkel', 'Simon & Garfunkel'],
    ['周璇、蔡琴', '周璇', '蔡琴'],
  ]);
  expect([await plays('play AC/DC'), await plays('play Queen'), await plays('播放蔡琴的歌'), await albums()]).toEqual([
    ['Thunder'],
    ['Pressure', 'Duet'],
    ['合唱'],
    ['Live / AC/DC / 1'],
  ]);
});

test.for([
  ['播放西游记', range(11).map((n) => `西游记/西游记 第${n}集.wav`)],
  ['播放三国', [...'一二三四五六七八九十', '十一', '二十'].map((n) => `三国/第${n}回.wav`)],
  ['play Tales', [1, 2, 10, 99, 100, 1000].map((n) => `Tales/${n} of them.wav`)],
  ['play Tales', ['Part 2/a 9.wav', 'Part 2/a 10.wav', 'Part 10/a 1.wav'].map((path) => `Tales/${path}`)],
])('numbers in names sort as numbers (%#)', async ([request, paths]) => {
  const { user, platform } = await withMusic(bare(...paths));
  const ids = (await user.chat(request)).funcs.map((func) => /media\/(\w+)/.exec(func.arguments.audio_url)[1]);
  expect(ids.map((id) => platform.library.index.get(id).path)).toEqual(paths);
});

const hit = (artist, track, more) => ({ title: `Hit ${track}`, artist, album: 'Summer Hits', track, ...more });
const various = { albumArtist: 'Various Artists' };

test.for([
  [
    'an album artist',
    { 'C/x.wav': hit('C', 1, various), 'A/x.wav': hit('A', 2, various), 'B/x.wav': hit('B', 3, various) },
  ],
  [
    'a flag',
    Object.fromEntries(
      ['C', 'A', 'B'].map((artist, at) => [`${artist}/x.wav`, hit(artist, at + 1, { compilation: 1 })]),
    ),
  ],
  ['one folder', { 'c.wav': hit('C', 1), 'a.wav': hit('A', 2), 'b.wav': hit('B', 3) }],
])('a compilation that is known by %s is one album, in track order', async ([, files]) => {
  const { albums, plays, user } = await withMusic(files);
  expect([await albums(), await plays('play the album Summer Hits')]).toEqual([
    ['Summer Hits / Various Artists / 3'],
    ['Hit 1', 'Hit 2', 'Hit 3'],
  ]);
  expect((await user.ok('GET', '/v1/music/tracks?album=Summer+Hits&artist=Various+Artists')).total).toBe(3);
});

test.for([
  [
    'tags',
    (disc, track) => [
      `Floyd/Wall/CD${disc}/${9 - track}.wav`,
      { title: `${disc} ${track}`, artist: 'Floyd', album: 'Wall', disc, track },
    ],
  ],
  [
    'tags, in any folders',
    (disc, track) => [
      `x${20 - disc}/${track}.wav`,
      { title: `${disc} ${track}`, artist: 'Floyd', album: 'Wall', disc, track },
    ],
  ],
  [
    'album tags',
    (disc, track) => [
      `${disc}${track}.wav`,
      { title: `${disc} ${track}`, artist: 'Floyd', album: `Wall [CD ${disc}]`, disc: 1, track },
    ],
  ],
  ['folders', (disc, track) => [`Floyd/Wall (Disc ${disc})/0${track} - ${disc} ${track}.wav`, null]],
  ['inner folders', (disc, track) => [`Floyd/Wall/Disk ${disc} - Live/0${track} - ${disc} ${track}.wav`, null]],
])('discs that are told by %s are one album, by disc and then track', async ([, file]) => {
  const places = [1, 2, 10].flatMap((disc) => [1, 2].map((track) => [disc, track]));
  const { albums, plays } = await withMusic(Object.fromEntries(places.map((place) => file(...place))));
  expect([await albums(), await plays('play the album Wall')]).toEqual([
    ['Wall / Floyd / 6'],
    places.map((place) => place.join(' ')),
  ]);
});

test.for([
  ['Wall - CD02', 'Wall', 2],
  ['Wall (Disc Two of 2)', 'Wall', 2],
  ['金嗓子（第二张）', '金嗓子', 2],
  ['cd1', '', 1],
  ['Discovery', 'Discovery'],
  ['ACDC 2', 'ACDC 2'],
  ['Disco 2000', 'Disco 2000'],
  ['CD 100 Best Songs', 'CD 100 Best Songs'],
])('%s is the album "%s"', ([text, name, disc]) => {
  expect(splitDisc(text)).toEqual({ name, disc });
});

const on = (album, artist, track, title = String(track)) => ({ title, artist, album, track });

test.for([
  [
    'a duet',
    {
      '1982/a.wav': on('Hot', 'Queen', 1),
      '1982/b.wav': on('Hot', 'Bowie & Queen', 2),
      '1982/c.wav': on('Hot', 'Queen', 3),
    },
  ],
  [
    'a duet, and no numbers',
    {
      '1.wav': on('Hot', 'Queen', 0, '1'),
      '2.wav': on('Hot', 'Queen & Bowie', 0, '2'),
      '3.wav': on('Hot', 'Queen', 0, '3'),
    },
  ],
  ['a guest', { 'x/a.wav': on('Hot', 'Queen', 1), 'x/b.wav': on('Hot', 'Ann', 2), 'x/c.wav': on('Hot', 'Queen', 3) }],
  [
    'parts',
    {
      'Hot/Part 1/a.wav': on('Hot', 'A', 1),
      'Hot/Part 1/b.wav': on('Hot', 'A', 2),
      'Hot/CD 2 Act 2/a.wav': on('Hot', 'A', 1, '3'),
    },
  ],
  [
    "its artists' folders",
    { 'C/a.wav': on('Hot', 'C', 1), 'B/a.wav': on('Hot', 'B', 2), 'A/a.wav': on('Hot', 'A', 3) },
  ],
  [
    'a cue sheet for each disc',
    {
      ...bare('Hot CD1.wav', 'Hot CD2.wav'),
      ...Object.fromEntries(
        [1, 2].map((disc) => [
          `Hot CD${disc}.cue`,
          `TITLE Hot\nFILE "Hot CD${disc}.wav" WAVE\n${[1, 2].map((n) => `TRACK ${n} AUDIO\nTITLE ${2 * disc + n - 2}\nINDEX 01 0${n}:00:00\n`).join('')}`,
        ]),
      ),
    },
  ],
])('an album with %s and no album artist plays whole', async ([, files]) => {
  const { albums, plays } = await withMusic(files);
  expect([(await albums()).length, (await plays('play the album Hot')).join('')]).toEqual([
    1,
    expect.stringMatching(/^1234?$/),
  ]);
});

test('a sheet in GBK is read with the flag, and without it the scan names the flag', async () => {
  const files = {
    'album.wav': null,
    'a.cue': Buffer.from(SHEET.replace('Dusk', '\xb6\xc9\xbf\xda').replace('é', 'e'), 'latin1'),
  };
  expect(await (await withMusic(files, { tagEncoding: 'gbk' })).plays('播放渡口')).toEqual(['渡口']);
  expect((await (await withMusic(files)).user.ok('GET', '/v1/music')).left_out.files[0].reason).toContain(
    '--tag-encoding',
  );
});

test('albums of one name stay apart, and only one of them plays', async () => {
  const song = (title, artist, track) => ({ title, artist, album: 'Greatest Hits', track });
  const { albums, user, plays } = await withMusic({
    'a.wav': song('Waterloo', 'Abba', 1),
    'b.wav': song('Rhapsody', 'Queen', 1),
    'c.wav': song('Pressure', 'Queen feat. Bowie', 2),
    'Blue/1.wav': { title: 'Jonas', artist: 'Weezer', album: 'Weezer', track: 1 },
    'Green/1.wav': { title: 'Let Go', artist: 'Weezer', album: 'Weezer', track: 1 },
  });
  expect((await albums()).sort()).toEqual([
    'Greatest Hits / Abba / 1',
    'Greatest Hits / Queen / 2',
    'Weezer / Weezer / 1',
    'Weezer / Weezer / 1',
  ]);
  const { reply, funcs } = await user.chat('play the album Greatest Hits');
  expect(`${reply} ${funcs.length}`).toMatch(/by Abba: 1 song. 1|by Queen: 2 songs. 2/);
  expect(await plays('play the album Greatest Hits by Queen')).toEqual(['Rhapsody', 'Pressure']);
});

test('a scan tells which files it left out and why, once, and their paths only to an admin', async () => {
  const files = {
    'a.wav': null,
    'cover.jpg': 'x',
    'rip.log': 'x',
    'b.xyz': 'x',
    'c.m4p': 'x',
    'd.mp3': '',
    'e.cue': 'FILE "gone.wav" WAVE\nTRACK 01 AUDIO\nINDEX 01 00:00:00',
    'f.m3u': 'a.wav\nhttp://ann:secret@example.com/x?key=1',
  };
  const { user, addUser, log, rescan } = await withMusic(files);
  await rescan();
  const { files: leftOut } = await user.ok('GET', '/v1/music/left-out');
  expect(leftOut.map(({ path, reason }) => `${path}: ${reason}`)).toEqual([
    'b.xyz: .xyz is not a known audio format',
    'c.m4p: it is in a format that only its own app plays',
    'd.mp3: it is empty',
    'e.cue: it is a cue sheet for gone.wav, which is not there',
    'f.m3u: 1 of its 2 entries are not in the library, such as http://example.com/x',
  ]);
  expect(log.lines.filter((line) => line.includes('b.xyz'))).toHaveLength(1);
  expect((await (await addUser('bob')).ok('GET', '/v1/music')).left_out).toEqual({ count: 5, files: [] });
});

const SHEET = `REM DATE 1999
REM REPLAYGAIN_ALBUM_GAIN -3.00 dB
PERFORMER "Zoé"
TITLE "Day"
FILE "album.wav" WAVE
  TRACK 01 AUDIO
    TITLE "Dawn"
    INDEX 01 00:00:00
  TRACK 02 AUDIO
    TITLE "Dusk"
    PERFORMER "Ann"
    INDEX 00 01:00:00
    INDEX 01 01:02:15
`;

test.for([
  ['a clean sheet', { 'x.cue': SHEET }],
  [
    'a BOM, CRLF and small letters',
    {
      'x.CUE': `\ufeff${SHEET.replace(/\b(TRACK|INDEX|FILE|AUDIO)\b/g, (word) => word.toLowerCase()).replaceAll('\n', '\r\n\r\n')}`,
    },
  ],
  ['UTF-16', { 'x.cue': Buffer.from(`\ufeff${SHEET}`, 'utf16le') }],
  ["Windows' encoding", { 'x.cue': Buffer.from(SHEET, 'latin1') }],
  ['the name before it was compressed', { 'x.cue': SHEET.replace('album.wav', 'C:\\Rips\\ALBUM.ape') }],
  ["another name, beside its sheet's namesake", { 'album.wav.cue': SHEET.replace('album.wav', 'CDImage.wav') }],
])('a whole disc with %s is its tracks', async ([, sheet]) => {
  const { user, albums } = await withMusic({ 'album.wav': null, ...sheet });
  const args = async (text) => (await user.chat(text)).funcs.map(({ arguments: { audio_url, ...rest } }) => rest);
  expect([await albums(), await args('play Dawn'), await args('play Dusk by Ann')]).toEqual([
    ['Day / Zoé / 2'],
    [{ title: 'Dawn', start_at: 0, end_at: 62.2, gain_db: -3 }],
    [{ title: 'Dusk', start_at: 62.2, gain_db: -3 }],
  ]);
});

test('a playlist keeps a disc that a new sheet divides, and a sheet that goes takes its tracks along', async () => {
  const { user, plays, rescan, musicDir } = await withMusic({ 'album.wav': null });
  await user.chat('add album to playlist Mine');
  writeFile(musicDir, 'album.cue', SHEET);
  await rescan();
  expect([await plays('play playlist Mine'), await plays('play the album Day')]).toEqual([['album'], ['Dawn', 'Dusk']]);
  rmSync(join(musicDir, 'album.cue'));
  await rescan();
  expect([await plays('play Dusk'), await plays('play album')]).toEqual([[], ['album']]);
});

test.for([
  ['Dinner.m3u', 'B/Two é.wav\nA/One.wav\n'],
  ['Lists/Dinner.M3U8', '\ufeff#EXTM3U\r\n#EXTINF:1,x\r\n..\\b\\two é.WAV \r\n\r\n./../A/One.wav'],
  ['Dinner.m3u', Buffer.from('D:\\Music\\B\\Two é.wav\r\nD:\\Music\\A\\One.wav', 'latin1')],
  ['Lists/Dinner.m3u', 'file:///home/ann/B/Two%20e%CC%81.wav\n/mnt/music/A/One.flac'],
  ['Dinner.pls', '[playlist]\nFile1=B/Two é.wav\nTitle1=x\nFile2=A/One.wav\n'],
])('%s plays its tracks in its order (%#)', async ([path, text]) => {
  const { plays } = await withMusic({ ...bare('A/One.wav', 'B/Two é.wav', 'C/One.wav'), [path]: text });
  expect(await plays('play playlist Dinner')).toEqual(['Two é', 'One']);
});

test("the folder's playlist is never changed, and adding to it makes the account a copy", async () => {
  const { user, plays, addUser } = await withMusic({ ...bare('One.wav', 'Other.wav'), 'Dinner.m3u': 'One.wav' });
  const [listed] = (await user.ok('GET', '/v1/music/playlists')).playlists;
  expect([listed, (await user.send('DELETE', `/v1/music/playlists/${listed.id}`)).status]).toMatchObject([
    { name: 'Dinner', tracks: 1, in_folder: true },
    403,
  ]);
  await user.chat('add Other to playlist Dinner');
  expect([
    await plays('play playlist Dinner'),
    (await (await addUser('bob')).chat('play playlist Dinner')).funcs.length,
  ]).toEqual([['One', 'Other'], 1]);
});

test.for([
  ['小李', '小丽'],
  ['Rock', 'The Rock'],
  ['C++', 'C#'],
])('the playlists and the stations %s and %s are both kept', async (names) => {
  const { user, plays } = await withMusic(bare('Apple.wav', 'Berry.wav'));
  for (const [at, name] of names.entries()) {
    await user.chat(`add ${['Apple', 'Berry'][at]} to playlist ${name}`);
    await user.ok('POST', '/v1/music/radios', { name, url: `http://127.0.0.1:9/${at}` });
  }
  for (const [at, name] of names.entries()) {
    expect(await plays(`play playlist ${name}`)).toEqual([['Apple', 'Berry'][at]]);
    expect((await user.chat(`play ${name}`)).funcs[0].arguments.audio_url).toBe(`http://127.0.0.1:9/${at}`);
  }
});

test('an entry that named only the first artist finds its moved file', async () => {
  const { user, plays, rescan, musicDir } = await withMusic({ 'a.wav': { title: 'Thunder', artist: 'AC' } });
  await user.chat('add Thunder to playlist Loud');
  rmSync(join(musicDir, 'a.wav'));
  writeFile(musicDir, 'b.wav', tagged({ title: 'Thunder', artist: 'AC/DC' }));
  await rescan();
  expect(await plays('play playlist Loud')).toEqual(['Thunder']);
});

test("an album in order has its own gain, a track alone has the track's, and neither clips", async () => {
  const gains = (title, track, gain, more) => ({
    title,
    track,
    artist: 'A',
    album: 'Loud',
    REPLAYGAIN_TRACK_GAIN: `${gain} dB`,
    REPLAYGAIN_ALBUM_GAIN: '-5.00 dB',
    ...more,
  });
  const { user } = await withMusic({
    'a.wav': gains('Apple', 1, -9),
    'b.wav': gains('Berry', 2, '+9', { REPLAYGAIN_TRACK_PEAK: 0.5 }),
  });
  const gainsOf = async (text) => (await user.chat(text)).funcs.map((func) => func.arguments.gain_db);
  expect([await gainsOf('play the album Loud'), await gainsOf('play Apple'), await gainsOf('play Berry')]).toEqual([
    [-5, -5],
    [-9],
    [6.02],
  ]);
});

test("a cover comes from the tags, or the album's folder, and is never a page", async () => {
  const withPicture = (album, type) =>
    id3(bytesOf(frame('TALB', `\0${album}`), frame('APIC', `\0${type}\0\x03\0tagged`)));
  const { user } = await withMusic({
    'A/a.mp3': withPicture('A', 'image/png'),
    'Q/B/CD1/b.wav': null,
    'Q/B/Back Cover.jpg': 'back',
    'Q/B/Folder.JPG': 'folder',
    'Y/c.mp3': withPicture('C', 'image/svg+xml'),
  });
  const covers = [];
  for (const { cover_url } of (await user.ok('GET', '/v1/music/albums')).albums) {
    const response = await fetch(cover_url);
    covers.push([response.status, response.headers.get('content-type'), await response.text()]);
    expect((await fetch(`${cover_url}0`)).status).toBe(403);
  }
  expect(covers).toEqual([
    [200, 'image/png', 'tagged'],
    [200, 'image/jpeg', 'folder'],
    [204, null, ''],
  ]);
});

import { readFileSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { toneServer, writeFile } from '../../../support/audio.ts';
import { LIBRARY, musicFolder, startPlatform, titlesOf } from '../../../support/platform.ts';

async function setUp(paths = LIBRARY) {
  const musicDir = musicFolder(paths);
  const started = await startPlatform({ musicDir });
  const user = await started.addUser('ann');
  await expect.poll(() => user.ok('GET', '/v1/music')).toMatchObject({ scanning: null });
  return { ...started, musicDir, user, plays: async (text) => titlesOf((await user.chat(text)).funcs) };
}

describe('media URLs', () => {
  const path = 'A..B/100% #1 hit? 夜.MP3';
  const urlOf = async (user) => (await user.chat('play some music')).funcs[0].arguments.audio_url;
  const statusOf = async (asked) => (await fetch(asked, { method: 'HEAD' })).status;

  test('serve the file, whole or by range, with no token', async () => {
    const { user, musicDir } = await setUp([path]);
    const [url, bytes] = [await urlOf(user), readFileSync(join(musicDir, path))];
    const whole = await fetch(url);
    expect([whole.headers.get('content-type'), Buffer.from(await whole.arrayBuffer())]).toEqual(['audio/mpeg', bytes]);
    const part = await fetch(url, { headers: { Range: 'bytes=10-19' } });
    expect([part.status, part.headers.get('content-range'), Buffer.from(await part.arrayBuffer())]).toEqual([
      206,
      `bytes 10-19/${bytes.length}`,
      bytes.subarray(10, 20),
    ]);
    expect((await fetch(url, { headers: { Range: 'bytes=99999-' } })).status).toBe(416);
    rmSync(join(musicDir, path));
    expect(await (await fetch(url)).json()).toMatchObject({ code: 612, msg: 'no such track' });
  });

  test('cannot be altered', async () => {
    const url = await urlOf((await setUp([path])).user);
    for (const altered of [
      url.replace(/\?.*/, ''),
      url.replace('expires=', 'expires=9'),
      `${url}0`,
      url.replace(/media\/[^?]+/, 'media/..%2Fsecret.key'),
    ]) {
      expect(await statusOf(altered)).toBe(403);
    }
  });

  test('last a week', async () => {
    const url = await urlOf((await setUp([path])).user);
    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 6.9 * 86_400_000 });
    onTestFinished(() => void vi.useRealTimers());
    expect(await statusOf(url)).toBe(200);
    vi.setSystemTime(Date.now() + 86_400_000);
    expect(await statusOf(url)).toBe(403);
  });
});

test('shuffling gives the same tracks in another order, and a queue is capped', async () => {
  const { plays } = await setUp(
    Array.from(
      { length: 540 },
      (_, n) => `${n < 30 ? 'Few/Some' : 'Rest/Many'}/${String(n).padStart(3, '0')} Song ${n}.wav`,
    ),
  );
  const [ordered, shuffled] = [await plays('play Few'), await plays('shuffle Few')];
  expect(ordered).toEqual(Array.from({ length: 30 }, (_, n) => `Song ${n}`));
  expect(shuffled).not.toEqual(ordered);
  expect(shuffled.toSorted()).toEqual(ordered.toSorted());
  expect([new Set(await plays('play the album Many')).size, new Set(await plays('play some music')).size]).toEqual([
    500, 50,
  ]);
});

test('with no --music-dir there are tunes to play', async () => {
  const user = await (await startPlatform()).addUser('ann');
  expect(titlesOf((await user.chat('播放夜上海')).funcs)).toEqual(['夜上海']);
  expect((await user.chat('play some music')).funcs).toHaveLength(3);
});

test('an empty library says so', async () => {
  const { user, musicDir } = await setUp([]);
  expect(await user.chat('play some music')).toMatchObject({ reply: 'The music library is empty.', funcs: [] });
  expect((await user.ok('GET', '/v1/music')).problem).not.toContain(musicDir);
});

test('a new file plays after a rescan', async () => {
  const { user, musicDir, plays } = await setUp([]);
  writeFile(musicDir, 'One.wav');
  expect(await user.ok('POST', '/v1/music/rescan')).toMatchObject({ tracks: 1, problem: null });
  writeFile(musicDir, 'Two.wav');
  expect((await user.chat('rescan the music')).reply).toBe('The library has 2 songs.');
  expect(await plays('play two')).toEqual(['Two']);
});

test('playlists keep their order, belong to one account, and follow a moved file', async () => {
  const { user, addUser, musicDir, plays } = await setUp();
  for (const song of ['yesterday', '夜上海', 'yesterday', 'queen'])
    await user.chat(`add ${song} to my Road Trip playlist`);
  expect(await plays('play road trip')).toEqual(['Yesterday', '夜上海', "Don't Stop Me Now"]);
  expect((await (await addUser('bob')).chat('play playlist road trip')).reply).toBe(
    'You have no playlist called road trip.',
  );

  renameSync(join(musicDir, '周璇/金嗓子'), join(musicDir, '周璇/精选'));
  rmSync(join(musicDir, 'Queen'), { recursive: true });
  await user.ok('POST', '/v1/music/rescan');
  await user.chat('add 夜上海 to my Road Trip playlist');
  expect(await plays('play playlist road trip')).toEqual(['Yesterday', '夜上海']);
  for (const song of ['yesterday', "don't stop me now"]) await user.chat(`remove ${song} from playlist road trip`);
  expect((await (await user.client()).callTool({ name: 'list_playlists' })).structuredContent).toEqual({
    playlists: [{ name: 'Road Trip', tracks: 1 }],
  });
  const { session_id } = await user.chat('delete playlist road trip');
  await user.ok('POST', `/v1/agents/${user.agent.id}/chat`, { text: 'yes', session_id });
  expect((await user.chat('list my playlists')).reply).toBe('You have no playlists yet.');
});

test('"this song" is the one that the asking device plays', async () => {
  const { user, plays } = await setUp();
  const { ask } = await user.speaker();
  expect(await ask('I like this song')).toContain('tell me which one');
  await ask('播放周璇的歌');
  await ask('下一首');
  expect(await ask('这是什么歌')).toBe('正在播放周璇的《天涯歌女》。');
  expect(await ask('收藏这首歌')).toBe('已把周璇的《天涯歌女》加入我的收藏。');
  expect(await plays('play my favourites')).toEqual(['天涯歌女']);
  await ask('取消收藏');
  expect(await plays('播放我的收藏')).toEqual([]);
});

test('a saved radio station plays by its name, as it sounds', async () => {
  const { user, addUser } = await setUp();
  const url = `${(await toneServer()).url}/Live?a=1&b=2`;
  const { ask, named } = await user.speaker();
  await ask(`保存电台 音乐之声 ${url}`);
  await ask('收听音乐之生');
  expect(named('play.started')).toMatchObject([{ url, title: '音乐之声' }]);
  expect((await (await addUser('bob')).chat('play the radio')).funcs).toEqual([]);
  const client = await user.client();
  expect(
    await client.callTool({ name: 'save_radio', arguments: { name: 'x', url: 'file:///etc/passwd' } }),
  ).toMatchObject({ isError: true });
  await ask('删除电台音乐之声');
  await ask('是的');
  expect(await ask('list my stations')).toBe('You have saved no radio stations yet.');
});

test('the library is resources, with templates and completion', async () => {
  const client = await (await setUp()).user.client();
  const read = async (uri) => JSON.parse((await client.readResource({ uri })).contents[0].text);
  expect((await client.listResources()).resources).toMatchObject([{ uri: 'music://library' }]);
  expect((await read('music://library')).counts).toEqual({ tracks: 6, artists: 4, albums: 4 });
  const [{ uriTemplate }] = (await client.listResourceTemplates()).resourceTemplates;
  const { completion } = await client.complete({
    ref: { type: 'ref/resource', uri: uriTemplate },
    argument: { name: 'artist', value: 'BEA' },
  });
  expect(completion.values).toEqual(['The Beatles']);
  expect((await read(uriTemplate.replace('{artist}', 'The%20Beatles'))).tracks.map(({ title }) => title)).toEqual([
    'Help!',
    'Yesterday',
  ]);
  expect((await read('music://albums/金嗓子')).count).toBe(2);
  await expect(read('music://artists/nobody')).rejects.toMatchObject({ code: -32002 });
});

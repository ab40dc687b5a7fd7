import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { writeFile } from '../../../support/audio.ts';
import { musicFolder, startPlatform } from '../../../support/platform.ts';

test('pages, searches and albums follow the library as files come and go', async () => {
  const musicDir = musicFolder(['Queen/Jazz/02 Love B.wav', 'Queen/Jazz/03 Other.wav']);
  const user = await (await startPlatform({ musicDir })).addUser('ann', true);
  const titles = async (query) => {
    const { tracks, total } = await user.ok('GET', `/v1/music/tracks?${query}`);
    return [total, ...tracks.map(({ title }) => title)];
  };
  const afterRescan = async () => {
    await user.ok('POST', '/v1/music/rescan');
    await expect.poll(async () => (await user.ok('GET', '/v1/music')).scanning).toBe(null);
    const { albums } = await user.ok('GET', '/v1/music/albums');
    return {
      second: await titles('page=2&page_size=1'),
      found: await titles('q=love'),
      jazz: await titles('album=Jazz'),
      albums: albums.map(({ name, tracks }) => `${name} ${tracks}`),
    };
  };
  expect(await afterRescan()).toEqual({
    second: [2, 'Other'],
    found: [1, 'Love B'],
    jazz: [2, 'Love B', 'Other'],
    albums: ['Jazz 2'],
  });

  for (const path of ['Queen/Jazz/01 Love A.wav', 'Queen/Opera/01 Love C.wav']) writeFile(musicDir, path);
  expect(await afterRescan()).toEqual({
    second: [4, 'Love B'],
    found: [3, 'Love A', 'Love B', 'Love C'],
    jazz: [3, 'Love A', 'Love B', 'Other'],
    albums: ['Jazz 3', 'Opera 1'],
  });

  rmSync(join(musicDir, 'Queen/Jazz/02 Love B.wav'));
  expect(await afterRescan()).toEqual({
    second: [3, 'Other'],
    found: [2, 'Love A', 'Love C'],
    jazz: [2, 'Love A', 'Other'],
    albums: ['Jazz 2', 'Opera 1'],
  });
});

import { expect, test } from 'vitest';
import { toneServer } from '../../../support/audio.ts';
import { expectTalk } from '../../../support/house.ts';
import { serve } from '../../../support/http.ts';
import { withMusic } from '../../../support/library.ts';

/** Stands in for Radio Browser, which finds the names that hold the text, in the order of their clicks. */
async function withDirectory() {
  const { url } = await toneServer();
  const names = ['BBC Radio 4 Extra', 'BBC Radio 41', 'BBC Radio 4', 'KEXP 90.3', '中国之声', 'Yesterday'];
  const stations = [
    { name: 'Evil FM', url: 'file:///etc/passwd', url_resolved: '' },
    ...names.map((name, at) => ({
      name,
      url: `${url}/list.pls`,
      url_resolved: `${url}/${at}`,
      countrycode: 'GB',
      votes: 1,
    })),
  ];
  const directory = await serve((request, response) => {
    const wanted = new URL(request.url, url).searchParams.get('name').toLowerCase();
    response.end(JSON.stringify(stations.filter(({ name }) => name.toLowerCase().includes(wanted))));
  });
  const music = await withMusic({ 'Radio Ga Ga.wav': null }, { radioDirectoryUrl: directory.url });
  return { ...music, directory, url, speaker: await music.user.speaker('kitchen', { mockTrackSeconds: 3600 }) };
}

test('a station that is not saved is found in the directory, and can then be saved', async () => {
  const { speaker, user, url, directory } = await withDirectory();
  await expectTalk(
    speaker,
    `play BBC Radio four → Here is BBC Radio 4.
    save this station → I saved BBC Radio 4.
    play KEXP on the radio → Here is KEXP 90.3.
    tune to kexp → Here is KEXP 90.3.
    收听中国之声 → 为你播放中国之声。
    收藏这个电台 → 已保存中国之声。
    play faster → A station has only one speed.
    tune to Evil FM → You have no radio station called Evil FM.`,
  );
  expect((await user.ok('GET', '/v1/music/radios')).radios).toMatchObject([
    { name: 'BBC Radio 4', url: `${url}/2` },
    { name: '中国之声' },
  ]);
  expect(directory.requests[0].url).toMatch(/^\/json\/stations\/search\?name=bbc\+radio\+four&.*hidebroken=true/);
});

test("a song's name is not sent to the directory, and a directory that is down is told", async () => {
  const { speaker, directory } = await withDirectory();
  await expectTalk(
    speaker,
    'play Yesterday → I could not find Yesterday in the music library.\nplay Radio Ga Ga → Here is Radio Ga Ga.',
  );
  expect(directory.requests).toEqual([]);
  await directory.stop();
  await expectTalk(
    speaker,
    'tune to KEXP → You have no radio station called KEXP. I could not reach the directory of stations.',
  );
});

import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { parseDate } from '../../../../platform/services/news/dates.ts';
import { readFeed } from '../../../../platform/services/news/read-feed.ts';
import { toneWav } from '../../../support/audio.ts';
import { expectTalk } from '../../../support/house.ts';
import { serve } from '../../../support/http.ts';
import { withMusic } from '../../../support/library.ts';
import { fileServer, rss } from '../../../support/outside.ts';
import { startPlatform } from '../../../support/platform.ts';

const read = (items, declaration) =>
  readFeed(Readable.from([Buffer.from(rss(items, declaration))]), '', 'https://a.example/');
const episode = (title, more = '') =>
  `<title>${title}</title>${more}<enclosure url="/${encodeURIComponent(title)}.mp3"/>`;
const dated = (title, date, tag = 'pubDate') => episode(title, `<${tag}>${date}</${tag}>`);

test.for([
  'Mon, 06 Apr 2026 09:00:00 BST',
  'Mon, 6 April 2026 10:00 CEST',
  'Mon, 06 Apr 26 04:00:00 EDT',
  'Mon, 06 Apr 2026 13:30:00 +0530',
  'Mon, 06 Apr 2026 16:00:00 GMT+8',
  'Mon, 06 Apr 2026 08:00:00 XYZT',
  'Mo, 06 Apr. 2026 10:00:00 MESZ',
  'lun., 06 avr. 2026 10:00:00 +0200',
  'April 6th, 2026 1:00 AM PDT',
  'Mon Apr 6 17:00:00 JST 2026',
  '2026-04-06T04:30:00.123-03:30',
  '2026-04-06 08:00:00',
  'Mon, 2026/04/06 04:00:00 EDT',
  'Mon Apr 06 09:00:00 +0100 2026',
  '2026年4月6日 16:00 +08:00',
])('%s is eight in UTC', (date) => {
  expect(parseDate(date)).toBe(Date.UTC(2026, 3, 6, 8));
});

const [DAY_1, DAY_2, BROKEN] = [
  'Sun, 01 Mar 2026 09:00:00 GMT',
  'Mon, 02 Mar 2026 09:00:00 GMT',
  'Tue, 10 Mar 2026 27:15:00 GMT',
];

test.for([
  ['a zone by its name', [dated('B', DAY_2), dated('C', DAY_1), dated('A', 'Mon, 06 Apr 2026 09:00:00 BST')]],
  ['Dublin Core', ['C', 'B', 'A'].map((title, at) => dated(title, `2026-03-0${at + 1}T09:00:00Z`, 'dc:date'))],
  ['an unreadable date at the top', [dated('A', BROKEN), dated('B', DAY_2), dated('C', DAY_1)]],
  ['none in the middle', [dated('A', DAY_2), episode('B'), dated('C', DAY_1)]],
  ['an unreadable date at the end, oldest first', [dated('C', DAY_1), dated('B', DAY_2), dated('A', '31 Feb 2026')]],
])('episodes with %s are put in order', async ([, items]) => {
  const { titles, episodes } = await read(items);
  expect([titles.join(''), episodes.map(({ title }) => title).join('')]).toEqual(['ABC', 'ABC']);
});

test.for([
  ['<media:content url="/a.jpg" type="image/jpeg"/><media:content url="/e" type="audio/mpeg"/>', 'e'],
  [
    '<media:group><media:content url="/v" type="video/mp4"><media:title>x</media:title></media:content><m:content url="/e" medium="audio"/></media:group>',
    'e',
  ],
  ['<enclosure url="/v" type="video/mp4"/>', 'v'],
  ['<media:content url="/a" medium="image"/>', undefined],
])('the sound of %s is found', async ([xml, path]) => {
  const { episodes } = await read([`${xml}<title>A</title>`]);
  expect(episodes.map(({ title, audioUrl }) => `${title} ${audioUrl}`)).toEqual(
    path ? [`A https://a.example/${path}`] : [],
  );
});

test.for(['', '<?xml version="1.0"?>'])('HTML in a feed has no say in its encoding (%#)', async (declaration) => {
  const items = ['<description><![CDATA[<head><meta charset="gb2312"></head>]]></description><title>早安</title>'];
  expect((await read(items, declaration)).titles).toEqual(['早安']);
});

test("a feed's password goes to its own origin only, also for its episodes, and into no log", async () => {
  const other = await fileServer({ '/moved': toneWav(440, 1) });
  const own = await serve(({ url, headers }, response) => {
    if (headers.authorization !== `Basic ${btoa('ann:se cret')}`) response.writeHead(401).end();
    else if (url === '/Far.mp3') response.writeHead(302, { Location: `${other.url}/moved` }).end();
    else response.end(url === '/feed' ? rss([episode('Near'), episode('Far')]) : toneWav(440, 1));
  });
  const { addUser, log } = await startPlatform({ allowPrivateUpstreams: true });
  const user = await addUser('ann');
  const speaker = await user.speaker();
  const added = await user.chat(`add podcast Club ${own.url.replace('//', '//ann:se%20cret@')}/feed`);
  for (const request of ['play the latest Club', 'previous episode']) await speaker.ask(request);
  await speaker.wait('play.started', { title: 'Far' });
  expect([added.reply, speaker.named('play.started').length, other.requests[0].headers.authorization]).toEqual([
    'I added Club.',
    2,
    undefined,
  ]);
  const kept = [
    added,
    log.lines,
    speaker.log.lines,
    speaker.events,
    await user.ok('GET', '/v1/transcripts'),
    await user.ok('GET', '/v1/activity'),
  ];
  expect(JSON.stringify(kept)).not.toContain('cret');
});

test('news with one episode in it is still news, and seven feeds take turns', async () => {
  const user = await (await startPlatform({ allowPrivateUpstreams: true })).addUser('ann');
  const names = [...'abcdefg'];
  const { url } = await fileServer({
    ...Object.fromEntries(names.map((name) => [`/${name}`, rss([`<title>${name}</title>`, episode('Talk')])])),
    '/pod': rss([episode('Show')]),
  });
  for (const name of ['pod', ...names]) await user.ok('POST', '/v1/feeds', { name, url: `${url}/${name}` });
  const from = async () => (await user.chat("what's the news")).reply.match(/(?<=From )\w+/g).join('');
  expect([await from(), await from(), (await user.chat('play a podcast')).reply]).toEqual([
    'abcde',
    'fgabc',
    'Here is pod: Show',
  ]);
});

async function listeners() {
  const items = [3, 2, 1].map((n) =>
    episode(`Show ${'abc'[n - 1]}`, `<itunes:episode>${n + 10}</itunes:episode><guid>${n}</guid>`),
  );
  const { url } = await serve((request, response) =>
    response.end(request.url === '/feed' ? rss(items) : toneWav(440, 1)),
  );
  const files = Object.fromEntries([1, 2, 3].map((n) => [`西游记/西游记 第${n}集.wav`, null]));
  const music = await withMusic({ ...files, 'Song.wav': null }, { allowPrivateUpstreams: true });
  await music.user.ok('POST', '/v1/feeds', { name: 'Club', url: `${url}/feed` });
  const [kitchen, bedroom] = [
    await music.user.speaker('kitchen', { mockTrackSeconds: 3600 }),
    await music.user.speaker('bedroom', { mockTrackSeconds: 3600 }),
  ];
  return { ...music, kitchen, bedroom, url };
}

test("a podcast's place and speed last across a stop, speakers and a restart, for that account alone", async () => {
  const { kitchen, bedroom, user, addUser, close, dataDir, port, url } = await listeners();
  await expectTalk(
    kitchen,
    `play episode twelve of Club → Here is Club: Show b
    skip to 10 minutes →
    play at 1.5x speed → The speed is 1.5.
    play Song → Here is Song.`,
  );
  expect(kitchen.device.status().playing.speed).toBe(undefined);
  await expectTalk(bedroom, 'resume my podcast → Going on with Show b.\npause →\nresume my podcast →\nstop →');
  expect(bedroom.named('play.resumed')).toHaveLength(1);
  const bob = await addUser('bob');
  await bob.ok('POST', '/v1/feeds', { name: 'Club', url: `${url}/feed` });
  await close();
  await startPlatform({ dataDir, port, allowPrivateUpstreams: true });
  const { resume_at, speed } = (await user.chat('继续播放我的播客')).funcs[0].arguments;
  expect([Math.floor(resume_at / 60), speed]).toEqual([10, 1.5]);
  const { audio_url, bookmark, ...bobs } = (await bob.chat('play Club episode 12')).funcs[0].arguments;
  expect(bobs).toEqual({ title: 'Show b' });
});

test('next and previous go through a podcast or a book, whichever was heard last', async () => {
  const { kitchen } = await listeners();
  await expectTalk(
    kitchen,
    `play the latest Club → Here is Club: Show c
    next episode → There are no more that way.
    previous episode → Here is Club: Show b
    play episode 11 → Here is Club: Show a
    play episode 5 → I could not find number 5.
    下一期 → 为你播放Club：Show b
    播放西游记第二集 → 为你播放《西游记 第2集》。
    下一集 → 为你播放西游记 第3集。
    播放第一集 → 为你播放西游记 第1集。
    next →
    快进五分钟 →
    两倍速 → 现在是 2 倍速。
    stop →
    pick up where I left off → Going on with 西游记 第2集.
    stop →
    播放西游记 → 继续播放西游记 第2集。
    normal speed → Normal speed.`,
  );
});

test('an episode that was heard to its end is followed by the next', async () => {
  const { kitchen } = await listeners();
  await expectTalk(kitchen, 'play episode 11 of Club → …\nskip to 1 hour →');
  await kitchen.wait('play.ended', { reason: 'finished' });
  await expectTalk(kitchen, 'resume my podcast → Here is Club: Show b');
});

test('feeds go out as OPML and come in again, and what is passed over is told', async () => {
  const { addUser } = await startPlatform({ allowPrivateUpstreams: true, cap: 'feeds=3' });
  const [ann, bob] = [await addUser('ann'), await addUser('bob')];
  const { url } = await fileServer({ '/?a=1&b': rss([episode('One')]) });
  await ann.ok('POST', '/v1/feeds', { name: 'Q&A "<早>"', url: `${url}/?a=1&b` });
  const exported = await ann.ok('GET', '/v1/feeds/opml');
  expect((await bob.ok('POST', '/v1/feeds/opml', exported)).added).toMatchObject([
    { name: 'Q&A "<早>"', url: `${url}/?a=1&b` },
  ]);
  expect((await bob.chat('play a podcast')).funcs).toHaveLength(1);

  const outline = (text, address) => `<OUTLINE TEXT='${text}' XMLURL=" ${address} "></OUTLINE>`;
  const outlines = [
    outline('x', `${url}/?a=1&b`),
    outline('y', 'file:///x'),
    ...[1, 2, 3].map((n) => outline('Same', `feed://127.0.0.1:9/${n}`)),
  ];
  const { added, skipped } = await bob.ok('POST', '/v1/feeds/opml', {
    opml: `\ufeff<opml><body>\r\n<outline text="Folder">${outlines.join('\r\n')}</outline></body></opml>`,
  });
  expect([added.map((feed) => `${feed.name} ${feed.url}`), skipped.map(({ reason }) => reason)]).toEqual([
    ['Same http://127.0.0.1:9/1', 'Same 2 http://127.0.0.1:9/2'],
    ['it is there already', 'it has no http(s) URL', expect.stringContaining('may have 3 feeds')],
  ]);
  expect((await bob.send('POST', '/v1/feeds/opml', { opml: rss([]) })).detail).toContain('no OPML file');
});

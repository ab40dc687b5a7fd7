import { Readable } from 'node:stream';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { readFeed } from '../../../../platform/services/news/read-feed.ts';
import { serve } from '../../../support/http.ts';
import { fileServer, rss } from '../../../support/outside.ts';
import { startPlatform } from '../../../support/platform.ts';

const ITEMS = [
  '<title>Old</title><pubDate>Mon, 01 Jan 2029 10:00:00 GMT</pubDate><enclosure url="old.mp3"/>',
  '<title><![CDATA[<b>夜</b> &amp; day]]></title><pubDate>Wed, 03 Jan 2029 10:00:00 GMT</pubDate><enclosure url="a.jpg" type="image/jpeg"/>',
  '<title>Middle</title><pubDate>Tue, 02 Jan 2029 10:00:00 GMT</pubDate><enclosure url="/e?a=1&amp;b=2" type="audio/mpeg"/>',
];
const ATOM = `<feed xmlns="http://www.w3.org/2005/Atom"><title>Feed</title>
<entry><title>Old</title><updated>2029-01-01T10:00:00Z</updated></entry>
<entry><title type="html">&lt;b&gt;夜&lt;/b&gt; &amp;amp; day</title><updated>2029-01-03T10:00:00Z</updated><link rel="enclosure" href="file:///a.mp3"/></entry>
<entry><title>Middle</title><updated>2029-01-02T10:00:00Z</updated><link rel="enclosure" type="audio/mpeg" href="/e?a=1&amp;b=2"/></entry></feed>`;
const inGbk = (text) => Buffer.from(text.replace('夜', '\xd2\xb9'), 'latin1');

test.for([
  ['RSS', Buffer.from(rss(ITEMS))],
  ['Atom', Buffer.from(ATOM)],
  ['a BOM, blank lines and CRLF', Buffer.from(`\ufeff\n\n${rss(ITEMS)}`.replaceAll('\n', '\r\n'))],
  ['GBK by its declaration', inGbk(rss(ITEMS, '<?xml version="1.0" encoding="gb2312"?>'))],
  ['GBK by its header', inGbk(rss(ITEMS, '')), 'text/xml; charset=GBK'],
  ['Big5', Buffer.from(rss(ITEMS, '<?xml version="1.0" encoding="Big5"?>').replace('夜', '\xa9\x5d'), 'latin1')],
  ['UTF-16', Buffer.from(`\ufeff${rss(ITEMS, '')}`, 'utf16le')],
])('a feed reads the same as %s', async ([, bytes, type = '']) => {
  const { titles, episodes } = await readFeed(Readable.from([bytes]), type, 'https://example.com/feeds/a');
  expect([titles, episodes[0]]).toMatchObject([
    ['夜 & day', 'Middle', 'Old'],
    { title: 'Middle', audioUrl: 'https://example.com/e?a=1&b=2' },
  ]);
});

test('headlines are read, the newest episode plays, and a dead feed hides no other', async () => {
  const user = await (await startPlatform({ allowPrivateUpstreams: true })).addUser('ann');
  const files = {
    '/a': rss(['<title>Rain again?</title>', '<title>Vec&lt;Cat&gt; found</title>']),
    '/b': rss(['<title>x</title>']),
    '/pod': rss(ITEMS),
  };
  const { url } = await fileServer(files);
  expect((await user.chat('the news')).reply).toContain('no feeds yet');
  expect((await user.chat(`add feed Village Post ${url}/a`)).reply).toBe('I added Village Post.');
  for (const [name, path] of [
    ['Gone', 'b'],
    ['故事', 'pod'],
  ])
    await user.ok('POST', '/v1/feeds', { name, url: `${url}/${path}` });
  delete files['/b'];
  expect((await user.chat("what's the news")).reply).toBe('From Village Post: Rain again? Vec<Cat> found.');
  expect((await user.chat('headlines from gone')).reply).toBe('Sorry, I could not read Gone.');
  expect(await user.chat('播放故事的最新一期')).toMatchObject({
    reply: '为你播放故事：Middle',
    funcs: [{ arguments: { audio_url: `${url}/e?a=1&b=2` } }],
  });
});

test('a wrong, huge or private URL is refused with its cause, also after a redirect', async () => {
  const { addUser } = await startPlatform();
  const [ann, root] = [await addUser('ann'), await addUser('root', true)];
  const inner = await fileServer({ '/': rss(ITEMS) });
  const { url } = await serve(({ url: path }, response) => {
    if (path === '/away') response.writeHead(302, { Location: inner.url }).end();
    else if (path === '/bomb')
      response.writeHead(200, { 'Content-Encoding': 'gzip' }).end(gzipSync(Buffer.alloc(20 << 20)));
    else response.end('<html></html>');
  });
  const cases = [
    [ann, inner.url, 'private address'],
    [root, `${url}/away`, 'private address'],
    [root, `${url}/bomb`, 'over 16 MiB'],
    [root, url, 'no RSS or Atom feed'],
  ];
  for (const [user, feedUrl, cause] of cases) {
    expect(await user.send('POST', '/v1/feeds', { name: 'a', url: feedUrl })).toMatchObject({
      status: 502,
      detail: expect.stringContaining(cause),
    });
  }
  expect([(await root.chat(`add feed a ${inner.url}`)).reply, inner.requests]).toEqual([
    'Sorry, I could not read a.',
    [],
  ]);
});

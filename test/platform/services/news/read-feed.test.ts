import { Readable } from 'node:stream';
import { expect, test } from 'vitest';
import { readFeed } from '../../../../platform/services/news/read-feed.ts';
import { rss } from '../../../support/outside.ts';

const read = (text) => readFeed(Readable.from([Buffer.from(text)]), '', 'https://a.example/');
const ATOM = 'http://www.w3.org/2005/Atom';
const B = '<title>B</title>';
const rdf = (inside) => `<rdf:RDF xmlns:r="http://purl.org/rss/1.0/">${inside}</rdf:RDF>`;
const json = (items) => `\n {"version":"https://jsonfeed.org/version/1","items":[${items}]}`;

test.for([
  ['capitals', '<RSS><Channel><Item><Title>A</Title></Item><ITEM><TITLE>B</TITLE></ITEM></Channel></RSS>'],
  ['a warning before it', `<br /><b>Warning</b>: line 3${rss(['<title>A</title>', B])}`],
  ['another document after it', rss(['<title>A</title>', B]) + rss([B])],
  ['other titles', rss(['<media:title>X</media:title><source><title>X</title></source><title>A</title>', B])],
  ['only another title', rss(['<dc:title>A</dc:title>', B])],
  ['a script in a title', rss(['<title><![CDATA[A<script>x()</script><embed src="x">]]></title>', B])],
  ['comments and CDATA', rss(['<title><!-- X --><![CDATA[<i>]]>&#65;</title><!-- </item> -->', B])],
  ['items with no title', rss([...Array(30).fill('<guid>1</guid>'), '<title>A</title>', B])],
  ['unclosed HTML', rss([`<description>${'<p><br>'.repeat(5000)}</description><title>A</title>`, B])],
  ['a stray "<"', rss(['<description>I <3 it</description><title>A</title>', B])],
  ['an unclosed field', rss(['<title>A</title><description>X', B])],
  ['an item in a description', rss(['<description><item><title>X</title></item></description><title>A</title>', B])],
  ['unclosed items and no end', `<rss><channel><item><title>A</title><item>${B}<descr`],
  ['a long name', rss([`<${'x'.repeat(50_000)}/><title>A</title>`, B])],
  [
    'a prefix for Atom',
    `<a:feed xmlns:a="${ATOM}"><a:entry><a:title>A</a:title></a:entry><entry>${B}</entry></a:feed>`,
  ],
  [
    'the dates of Atom 0.3',
    `<feed><entry>${B}<issued>2004-01-01</issued><modified>2005-01-01</modified></entry><entry><title>A</title><modified>2004-02-01</modified></entry></feed>`,
  ],
  [
    'the dates of RDF',
    rdf(
      `<r:item><r:title>B</r:title><dc:date>2003-01-01</dc:date></r:item><r:item><r:title>A</r:title><dc:date>2004-01-01</dc:date></r:item>`,
    ),
  ],
  [
    "RDF's table of contents",
    rdf(
      `<channel><items><rdf:Seq><rdf:li rdf:resource="a"/><rdf:li resource="b"/></rdf:Seq></items></channel><item rdf:about="b">${B}</item><item rdf:about="a"><title>A</title></item>`,
    ),
  ],
  ['odd JSON', json('null, {"Title":"A"}, 7, {"title":{}}, {"title":["B"],"attachments":3}')],
])('a feed with %s is read', async ([, text]) => {
  expect((await read(text)).titles).toEqual(['A', 'B']);
});

test.for([
  ['<title>Vec<String> &amp;amp; <b>more</b></title>', 'Vec<String> & more'],
  ['<title type="xhtml"><x:div xmlns:x="x">Use <x:b>&lt;b&gt;</x:b></x:div></title>', 'Use <b>'],
  [`<title><![CDATA[${'夜'.repeat(100_000)}]]></title>`, `${'夜'.repeat(299)}…`],
])('title %# is said as plain text', async ([xml, title]) => {
  expect((await read(`<feed><entry>${xml}</entry></feed>`)).titles).toEqual([title]);
});

const file = (url) => `<enclosure type="audio/mpeg" url="${url}"/>`;

test.for([
  ['no end tag', '<enclosure url="a.mp3">', 'a.mp3'],
  ['a bare "&"', file('a?b=1&copy=2&amp;d'), 'a?b=1&copy=2&d'],
  ['a long query', file(`a?${'x'.repeat(7000)}`), `a?${'x'.repeat(7000)}`],
  ['too long a URL', file(`a?${'x'.repeat(9000)}`) + file('b'), 'b'],
  ['too long a host', file(`https:\\\t/${'夜'.repeat(500)}/a`) + file('b'), 'b'],
  ['too long a tag', `<enclosure x="${'x'.repeat(16_000)}" url="a.mp3"/>${file('b')}`, 'b'],
  ['too many before it', '<enclosure url="a.jpg"/>'.repeat(20) + file('a'), 'older'],
])('an enclosure with %s is read or passed over', async ([, xml, path]) => {
  const { episodes } = await read(rss([xml + B, file('older') + B]));
  expect(episodes[0]).toMatchObject({ title: 'B', audioUrl: `https://a.example/${path}` });
});

test.for(
  [
    [' \n', 'no RSS or Atom feed (it is empty)'],
    [
      '<html><body><feed><title>A</title></feed></body></html>',
      'no RSS or Atom feed (it has no channel and no entries)',
    ],
    ['<feed><product/></feed>', 'no RSS or Atom feed (it has no channel and no entries)'],
    ['{"items":[', 'no RSS or Atom feed (it is broken JSON)'],
    ['{"error":"no"}', 'no RSS or Atom feed (it is JSON, but no JSON Feed)'],
    [json(`"${'x'.repeat(2 << 20)}"`), 'JSON of over 2 MiB'],
    [json('['.repeat(50_000)), 'over 50,000 commas and opening brackets'],
  ].map(([text, cause]) => [cause, text]),
)('what cannot be read is refused: %s', async ([cause, text]) => {
  await expect(read(text)).rejects.toThrow(cause);
});

test('other work has its turns while a feed is read, even one that has arrived whole', async () => {
  let turns = 0;
  let next: NodeJS.Immediate;
  const count = () => {
    turns++;
    next = setImmediate(count);
  };
  count();
  const { titles } = await read(rss(Array(100_000).fill(B)));
  clearImmediate(next);
  expect(titles).toHaveLength(20);
  expect(turns).toBeGreaterThan(10);
});

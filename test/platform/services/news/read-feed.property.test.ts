import { Readable } from 'node:stream';
import { escapeUTF8 } from 'entities';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readFeed } from '../../../../platform/services/news/read-feed.ts';
import { rss } from '../../../support/outside.ts';
import { awkwardText, forAll, textOf } from '../../../support/property.ts';

const BASE = 'https://a.example/feeds/news.xml';
/** The document arrives in chunks of `size` bytes. */
function read(text, size = 65_536) {
  const bytes = Buffer.from(text);
  const chunks = Array.from({ length: Math.ceil(bytes.length / size) }, (_, n) =>
    bytes.subarray(n * size, (n + 1) * size),
  );
  return readFeed(Readable.from(chunks), 'application/xml', BASE);
}

/** An enclosure's URL and type, and the audio that it stands for. */
const enclosure = fc.constantFrom(
  [],
  ['a.mp3', '', 'https://a.example/feeds/a.mp3'],
  ['/b?x=1&y=2', 'audio/mpeg', 'https://a.example/b?x=1&y=2'],
  ['//b.example/c.M4A?x', 'application/octet-stream', 'https://b.example/c.M4A?x'],
  ['cover.jpg', 'image/jpeg'],
  ['file:///a.mp3', 'audio/mpeg'],
  ['http://[', 'audio/mpeg'],
);
const title = fc
  .array(
    fc.constantFrom('夜上海', 'Café', 'AT&T', 'Vec<String>', '1 < 2', '"so"', "it's", '007', '1e3', 'true', '🎵'),
    { minLength: 1, maxLength: 4 },
  )
  .map((words) => words.join(' '));
const entries = fc.uniqueArray(fc.record({ title, enclosure, hour: fc.nat(9999) }), {
  selector: ({ hour }) => hour,
  minLength: 1,
  maxLength: 25,
  size: 'max',
});
const dateOf = (hour) => new Date(Date.UTC(2030, 0, 1, hour));

const FORMS = {
  RSS: (items) =>
    rss(
      items.map(
        ({ title, hour, enclosure: [url, type] }) =>
          `<title>${escapeUTF8(title)}</title><pubDate>${dateOf(hour).toUTCString()}</pubDate>${url ? `<enclosure url="${escapeUTF8(url)}" type="${type}"/>` : ''}`,
      ),
    ),
  Atom: (items) =>
    `<feed xmlns="http://www.w3.org/2005/Atom"><title>Feed</title>${items
      .map(
        ({ title, hour, enclosure: [url, type] }) =>
          `<entry><title><![CDATA[${title}]]></title><updated>${dateOf(hour).toISOString()}</updated>${url ? `<link rel="enclosure" href="${escapeUTF8(url)}" type="${type}"/>` : ''}</entry>`,
      )
      .join('')}</feed>`,
  'JSON Feed': (items) =>
    JSON.stringify({
      version: 'https://jsonfeed.org/version/1.1',
      items: items.map(({ title, hour, enclosure: [url, mime_type] }) => ({
        title,
        date_published: dateOf(hour),
        attachments: url && [{ url, mime_type }],
      })),
    }),
};

test.for(Object.keys(FORMS))('%s gives its newest twenty titles and its episodes, in chunks of any size', (form) =>
  forAll(
    fc.tuple(entries, fc.integer({ min: 1, max: 2000 })),
    async ([given, size]) => {
      const items = given
        .toSorted((a, b) => b.hour - a.hour)
        .map(({ title, enclosure }) => ({ title, audioUrl: enclosure[2] }));
      const { titles, episodes } = await read(FORMS[form](given), size);
      expect({ titles, episodes: episodes.map(({ title, audioUrl }) => ({ title, audioUrl })) }).toEqual({
        titles: items.slice(0, 20).map(({ title }) => title),
        episodes: items.filter(({ audioUrl }) => audioUrl),
      });
    },
    30,
  ),
);

test('any title becomes one short line of whole, printable characters', () =>
  forAll(
    fc.tuple(
      awkwardText,
      textOf(['&#27;', '&amp;#7;', '&#xd800;', '<b>', '&nbsp;', '😀'.repeat(160)], { maxLength: 3 }),
    ),
    async (parts) => {
      const { titles } = await read(rss([`<title><![CDATA[${parts.join('')}]]></title>`]));
      const [title = ''] = titles;
      expect(title).not.toMatch(/[\p{Cc}\p{Cs}]|^\s|\s$|\s\s|<b>/u);
      expect(title.length).toBeLessThanOrEqual(300);
    },
  ));

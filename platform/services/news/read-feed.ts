import { decodeHTML } from 'entities';
import { messageOf } from '../../../src/errors.ts';
import { isHttpUrl, oneLine, shorten } from '../../../src/text.ts';

const MAX_ITEMS = 20;
/** Any other, as in "Vec<String>", is part of the title. */
const INLINE_TAG = /<\/?(?:a|b|i|u|em|strong|span|font|p|div|br|code|sub|sup|img)(?:[\s/][^<>]*)?>/gi;
const AUDIO_PATH = /\.(mp3|m4a|aac|ogg|opus|wav|flac)$/i;

export interface Item {
  title: string;
  audioUrl: string | undefined;
}

export interface Content {
  /** Newest first. */
  items: Item[];
  newestEpisode: Item | undefined;
}

interface RawItem {
  title: string | undefined;
  date: unknown;
  files: { url?: string; type?: string }[];
}

/** Reads an RSS or Atom feed. `url` is where it came from. */
export async function readFeed(bytes: Buffer, contentType: string, url: string): Promise<Content> {
  const { decodeBuffer } = await import('encoding-sniffer');
  const charset = /charset="?([\w-]+)/i.exec(contentType)?.[1];
  const raw = await rawItems(decodeBuffer(bytes, { transportLayerEncodingLabel: charset, defaultEncoding: 'utf-8' }));
  const time = ({ date }: RawItem): number => Date.parse(String(date)) || 0;
  const items = raw.sort((a, b) => time(b) - time(a));
  const itemOf = (item: RawItem): Item => ({ title: plain(item.title ?? ''), audioUrl: audioOf(item, url) });
  const episode = items.find((item) => audioOf(item, url));
  return { items: items.slice(0, MAX_ITEMS).map(itemOf), newestEpisode: episode && itemOf(episode) };
}

async function rawItems(xml: string): Promise<RawItem[]> {
  const { parseFeed } = await import('feedsmith');
  let parsed: ReturnType<typeof parseFeed>;
  try {
    parsed = parseFeed(xml);
  } catch (error) {
    throw new Error(`it is no RSS or Atom feed (${messageOf(error)})`);
  }
  switch (parsed.format) {
    case 'rss':
      return (parsed.feed.items ?? []).map(({ title, pubDate, enclosures = [] }) => ({
        title,
        date: pubDate,
        files: enclosures,
      }));
    case 'atom':
      return (parsed.feed.entries ?? []).map(({ title, published, updated, links = [] }) => ({
        title: title?.value,
        date: published ?? updated,
        files: links.filter(({ rel }) => rel === 'enclosure').map(({ href, type }) => ({ url: href, type })),
      }));
    default:
      return (parsed.feed.items ?? []).map(({ title }) => ({ title, date: undefined, files: [] }));
  }
}

/** News feeds enclose pictures too. */
function audioOf({ files }: RawItem, base: string): string | undefined {
  return files
    .flatMap(({ url = '', type = '' }) => {
      const resolved = url && URL.canParse(url, base) ? new URL(url, base) : undefined;
      return resolved && (/^audio\//i.test(type) || AUDIO_PATH.test(resolved.pathname)) ? [resolved.href] : [];
    })
    .find(isHttpUrl);
}

/** Titles often hold HTML, whatever their feed says. What comes out is text to say, and is not made safe as HTML. */
function plain(html: string): string {
  const text = decodeHTML(shorten(html, 2000).replace(INLINE_TAG, ''));
  return oneLine(text, 300);
}

import { decodeHTML } from 'entities';
import { isHttpUrl, oneLine, shorten } from '../../../src/base/text.ts';

export const MAX_TITLES = 20;
/** How many of one item's enclosures are kept. */
export const MAX_FILES = 20;
const MAX_URL_CHARS = 8000;
const MAX_HOST_CHARS = 400;
/** The HTML tags that are stripped from titles. Any other, as in "Vec<String>", is part of the title. */
const INLINE_TAG = /<\/?(?:\w+:)?(?:a|b|i|u|em|strong|span|font|p|div|br|code|sub|sup|img)(?:[\s/][^<>]*)?>/gi;
const AUDIO_PATH = /\.(mp3|m4a|aac|ogg|opus|wav|flac)$/i;

export interface Episode {
  title: string;
  audioUrl: string;
}

/** All that is kept of a feed. */
export interface Content {
  /** Newest first. */
  titles: string[];
  newestEpisode: Episode | undefined;
}

/** An item as its feed wrote it. */
export interface Item {
  title: string;
  date: string;
  files: { url: string; type: string }[];
  /** Its place in the feed's table of contents, which orders the items of one date. */
  place?: number;
}

/** Reads one format a piece at a time. Both methods give the items that became complete. */
export interface ItemReader {
  write(text: string): Item[];
  end(): Item[];
}

export function notAFeed(cause: string): Error {
  return new Error(`it is no RSS or Atom feed (${cause})`);
}

interface Rank {
  time: number;
  place: number;
}

/** Picks a feed's content from its items as they pass, in whatever order, and holds on to no others. */
export class ContentPicker {
  readonly #base: string;
  readonly #headlines: { rank: Rank; title: string }[] = [];
  #newest: { rank: Rank; episode: Episode } | undefined;

  /** `base` is the URL that the feed came from. */
  constructor(base: string) {
    this.#base = base;
  }

  add(item: Item): void {
    const rank = { time: Date.parse(shorten(item.date, 200)) || 0, place: item.place ?? Number.POSITIVE_INFINITY };
    const index = this.#headlines.findLastIndex((other) => !comesBefore(rank, other.rank)) + 1;
    const title = index < MAX_TITLES && plain(item.title);
    if (title) {
      this.#headlines.splice(index, 0, { rank, title });
      this.#headlines.splice(MAX_TITLES);
    }
    const audioUrl = (!this.#newest || comesBefore(rank, this.#newest.rank)) && audioOf(item, this.#base);
    if (audioUrl) this.#newest = { rank, episode: { title: title || plain(item.title), audioUrl } };
  }

  /** Gives a copy, because in V8 a slice of a string keeps the whole string in memory. */
  content(): Content {
    return structuredClone({ titles: this.#headlines.map(({ title }) => title), newestEpisode: this.#newest?.episode });
  }
}

function comesBefore(a: Rank, b: Rank): boolean {
  return a.time === b.time ? a.place < b.place : a.time > b.time;
}

/** News feeds enclose pictures too. */
function audioOf({ files }: Item, base: string): string | undefined {
  for (const { url, type } of files) {
    const resolved = url && isQuickToParse(url) && URL.parse(url, base);
    if (!resolved || resolved.href.length > MAX_URL_CHARS) continue;
    if ((/^audio\//i.test(type) || AUDIO_PATH.test(resolved.pathname)) && isHttpUrl(resolved.href))
      return resolved.href;
  }
  return undefined;
}

/** The time to parse a host name in other letters than ASCII grows with the square of its length. */
function isQuickToParse(url: string): boolean {
  if (url.length > MAX_URL_CHARS) return false;
  // However a URL is spelled, its host is in one of its first two parts.
  const parts = url.replace(/[\t\n\r]|[?#].*/gs, '').split(/[/\\]+/, 2);
  return parts.every((part) => part.length <= MAX_HOST_CHARS);
}

/** Titles often hold HTML, whatever their feed says. What comes out is text to say, and is not made safe as HTML. */
function plain(html: string): string {
  const text = decodeHTML(shorten(html, 2000).replace(INLINE_TAG, ''));
  return oneLine(text, 300);
}

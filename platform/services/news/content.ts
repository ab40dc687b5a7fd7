import { hash } from 'node:crypto';
import { decodeHTML } from 'entities';
import { isHttpUrl, oneLine, shorten } from '../../../src/base/text.ts';
import { episodeNumberIn } from '../common/listening.ts';
import { parseDate } from './dates.ts';

export const MAX_TITLES = 20;
/** How many of one item's enclosures are kept. */
export const MAX_FILES = 20;
const MAX_URL_CHARS = 8000;
const MAX_HOST_CHARS = 400;
/** The HTML tags that are stripped from titles. Another bare one, as in "Vec<String>", is part of the title. */
const INLINE_TAG = /<\/?(?:\w+:)?(?:a|b|i|u|em|strong|span|font|p|div|br|code|sub|sup|img)(?:[\s/][^<>]*)?>/gi;
/** So are scripts, end tags, and tags with attributes. */
const OTHER_HTML = /<(script|style)\b.*?(?:<\/\1>|$)|<\/\w+>|<\w+ [\w-]+=[^<>]*>/gis;
const AUDIO_PATH = /\.(mp3|m4[ab]|aac|og[ga]|opus|wav|flac|wma)$/i;
const VIDEO_PATH = /\.(mp4|m4v|mov|webm)$/i;
/** Of the newest episodes, as many are kept as have this much in their titles and URLs: about 2,500. */
const MAX_EPISODE_CHARS = 600_000;
const CHARS_PER_EPISODE = 60;

export interface Episode {
  /** It stays the same when the feed changes. */
  key: string;
  title: string;
  audioUrl: string;
  number?: number;
}

/** All that is kept of a feed. Both lists are newest first. */
export interface Content {
  titles: string[];
  episodes: Episode[];
  /** At most half of its items are episodes. */
  isNews: boolean;
}

/** An item as its feed wrote it. */
export interface Item {
  id: string;
  title: string;
  date: string;
  /** The episode's number. */
  number?: string;
  /** `isAside`: it only illustrates the item, as a news story's video does. */
  files: { url: string; type: string; isAside?: boolean }[];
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

interface Ranked<Value> {
  value: Value;
  /** An item with no date that can be read shares that of the item before it, or at the top, of the first after it. */
  time: { ms: number };
  place: number;
  index: number;
}

/** Picks a feed's content from its items as they pass, in whatever order, and holds on to few others. */
export class ContentPicker {
  readonly #base: string;
  #headlines: Ranked<string>[] = [];
  #episodes: Ranked<Episode>[] = [];
  #episodeChars = 0;
  #time = { ms: 0 };
  /** Above 0 if the dates mostly rise, so that the feed runs oldest first. */
  #trend = 0;
  readonly #counts = { items: 0, episodes: 0 };

  /** `base` is the URL that the feed came from. */
  constructor(base: string) {
    this.#base = base;
  }

  add(item: Item): void {
    this.#noteDate(parseDate(item.date));
    const rank = { time: this.#time, place: item.place ?? Number.MAX_SAFE_INTEGER, index: this.#counts.items++ };
    const [title, sound] = [plain(item.title), soundOf(item, this.#base)];
    if (title) this.#headlines.push({ ...rank, value: title });
    if (sound) {
      const key = hash('sha256', item.id || `${title} ${sound.url.replace(/\?.*/, '')}`).slice(0, 16);
      const number = /^\d{1,6}$/.test(item.number ?? '') ? Number(item.number) : episodeNumberIn(title);
      // A copy, because in V8 a slice of a string keeps the whole string in memory.
      const value = { key, title: Buffer.from(title).toString(), audioUrl: sound.url, number };
      this.#episodes.push({ ...rank, value });
      this.#episodeChars += charsOf(value);
      this.#counts.episodes += Number(!sound.isAside);
    }
    if (this.#headlines.length > 5 * MAX_TITLES) this.#trimHeadlines();
    if (this.#episodeChars > 1.5 * MAX_EPISODE_CHARS) this.#trimEpisodes();
  }

  content(): Content {
    this.#trimHeadlines();
    this.#trimEpisodes();
    const keys = new Set<string>();
    // Some feeds give every item the same id.
    for (const { value } of this.#episodes.toReversed()) {
      if (keys.has(value.key)) value.key = hash('sha256', `${value.title} ${value.audioUrl}`).slice(0, 16);
      keys.add(value.key);
    }
    return {
      titles: structuredClone(this.#headlines.map(({ value }) => value)),
      episodes: this.#episodes.map(({ value }) => value),
      isNews: 2 * this.#counts.episodes <= this.#counts.items,
    };
  }

  #noteDate(ms: number | undefined): void {
    if (ms === undefined) return;
    if (this.#time.ms === 0) this.#time.ms = ms;
    this.#trend += Math.sign(ms - this.#time.ms);
    this.#time = { ms };
  }

  #trimHeadlines(): void {
    this.#headlines = this.#newestFirst(this.#headlines).slice(0, MAX_TITLES);
  }

  #trimEpisodes(): void {
    let chars = 0;
    this.#episodes = this.#newestFirst(this.#episodes).filter(({ value }) => {
      chars += charsOf(value);
      return chars <= MAX_EPISODE_CHARS;
    });
    this.#episodeChars = Math.min(chars, MAX_EPISODE_CHARS);
  }

  #newestFirst<Value>(all: Ranked<Value>[]): Ranked<Value>[] {
    const way = this.#trend > 0 ? -1 : 1;
    return all.sort((a, b) => b.time.ms - a.time.ms || a.place - b.place || way * (a.index - b.index));
  }
}

export function charsOf({ title, audioUrl }: Episode): number {
  return CHARS_PER_EPISODE + title.length + audioUrl.length;
}

/** An item's audio, or else its video. News feeds enclose pictures too. */
function soundOf({ files }: Item, base: string): { url: string; isAside?: boolean } | undefined {
  let video: ReturnType<typeof soundOf>;
  for (const { url, type, isAside } of files) {
    const resolved = url && isQuickToParse(url) && URL.parse(url, base);
    if (!resolved || resolved.href.length > MAX_URL_CHARS || !isHttpUrl(resolved.href)) continue;
    if (/^audio\/|^application\/ogg/i.test(type) || AUDIO_PATH.test(resolved.pathname)) return { url: resolved.href };
    if (/^video\//i.test(type) || VIDEO_PATH.test(resolved.pathname)) video ??= { url: resolved.href, isAside };
  }
  return video;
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
  const text = decodeHTML(shorten(html, 2000).replace(INLINE_TAG, '').replace(OTHER_HTML, ''));
  return oneLine(text, 300);
}

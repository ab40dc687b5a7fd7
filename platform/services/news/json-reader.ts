import { isObject, type JsonObject } from '../../../src/base/json.ts';
import { type Item, type ItemReader, MAX_FILES, notAFeed } from './content.ts';

const MAX_BYTES = 2 * 1024 * 1024;
/** Each value follows one of `[`, `{` and `,`. Parsed, it can take thirty times the room of its text. */
const MAX_SEPARATORS = 50_000;

/** An object's fields by their keys in lower case, as some feeds write theirs with capitals. */
type Fields = Map<string, unknown>;

/** Reads JSON Feed. `JSON.parse` takes the whole text and cannot pause, so the limits are tighter than for XML. */
export class JsonReader implements ItemReader {
  /** The text so far, kept as bytes, which are outside the JavaScript heap. */
  readonly #pieces: Buffer[] = [];
  #bytes = 0;
  #separators = 0;

  write(text: string): Item[] {
    const piece = Buffer.from(text);
    this.#bytes += piece.length;
    this.#separators += text.match(/[[{,]/g)?.length ?? 0;
    if (this.#bytes > MAX_BYTES) throw new Error(`it is JSON of over ${MAX_BYTES >> 20} MiB`);
    if (this.#separators > MAX_SEPARATORS)
      throw new Error(`it is JSON with over ${MAX_SEPARATORS.toLocaleString('en')} commas and opening brackets`);
    this.#pieces.push(piece);
    return [];
  }

  end(): Item[] {
    const feed = fieldsOf(parse(Buffer.concat(this.#pieces.splice(0)).toString()));
    if (!isFeed(feed)) throw notAFeed('it is JSON, but no JSON Feed');
    return objectsOf(feed.get('items')).map((item) => ({
      id: textOf(item.get('id')),
      title: textOf(item.get('title')),
      date: textOf(item.get('date_published')) || textOf(item.get('date_modified')),
      files: objectsOf(item.get('attachments'))
        .slice(0, MAX_FILES)
        .map((file) => ({ url: textOf(file.get('url')), type: textOf(file.get('mime_type')) })),
    }));
  }
}

function parse(text: string): JsonObject {
  try {
    return JSON.parse(text);
  } catch {
    throw notAFeed('it is broken JSON');
  }
}

function isFeed(feed: Fields): boolean {
  const version = textOf(feed.get('version'));
  if (version) return version.includes('jsonfeed.org/version/');
  return feed.has('title') && ['items', 'home_page_url', 'feed_url'].some((key) => feed.has(key));
}

function fieldsOf(object: JsonObject): Fields {
  return new Map(Object.keys(object).map((key) => [key.toLowerCase(), object[key]]));
}

function objectsOf(list: unknown): Fields[] {
  return [list]
    .flat()
    .filter(isObject)
    .map(fieldsOf)
    .filter(({ size }) => size > 0);
}

function textOf(value: unknown): string {
  const first = Array.isArray(value) ? value[0] : value;
  return typeof first === 'string' || typeof first === 'number' ? String(first).trim() : '';
}

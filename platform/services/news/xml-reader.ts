import { decodeHTML, escapeText } from 'entities';
import { type Item, type ItemReader, MAX_FILES, MAX_TITLES, notAFeed } from './content.ts';
import { type Tag, XmlTags } from './xml-tags.ts';

interface Format {
  item: string;
  /** An element with a prefix for this namespace counts as one with none. */
  namespace: RegExp;
  /** One of these elements, or the namespace, shows that the document is a feed, even with no items. */
  signs: string[];
}

/** The feed formats, by the name of their root element. */
const FORMATS = new Map<string, Format>([
  ['rss', { item: 'item', namespace: /userland\.com\/rss/i, signs: ['channel', 'item'] }],
  ['rdf', { item: 'item', namespace: /purl\.org\/rss\/1\.0\/?$|netscape\.com\/rdf/i, signs: ['channel', 'item'] }],
  [
    'feed',
    {
      item: 'entry',
      namespace: /w3\.org\/2005\/atom|purl\.org\/atom\/ns/i,
      signs: ['entry', 'title', 'link', 'id', 'updated'],
    },
  ],
]);
/** The elements that can hold an item's date, in order of preference. */
const DATES = ['pubdate', 'published', 'issued', 'created', 'date', 'updated', 'modified'];
const TITLES = ['title', 'itunes:title', 'dc:title', 'media:title'];
/** These count whatever their prefix is, such as `dc:date` and `itunes:episode`. */
const ANY_PREFIX = new Set([...DATES, 'episode']);
const RECORDED = new Set([...ANY_PREFIX, ...TITLES, 'guid', 'id']);
const MAX_PREFIXES = 20;
const CDATA_COMMENT_OR_TEXT = /<!\[CDATA\[(.*?)(?:\]\]>|$)|<!--.*?(?:-->|$)|(.[^<]*)/gs;

interface OpenItem {
  tag: Tag;
  texts: Map<string, string>;
  files: Item['files'];
}

/** A child of an item. It may hold HTML with any number of unclosed tags, so only two names are counted in it. */
interface OpenField {
  tag: Tag;
  /** The element's name, without the format's own prefix. */
  name: string;
  innerFields: number;
  innerItems: number;
}

/** Reads RSS, RDF and Atom. Like any feed reader, it bears with XML that is not well formed. */
export class XmlReader implements ItemReader {
  readonly #tags = new XmlTags({ open: (tag) => this.#open(tag), close: (name) => this.#close(name) });
  readonly #complete: Item[] = [];
  readonly #ownPrefixes = new Set<string>();
  /** The start of RDF's table of contents. */
  readonly #contents: string[] = [];
  #isInWebPage = false;
  #isFeed = false;
  #hasEnded = false;
  #root: { name: string; format: Format } | undefined;
  #item: OpenItem | undefined;
  #field: OpenField | undefined;

  write(text: string): Item[] {
    this.#tags.write(text);
    return this.#complete.splice(0);
  }

  end(): Item[] {
    if (!this.#isFeed) throw notAFeed('it has no channel and no entries');
    this.#closeItem();
    return this.#complete.splice(0);
  }

  #open(tag: Tag): void {
    if (this.#field) {
      if (tag.name === this.#field.tag.name) this.#field.innerFields++;
      if (tag.name === this.#item?.tag.name) this.#field.innerItems++;
      return;
    }
    this.#root ??= this.#rootAt(tag);
    if (!this.#root || this.#hasEnded) return;
    const { format } = this.#root;
    const name = this.#nameOf(tag, format);
    this.#isFeed ||= format.signs.includes(name) || format.namespace.test(tag.attributes.get('xmlns') ?? '');
    if (name === format.item) {
      this.#closeItem();
      this.#item = { tag, texts: new Map(), files: [] };
    } else if (this.#item) {
      this.#openField(this.#item, tag, name);
    } else if (localName(name) === 'li' && this.#contents.length < MAX_TITLES) {
      const resource = rdfAttribute(tag, 'resource');
      if (resource) this.#contents.push(resource);
    }
  }

  #close(name: string): void {
    const [item, field] = [this.#item, this.#field];
    if (item && field && name === field.tag.name) {
      if (field.innerFields-- === 0) this.#closeField(item, field);
    } else if (name === item?.tag.name) {
      if (!field || field.innerItems-- === 0) this.#closeItem();
    } else if (!this.#root) {
      if (name === 'html') this.#isInWebPage = false;
    } else if (!item && name === this.#root.name) {
      this.#hasEnded = true;
    }
  }

  /** A server's warnings may come before the root. What a web page embeds is not a feed. */
  #rootAt({ name }: Tag): { name: string; format: Format } | undefined {
    this.#isInWebPage ||= name === 'html';
    const format = this.#isInWebPage ? undefined : FORMATS.get(localName(name));
    if (format) this.#ownPrefixes.add(prefixOf(name));
    return format && { name, format };
  }

  #nameOf({ name, attributes }: Tag, { namespace }: Format): string {
    for (const [key, value] of attributes) {
      const isOwn = key.startsWith('xmlns:') && namespace.test(value);
      if (isOwn && this.#ownPrefixes.size < MAX_PREFIXES) this.#ownPrefixes.add(`${localName(key)}:`);
    }
    return this.#ownPrefixes.has(prefixOf(name)) ? localName(name) : name;
  }

  #openField(item: OpenItem, tag: Tag, name: string): void {
    // An enclosure has no content, and some feeds do not close it.
    if (name === 'enclosure') {
      addFile(item, tag, tag.attributes.get('url') ?? '');
      return;
    }
    // Media RSS: `media:content`, alone or in a `media:group`.
    if (name.endsWith(':group')) return;
    const media = localName(name) === 'content' && (tag.attributes.get('url') ?? tag.attributes.get('src'));
    if (media) addFile(item, tag, media, true);
    this.#field = {
      tag,
      name: ANY_PREFIX.has(localName(name)) ? localName(name) : name,
      innerFields: 0,
      innerItems: 0,
    };
    if (RECORDED.has(this.#field.name) || isAtomEnclosure(this.#field)) this.#tags.record();
  }

  #closeField(item: OpenItem, field: OpenField): void {
    const { tag, name } = field;
    const text = textOf(this.#tags.recorded(), tag);
    if (isAtomEnclosure(field)) addFile(item, tag, tag.attributes.get('href') || text);
    else if (text && !item.texts.has(name)) item.texts.set(name, text);
    this.#field = undefined;
  }

  #closeItem(): void {
    if (!this.#item) return;
    const { tag, texts, files } = this.#item;
    const firstOf = (names: string[]): string => names.map((name) => texts.get(name)).find(Boolean) ?? '';
    const place = this.#contents.indexOf(rdfAttribute(tag, 'about') ?? '');
    this.#complete.push({
      id: firstOf(['guid', 'id']),
      number: texts.get('episode'),
      title: firstOf(TITLES),
      date: firstOf(DATES),
      files,
      place: place < 0 ? undefined : place,
    });
    // A field that is still open is dropped.
    this.#tags.recorded();
    this.#item = undefined;
    this.#field = undefined;
  }
}

/** A name's namespace prefix, with its colon. */
function prefixOf(name: string): string {
  return name.slice(0, name.indexOf(':') + 1);
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

function rdfAttribute({ attributes }: Tag, name: string): string | undefined {
  return attributes.get(`rdf:${name}`) ?? attributes.get(name);
}

function isAtomEnclosure({ name, tag }: OpenField): boolean {
  return name === 'link' && tag.attributes.get('rel') === 'enclosure';
}

function addFile({ files }: OpenItem, { attributes }: Tag, url: string, isAside?: boolean): void {
  const type = attributes.get('type') || `${attributes.get('medium')}/`;
  if (files.length < MAX_FILES) files.push({ url, type, isAside });
}

/** Tags in it are kept. XHTML is HTML as it stands, while any other text has been escaped once more. */
function textOf(source: string, { attributes }: Tag): string {
  const isXhtml = attributes.get('type')?.includes('xhtml');
  return source
    .replace(CDATA_COMMENT_OR_TEXT, (_all, cdata = '', text = '') =>
      isXhtml ? escapeText(cdata) + text : cdata + decodeHTML(text),
    )
    .trim();
}

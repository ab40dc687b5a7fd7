import { escapeUTF8 } from 'entities';
import { isHttpUrl, oneLine } from '../../../src/base/text.ts';
import { nameKey } from '../../../src/language/fold.ts';
import { invalidBody } from '../../base/errors.ts';
import { LimitReached } from '../../registry/limits/caps.ts';
import type { Feed, Feeds } from './feeds.ts';
import { XmlTags } from './xml-tags.ts';

const MAX_OUTLINES = 2000;
const MAX_NAME = 90;

export interface Imported {
  added: Feed[];
  skipped: { name: string; reason: string }[];
}

export function opmlOf(feeds: Pick<Feed, 'name' | 'url'>[]): string {
  const outlines = feeds.map(({ name, url }) => {
    const text = escapeUTF8(name);
    return `    <outline type="rss" text="${text}" title="${text}" xmlUrl="${escapeUTF8(url)}"/>`;
  });
  const head = [
    '<?xml version="1.0" encoding="UTF-8"?>',
    '<opml version="2.0">',
    '  <head><title>Linxbox feeds</title></head>',
  ];
  return [...head, '  <body>', ...outlines, '  </body>', '</opml>', ''].join('\n');
}

/** Adds the feeds that the account does not have yet. One whose name is taken gets a number after it. */
export async function importOpml(feeds: Feeds, accountId: string, opml: string): Promise<Imported> {
  const [outlines, had] = [outlinesOf(opml), await feeds.list(accountId)];
  const [urls, names] = [new Set(had.map(({ url }) => url)), new Set(had.map(({ name }) => nameKey(name)))];
  const result: Imported = { added: [], skipped: [] };
  let full: string | undefined;
  for (const { name, url } of outlines) {
    const reason =
      !isHttpUrl(url) || url.length > 2048 ? 'it has no http(s) URL' : urls.has(url) ? 'it is there already' : full;
    if (reason) {
      result.skipped.push({ name, reason });
      continue;
    }
    let free = name;
    for (let number = 2; names.has(nameKey(free)); number++) free = `${name} ${number}`;
    try {
      result.added.push(await feeds.addUnread(accountId, { name: free, url }));
      urls.add(url);
      names.add(nameKey(free));
    } catch (error) {
      if (!(error instanceof LimitReached)) throw error;
      full = error.detail;
      result.skipped.push({ name, reason: full });
    }
  }
  return result;
}

/** The feeds of an OPML file, whatever folders they are in. */
function outlinesOf(opml: string): { name: string; url: string }[] {
  const found: { name: string; url: string }[] = [];
  let isOpml = false;
  const tags = new XmlTags({
    open({ name, attributes }): void {
      isOpml ||= name === 'opml';
      const written =
        name === 'outline' &&
        (attributes.get('xmlurl') ?? (/rss|atom/i.test(attributes.get('type') ?? '') && attributes.get('url')));
      if (!written) return;
      if (found.length === MAX_OUTLINES)
        throw invalidBody(`opml: it lists over ${MAX_OUTLINES} feeds`).because('not_opml', { field: 'opml' });
      // Podcast apps have schemes of their own for a subscription.
      const url = written.replace(/^(feed|itpc|pcast|podcast):(\/\/|(?=http))/i, (_all, _scheme, slashes) =>
        slashes ? 'http://' : '',
      );
      const title = oneLine(attributes.get('text') || attributes.get('title') || '', MAX_NAME);
      found.push({ name: title || (url.length <= 2048 && URL.parse(url)?.hostname.slice(0, MAX_NAME)) || '?', url });
    },
    close: () => {},
  });
  tags.write(opml);
  if (!isOpml)
    throw invalidBody('opml: it is no OPML file, as it has no <opml> element').because('not_opml', { field: 'opml' });
  return found;
}

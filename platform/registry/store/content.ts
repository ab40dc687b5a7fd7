import sanitizeHtml from 'sanitize-html';

/** A server's description, as HTML that runs nothing and styles nothing, and whose links are http(s) or mail. */
export function sanitised(html: string): string {
  const isAbsolute = (url: string = ''): boolean => /^(https?:\/\/|mailto:)/i.test(url);
  return sanitizeHtml(html, {
    allowedTags: [...sanitizeHtml.defaults.allowedTags, 'img'],
    allowedAttributes: { a: ['href', 'title'], img: ['src', 'alt', 'title'], td: SPANS, th: SPANS },
    nestingLimit: 64,
    // A relative URL would point into the page that shows it, which is ours.
    exclusiveFilter: ({ tag, attribs }) =>
      (tag === 'img' && !isAbsolute(attribs.src)) || (tag === 'a' && !isAbsolute(attribs.href) && 'excludeTag'),
  });
}

const SPANS = ['colspan', 'rowspan'];

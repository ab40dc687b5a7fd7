/** Other people's text, made safe for a terminal: control characters could move the cursor or retitle the window. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, '');
}

export function isHttpUrl(text: string): boolean {
  return /^https?:\/\//i.test(text) && URL.canParse(text);
}

export function isLoopbackUrl({ hostname }: URL): boolean {
  return /^(127(\.\d+){3}|localhost|\[::1\])$/.test(hostname);
}

/** Up to `length` UTF-16 units. Never half of a character, which strict JSON readers and `encodeURI` refuse. */
export function startOf(text: string, length: number): string {
  const splitsPair = (text.codePointAt(length - 1) ?? 0) > 0xffff;
  return text.slice(0, splitsPair ? length - 1 : length);
}

export function shorten(text: string, length: number): string {
  return text.length > length ? `${startOf(text, length - 1)}…` : text;
}

/** Turns untrusted text into one line of at most `length` characters, for use as a title. */
export function oneLine(text: string, length: number): string {
  return shorten(printable(text).replace(/\s+/g, ' ').trim(), length);
}

/** The source of a pattern that matches any of these texts, the longest first. */
export function anyOf(texts: Iterable<string>): string {
  const longestFirst = [...texts].sort((a, b) => b.length - a.length);
  return longestFirst.map((text) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('|');
}

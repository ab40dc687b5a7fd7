import { unescape as percentDecode } from 'node:querystring';

/** Moves a URL's user and password, which `fetch` refuses there, into a header. A redirect to another origin drops it. */
export function withLoginInHeader(written: string | URL): { url: URL; headers: Record<string, string> } {
  const url = new URL(written);
  const login = `${url.username}:${url.password}`;
  url.username = url.password = '';
  return {
    url,
    headers: login === ':' ? {} : { Authorization: `Basic ${Buffer.from(percentDecode(login)).toString('base64')}` },
  };
}

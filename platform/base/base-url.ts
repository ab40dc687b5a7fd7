import { UserError } from '../../src/base/errors.ts';
import * as setting from '../../src/cli/setting.ts';

export function parseBaseUrl(text: string): string {
  const url = setting.httpUrl('https://example.com/linx')(text);
  if (url.search || url.hash || url.username || url.password)
    throw new UserError('give only the scheme, host and path');
  return `${url.origin}${url.pathname.replace(/\/+$/, '')}`;
}

/** The base URL of an OpenAI-compatible API. A route at its end is cut off, as vendors' pages often show one. */
export function apiBase(url: string): string {
  return url.replace(/(\/chat\/completions|\/audio\/(speech|transcriptions))?\/*$/, '');
}

export function parseApiBase(text: string): string {
  return apiBase(parseBaseUrl(text));
}

/** Whether a speech API's URL is a Wyoming server's, and not an OpenAI-compatible one's. */
export function isWyoming(url: string): boolean {
  return /^tcp:/i.test(url);
}

/** `tcp://HOST:PORT`, or undefined if the text is anything more or less. */
export function wyomingUrl(text: string): string | undefined {
  if (!isWyoming(text) || !URL.canParse(text)) return undefined;
  const { href, host, port } = new URL(text);
  return port && href.replace(/\/$/, '') === `tcp://${host}` ? `tcp://${host}` : undefined;
}

export const WYOMING_RULE = "give a Wyoming server's host and port alone, as in tcp://localhost:10300";

export function parseSpeechApi(text: string): string {
  const url = isWyoming(text) ? wyomingUrl(text) : parseApiBase(text);
  if (!url) throw new UserError(WYOMING_RULE);
  return url;
}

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

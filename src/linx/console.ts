/** A request that relies on the session's cookie must have this header. */
export const CONSOLE_HEADER = 'X-Linx-Console';

/** With it, a request by cookie names the account that it means to act for, and is refused for any other. */
export const ACCOUNT_HEADER = 'X-Linx-Account';
/** The media type of an answer that tells of its progress. */
export const EVENT_LINES = 'application/x-ndjson';

/** The token is in the fragment, which reaches no server's log. */
export function consoleLink(baseUrl: string, page: 'setup' | 'link', token: string): string {
  return `${baseUrl}/#/${page}/${token}`;
}

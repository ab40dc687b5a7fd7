/** A request that relies on the session's cookie must have this header. */
export const CONSOLE_HEADER = 'X-Linx-Console';

/** The token is in the fragment, which reaches no server's log. */
export function consoleLink(baseUrl: string, page: 'setup' | 'link', token: string): string {
  return `${baseUrl}/#/${page}/${token}`;
}

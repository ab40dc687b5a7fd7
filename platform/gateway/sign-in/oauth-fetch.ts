import type { Outbound } from '../../http/outbound.ts';
import type { Target } from '../../registry/instances/spec.ts';

const ANSWER_MS = 10_000;
const MAX_ANSWER_BYTES = 64 * 1024;

/** The SDK's OAuth helpers are loaded on first use: a platform with no sign-in never pays for them. */
export function loadOAuth(): Promise<typeof import('../../../src/mcp/client/oauth.ts')> {
  return import('../../../src/mcp/client/oauth.ts');
}

/** `fetch` for the URLs that a server names for its sign-in. Only the server's own origin shares its trust. */
export function oauthFetch(
  outbound: Outbound,
  target: Target,
): (url: string | URL, init?: RequestInit) => Promise<Response> {
  const { origin } = new URL(target.url);
  return (url, init) => {
    // The undici that we bundle does not recognise Node's own form type.
    const body = init?.body?.toString();
    const sent: RequestInit = { ...init, body, redirect: 'manual', signal: AbortSignal.timeout(ANSWER_MS) };
    return outbound.fetch(url, sent, target.trusted && new URL(url).origin === origin, MAX_ANSWER_BYTES);
  };
}

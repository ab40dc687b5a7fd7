import type { Outbound } from '../../http/outbound.ts';
import type { Target } from '../../registry/instances/spec.ts';

const STEP_SECONDS = 10;
const MAX_ANSWER_BYTES = 64 * 1024;

/** The SDK's OAuth helpers are loaded on first use: a platform with no sign-in never pays for them. */
export function loadOAuth(): Promise<typeof import('../../../src/mcp/client/oauth.ts')> {
  return import('../../../src/mcp/client/oauth.ts');
}

/**
 * `fetch` for one step of a sign-in, whose requests share a deadline: the SDK goes on to the next URL after a failure.
 * Of the URLs that a server names, only its own origin shares its trust.
 */
export function oauthFetch(
  outbound: Outbound,
  target: Target,
): (url: string | URL, init?: RequestInit) => Promise<Response> {
  const { origin } = new URL(target.url);
  const signal = AbortSignal.timeout(1000 * STEP_SECONDS);
  let silent: string | undefined;
  return async (url, init) => {
    // The undici that we bundle does not recognise Node's own form type.
    const body = init?.body?.toString();
    const sent: RequestInit = { ...init, body, redirect: 'manual', signal };
    try {
      return await outbound.fetch(url, sent, target.trusted && new URL(url).origin === origin, MAX_ANSWER_BYTES);
    } catch (error) {
      if (!signal.aborted) throw error;
      silent ??= new URL(url).host;
      throw new Error(`${silent} did not answer within ${STEP_SECONDS} s`);
    }
  };
}

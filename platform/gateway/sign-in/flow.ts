import { randomBytes } from 'node:crypto';
import { messageOf } from '../../../src/base/errors.ts';
import { shorten } from '../../../src/base/text.ts';
import type { Discovery } from '../../../src/mcp/client/oauth.ts';
import type { OAuthClient } from '../../../src/mcp/client/oauth-types.ts';
import { ApiError } from '../../base/errors.ts';
import type { Outbound } from '../../http/outbound.ts';
import { isPrivateHost } from '../../http/public-addresses.ts';
import { type SignIns, serverOf } from '../../registry/instances/sign-ins.ts';
import type { Target } from '../../registry/instances/spec.ts';
import type { Call } from '../core/source.ts';
import type { Upstream } from '../instances/upstream.ts';
import { Remote } from '../sources/remote.ts';
import { loadOAuth, oauthFetch } from './oauth-fetch.ts';

export const CALLBACK_PATH = '/oauth/callback';
export const CLIENT_DOCUMENT_PATH = '/client-metadata.json';
const PENDING_MINUTES = 15;

/** The instance whose sign-in a `state` belongs to. */
export function instanceIn(state: string): string {
  return state.replace(/\..*/s, '');
}

/** An owner's OAuth sign-in at an instance's server, from the button to the tokens. */
export class SignInFlow {
  readonly #signIns: SignIns;
  readonly #outbound: Outbound;
  readonly #publicUrl: string | undefined;

  constructor(signIns: SignIns, outbound: Outbound, publicUrl: string | undefined) {
    this.#signIns = signIns;
    this.#outbound = outbound;
    this.#publicUrl = publicUrl;
  }

  /** Gives the page to which the owner's browser must go. `given` is a client that they registered themselves. */
  async start(upstream: Upstream, call: Call, given: OAuthClient | undefined): Promise<string> {
    const [{ id, server }, target] = [upstream, targetOf(upstream)];
    const challengeOf = async (): Promise<string | undefined> =>
      server instanceof Remote ? server.findChallenge() : undefined;
    // The server's refusal says where to sign in.
    if (!(await challengeOf())) await upstream.list('tools', call, 'live').catch(() => {});
    const stored = await this.#signIns.get(id, target.url);
    const oauth = await loadOAuth();
    const wanted = { challenge: await challengeOf(), held: stored.session?.scope };
    const found = await oauth
      .discover(new URL(serverOf(target.url)), wanted, oauthFetch(this.#outbound, target))
      .catch(failed);
    const { issuer } = found.authority.metadata;
    const preset = given ? { issuer, client: given } : stored.preset?.issuer === issuer ? stored.preset : undefined;
    const { baseUrl } = call.caller;
    const client = preset?.client ?? (await this.#clientFor(found, baseUrl, target));
    const state = `${id}.${randomBytes(24).toString('base64url')}`;
    const { url, pending } = await oauth
      .start(found, client, { redirectUri: `${baseUrl}${CALLBACK_PATH}`, state })
      .catch(failed);
    const until = Date.now() + PENDING_MINUTES * 60_000;
    await this.#signIns.update(id, target.url, (now) => ({ ...now, preset, pending: { ...pending, until } }));
    return url;
  }

  /** `answer` is the query with which the browser came back. */
  async finish(upstream: Upstream, answer: URLSearchParams): Promise<void> {
    const [{ id }, target, state] = [upstream, targetOf(upstream), answer.get('state')];
    const { pending } = await this.#signIns.update(id, target.url, (stored) =>
      stored.pending?.state === state ? { ...stored, pending: undefined } : undefined,
    );
    if (pending?.state !== state || pending.until < Date.now())
      throw new ApiError(400, 'dead sign-in', `a sign-in works once, for ${PENDING_MINUTES} minutes. Start it again`);
    const session = await (await loadOAuth()).finish(pending, answer, oauthFetch(this.#outbound, target)).catch(failed);
    await this.#signIns.update(id, target.url, (stored) => ({
      ...stored,
      id: randomBytes(12).toString('hex'),
      session,
    }));
  }

  async signOut(upstream: Upstream): Promise<void> {
    await this.#signIns.update(upstream.id, targetOf(upstream).url, ({ server }) => ({ server }));
  }

  /**
   * Our metadata document is the preferred client id, where the authorization server can fetch it. Home Assistant has
   * no registration, but takes the document's URL without fetching it.
   */
  async #clientFor(found: Discovery, baseUrl: string, target: Target): Promise<OAuthClient> {
    const { client_id_metadata_document_supported: takesDocument, registration_endpoint } = found.authority.metadata;
    const isPublic = async (): Promise<boolean> =>
      baseUrl === this.#publicUrl && baseUrl.startsWith('https:') && !(await isPrivateHost(new URL(baseUrl)));
    if (takesDocument && (!registration_endpoint || (await isPublic())))
      return { client_id: `${baseUrl}${CLIENT_DOCUMENT_PATH}` };
    const redirectUri = `${baseUrl}${CALLBACK_PATH}`;
    if (registration_endpoint)
      return (await loadOAuth()).register(found, redirectUri, oauthFetch(this.#outbound, target)).catch(failed);
    const host = new URL(found.authority.metadata.authorization_endpoint).host;
    throw new ApiError(
      409,
      'client id needed',
      `register an OAuth app at ${host} with the callback URL ${redirectUri}, and give its client_id`,
    );
  }
}

function targetOf({ spec }: Upstream): Target {
  if (!spec.target || spec.target.isShared)
    throw new ApiError(
      400,
      'sign-in failed',
      "a built-in service, or one that shares its publisher's keys, has no sign-in",
    );
  return spec.target;
}

function failed(error: unknown): never {
  throw new ApiError(502, 'sign-in failed', shorten(messageOf(error), 500));
}

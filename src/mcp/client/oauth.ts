// Signs in to an MCP server by OAuth, with the SDK's helpers. It is large, so load it only when it is needed.
import {
  type AuthorizationServerMetadata,
  checkResourceAllowed,
  computeScopeUnion,
  discoverOAuthServerInfo,
  exchangeAuthorization,
  extractWWWAuthenticateParams,
  type FetchLike,
  OAuthError,
  type OAuthTokens,
  refreshAuthorization,
  registerClient,
  startAuthorization,
} from '@modelcontextprotocol/client';
import { ZodError } from 'zod';
import { describeIssues } from '../../base/errors.ts';
import { isLoopbackUrl } from '../../base/text.ts';
import type { Authority, OAuthClient, OAuthSession, PendingSignIn } from './oauth-types.ts';

/** The errors by which a token endpoint says that only a new sign-in will help. */
const FINAL_ERRORS = ['invalid_grant', 'invalid_client', 'unauthorized_client', 'invalid_scope', 'invalid_request'];

export interface Discovery {
  authority: Authority;
  scope: string | undefined;
}

/**
 * Finds where to sign in to the server at `serverUrl`, and for which scopes. `challenge` is the `WWW-Authenticate` of
 * its last refusal, and `held` the scopes of the present sign-in, which a new one must not lose.
 */
export async function discover(
  serverUrl: URL,
  { challenge = '', held }: { challenge: string | undefined; held: string | undefined },
  fetchFn: FetchLike,
): Promise<Discovery> {
  const asked = extractWWWAuthenticateParams(new Response(null, { headers: { 'WWW-Authenticate': challenge } }));
  const found = await discoverOAuthServerInfo(serverUrl, {
    resourceMetadataUrl: asked.resourceMetadataUrl,
    fetchFn,
  }).catch((error) => {
    if (!(error instanceof ZodError)) throw error;
    // Home Assistant's is so when it is reached at an address that its network settings do not name.
    throw new Error(
      `its sign-in is described wrongly (${describeIssues(error)}). Check that the server's settings name the address that is used here`,
    );
  });
  const { resourceMetadata: about, authorizationServerMetadata: metadata } = found;
  if (!metadata) throw new Error('the server offers no OAuth sign-in. Give it a key in a header instead');
  if (about && !checkResourceAllowed({ requestedResource: serverUrl, configuredResource: about.resource }))
    throw new Error(`the server's sign-in is for ${about.resource}, which is another address`);
  if (!metadata.code_challenge_methods_supported?.includes('S256'))
    throw new Error('the sign-in does not offer PKCE with S256. Give the server a key in a header instead');
  for (const endpoint of [metadata.authorization_endpoint, metadata.token_endpoint]) {
    const url = new URL(endpoint);
    // A server that its owner reaches by plain HTTP, such as Home Assistant at home, gets the token that way anyhow.
    const mayBePlain = url.origin === serverUrl.origin || (isLoopbackUrl(url) && isLoopbackUrl(serverUrl));
    if (url.protocol !== 'https:' && !(url.protocol === 'http:' && mayBePlain))
      throw new Error(`the sign-in at ${url.host || url.protocol} does not use https`);
  }
  const wanted = computeScopeUnion(held, asked.scope ?? about?.scopes_supported?.join(' '));
  const offline = wanted && metadata.scopes_supported?.includes('offline_access') ? 'offline_access' : undefined;
  return {
    authority: { metadata, resource: about?.resource ?? serverUrl.href },
    scope: computeScopeUnion(wanted, offline),
  };
}

/** How we describe ourselves, in a registration and in our client metadata document. */
export function clientMetadata(redirectUri: string): Parameters<typeof registerClient>[1]['clientMetadata'] {
  return {
    client_name: 'Linxbox',
    redirect_uris: [redirectUri],
    grant_types: ['authorization_code', 'refresh_token'],
    response_types: ['code'],
    application_type: isLoopbackUrl(new URL(redirectUri)) ? 'native' : 'web',
    token_endpoint_auth_method: 'none',
  };
}

export async function register(
  { authority: { metadata }, scope }: Discovery,
  redirectUri: string,
  fetchFn: FetchLike,
): Promise<OAuthClient> {
  const offered = metadata.token_endpoint_auth_methods_supported ?? ['client_secret_basic'];
  const method = ['none', 'client_secret_basic', 'client_secret_post'].find((each) => offered.includes(each));
  const described = { ...clientMetadata(redirectUri), token_endpoint_auth_method: method };
  const given = await registerClient(metadata.issuer, { metadata, clientMetadata: described, scope, fetchFn });
  const { client_id, client_secret, token_endpoint_auth_method } = given;
  return client_secret ? { client_id, client_secret, token_endpoint_auth_method } : { client_id };
}

/** Gives the page to which the owner's browser must go, and what `finish` will need. */
export async function start(
  { authority, scope }: Discovery,
  client: OAuthClient,
  { redirectUri, state }: Pick<PendingSignIn, 'redirectUri' | 'state'>,
): Promise<{ url: string; pending: PendingSignIn }> {
  const { metadata, resource } = authority;
  const options = { metadata, resource, scope, state, clientInformation: client, redirectUrl: redirectUri };
  const { authorizationUrl, codeVerifier } = await startAuthorization(metadata.issuer, options);
  return { url: authorizationUrl.href, pending: { authority, client, scope, state, redirectUri, codeVerifier } };
}

/** `answer` is the query with which the browser came back. Its `state` must have been checked. */
export async function finish(
  pending: PendingSignIn,
  answer: URLSearchParams,
  fetchFn: FetchLike,
): Promise<OAuthSession> {
  const { authority, client, scope, redirectUri, codeVerifier } = pending;
  const [authorizationCode, iss] = [answer.get('code'), answer.get('iss') ?? undefined];
  if (!authorizationCode) {
    const cause = answer.get('error_description') ?? answer.get('error');
    // Another issuer's words are not shown, as they could be a lure.
    throw new Error(
      `the sign-in was refused${cause && (iss ?? authority.metadata.issuer) === authority.metadata.issuer ? `: ${cause}` : ''}`,
    );
  }
  const options = { ...tokenRequest(authority, client, fetchFn), authorizationCode, iss, codeVerifier, redirectUri };
  return sessionOf({ authority, client, scope }, await exchangeAuthorization(authority.metadata.issuer, options));
}

/** Gives undefined if the sign-in has ended. It throws for a fault that may pass. */
export async function refresh(session: OAuthSession, fetchFn: FetchLike): Promise<OAuthSession | undefined> {
  const { authority, client, refreshToken } = session;
  if (!refreshToken) return undefined;
  try {
    const options = { ...tokenRequest(authority, client, fetchFn), refreshToken };
    return sessionOf(session, await refreshAuthorization(authority.metadata.issuer, options));
  } catch (error) {
    // GitHub has a name of its own for `invalid_grant`.
    if (error instanceof OAuthError && [...FINAL_ERRORS, 'bad_refresh_token'].includes(error.code)) return undefined;
    throw error;
  }
}

/** The SDK refuses any plain-HTTP token endpoint off loopback. `discover` has applied our rule, so it is shown https. */
function tokenRequest(
  { metadata, resource }: Authority,
  clientInformation: OAuthClient,
  fetchFn: FetchLike,
): { metadata: AuthorizationServerMetadata; resource: string; clientInformation: OAuthClient; fetchFn: FetchLike } {
  const real = new URL(metadata.token_endpoint).href;
  const shown = real.replace(/^http:/, 'https:');
  return {
    metadata: { ...metadata, token_endpoint: shown },
    resource,
    clientInformation,
    fetchFn: (url, init) => fetchFn(String(url) === shown ? real : url, init),
  };
}

function sessionOf(
  { authority, client, scope }: Pick<OAuthSession, 'authority' | 'client' | 'scope'>,
  { access_token, refresh_token, expires_in, scope: granted }: OAuthTokens,
): OAuthSession {
  if (!/^[!-~]{1,16384}$/.test(access_token)) throw new Error('the sign-in gave a token that no header can hold');
  // A token is renewed a little early, so that no call meets its end.
  const renewAt = expires_in ? Date.now() + 1000 * Math.max(expires_in - 60, expires_in / 2) : undefined;
  return {
    authority,
    client,
    scope: granted ?? scope,
    accessToken: access_token,
    refreshToken: refresh_token,
    renewAt,
  };
}

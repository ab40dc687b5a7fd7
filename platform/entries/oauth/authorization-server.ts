import type { IncomingHttpHeaders } from 'node:http';
import type OAuth2Server from '@node-oauth/oauth2-server';
import { z } from 'zod';
import type { OAuthGrant, OAuthGrants } from '../../registry/accounts/oauth-grants.ts';
import { newSecret } from '../../registry/accounts/tokens.ts';
import { invalidClient, mayRedirect, type OAuthClient, type OAuthClients } from './clients.ts';

const GRANT_TYPES = ['authorization_code', 'refresh_token'];
/** In seconds. A grant that is not refreshed within `refreshTokenLifetime` ends. */
const LIFETIMES = { authorizationCodeLifetime: 300, accessTokenLifetime: 3600, refreshTokenLifetime: 90 * 86_400 };

export const consentView = z.object({
  client_name: z.string().describe('What it calls itself'),
  client_host: z.string().nullable().describe('The host of its metadata document, if it has one'),
  redirect_host: z.string().describe("Where the browser will be sent: a host, or an app's scheme"),
});
export type ConsentView = z.output<typeof consentView>;

/** Who allows the client, and which agent. With no agent, the user has refused. */
export interface Consent {
  accountId: string;
  agentId: string | undefined;
}

/** What is answered at the token endpoint. */
export interface TokenAnswer {
  status: number;
  body: unknown;
}

/** OAuth's authorization code flow, by which a client gets one agent's `/mcp`. `baseUrl` is always the issuer. */
export class AuthorizationServer {
  readonly #clients: OAuthClients;
  readonly #grants: OAuthGrants;

  constructor(clients: OAuthClients, grants: OAuthGrants) {
    this.#clients = clients;
    this.#grants = grants;
  }

  /** What the user must see before they decide. `query` is the one with which the client sent them. */
  async describe(query: string): Promise<ConsentView> {
    const { client, redirectUri } = await this.#read(query);
    const client_host = URL.parse(client.id)?.host ?? null;
    return { client_name: client.name, client_host, redirect_host: hostOf(redirectUri) };
  }

  /** Gives the client's URL to which the browser must go, with a code or an error. */
  async decide(query: string, { accountId, agentId }: Consent, baseUrl: string): Promise<string> {
    const { client, redirectUri, params } = await this.#read(query);
    const answer = (fields: Record<string, string | undefined>): string => {
      const url = new URL(redirectUri);
      for (const [name, value] of Object.entries({ ...fields, state: params.state, iss: baseUrl }))
        if (value !== undefined) url.searchParams.set(name, value);
      return url.href;
    };
    if (!agentId) return answer({ error: 'access_denied' });
    if (!isOurResource(params.resource, baseUrl)) return answer(wrongResource(baseUrl));
    const library = await loadLibrary();
    const model = {
      getClient: async () => ({ ...client, grants: GRANT_TYPES }),
      validateRedirectUri: async () => true,
      generateAuthorizationCode: async () => newSecret('code'),
      saveAuthorizationCode: async (code: OAuth2Server.AuthorizationCode) => code,
    };
    const server = new library({ model, ...LIFETIMES, allowEmptyState: true, requirePKCE: true } as never);
    const request = new library.Request({ method: 'GET', headers: {}, query: withoutScope(params) });
    let code: OAuth2Server.AuthorizationCode;
    try {
      code = await server.authorize(request, new library.Response(), { authenticateHandler: { handle: () => ({}) } });
    } catch (error) {
      if (!(error instanceof library.OAuthError)) throw error;
      return answer({ error: error.name, error_description: error.message });
    }
    const { authorizationCode, expiresAt, codeChallenge, codeChallengeMethod } = code;
    const grant = {
      ...{ account_id: accountId, agent_id: agentId, expires_at: expiresAt.toISOString() },
      ...{ client_id: client.id, client_name: client.name, client_host: hostOf(redirectUri) },
      code_request: JSON.stringify({ redirectUri: params.redirect_uri, codeChallenge, codeChallengeMethod }),
    };
    await this.#grants.add(grant, authorizationCode);
    return answer({ code: authorizationCode });
  }

  /** Exchanges a code or a refresh token. */
  async token(form: Record<string, string>, headers: IncomingHttpHeaders, baseUrl: string): Promise<TokenAnswer> {
    if (!isOurResource(form.resource, baseUrl)) return { status: 400, body: wrongResource(baseUrl) };
    const library = await loadLibrary();
    const find = async (secret: string, isCode: boolean): Promise<object | undefined> => {
      const grant = await this.#grants.find(secret);
      if (!grant || isCode !== (grant.token_id === null)) return undefined;
      const expiresAt = new Date(grant.expires_at);
      const asked = JSON.parse(grant.code_request ?? '{}');
      return { ...asked, client: { id: grant.client_id }, user: grant, expiresAt, refreshTokenExpiresAt: expiresAt };
    };
    const model = {
      getClient: async (id: string) => this.#clients.isKnown(id) && { id, grants: GRANT_TYPES },
      getAuthorizationCode: (code: string) => find(code, true),
      getRefreshToken: (token: string) => find(token, false),
      revokeAuthorizationCode: ({ user }: { user: OAuthGrant }) => this.#grants.useCode(user),
      // `saveToken` ends the old one, in the same transaction.
      revokeToken: async () => true,
      saveToken: async (token: Required<OAuth2Server.Token>, client: object, user: OAuthGrant) => {
        const issued = await this.#grants.rotate(user, {
          access: token.accessTokenExpiresAt,
          refresh: token.refreshTokenExpiresAt,
        });
        if (!issued) throw new library.InvalidGrantError('Invalid grant: it has been used');
        return { ...token, accessToken: issued.access, refreshToken: issued.refresh, client, user };
      },
    };
    const requireClientAuthentication = Object.fromEntries(GRANT_TYPES.map((type) => [type, false]));
    const server = new library({ model, ...LIFETIMES, requireClientAuthentication, requirePKCE: true } as never);
    const request = new library.Request({
      method: 'POST',
      headers: headers as never,
      query: {},
      body: withoutScope(form),
    });
    const response = new library.Response();
    try {
      await server.token(request, response);
      return { status: 200, body: response.body };
    } catch (error) {
      if (error instanceof library.ServerError) throw (error as { inner?: unknown }).inner ?? error;
      if (!(error instanceof library.OAuthError)) throw error;
      return { status: error.code, body: { error: error.name, error_description: error.message } };
    }
  }

  /** A request with a wrong client or redirect URI is refused here, as nothing may be sent to such a URI. */
  async #read(query: string): Promise<{ client: OAuthClient; redirectUri: string; params: Record<string, string> }> {
    const params = Object.fromEntries(new URLSearchParams(query));
    const client = await this.#clients.get(params.client_id ?? '');
    const redirectUri = params.redirect_uri ?? (client.redirectUris.length === 1 ? client.redirectUris[0] : undefined);
    if (!redirectUri || !mayRedirect(client, redirectUri))
      throw invalidClient('the client did not register this redirect_uri');
    return { client, redirectUri, params };
  }
}

/** The library is loaded on first use: a platform with no OAuth client never pays for it. */
async function loadLibrary(): Promise<typeof OAuth2Server> {
  return (await import('@node-oauth/oauth2-server')).default;
}

/** A grant is for an agent, so there are no scopes, and those that a client asks for are passed over. */
function withoutScope({ scope: _scope, ...params }: Record<string, string>): Record<string, string> {
  return params;
}

function hostOf(redirectUri: string): string {
  const { protocol, host } = new URL(redirectUri);
  return /^https?:$/.test(protocol) ? host : protocol;
}

/** Older clients name no resource, and some name the platform's root. */
function isOurResource(resource: string | undefined, baseUrl: string): boolean {
  const named = resource && URL.parse(resource)?.href.replace(/\/$/, '');
  return !resource || named === `${baseUrl}/mcp` || named === baseUrl;
}

function wrongResource(baseUrl: string): Record<string, string> {
  return { error: 'invalid_target', error_description: `tokens are given only for ${baseUrl}/mcp` };
}

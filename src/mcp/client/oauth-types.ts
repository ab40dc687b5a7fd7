// What is kept of an OAuth sign-in at an MCP server. All of it is plain JSON.
import type { AuthorizationServerMetadata } from '@modelcontextprotocol/client';

/** A server's authorization server, and the name by which that knows the server. */
export interface Authority {
  metadata: AuthorizationServerMetadata;
  resource: string;
}

/** Who we are to one authorization server. */
export interface OAuthClient {
  client_id: string;
  client_secret?: string;
  token_endpoint_auth_method?: string;
}

/** A sign-in for which the owner's browser is at the authorization server. */
export interface PendingSignIn {
  authority: Authority;
  client: OAuthClient;
  scope: string | undefined;
  state: string;
  redirectUri: string;
  codeVerifier: string;
}

export interface OAuthSession {
  authority: Authority;
  client: OAuthClient;
  scope: string | undefined;
  accessToken: string;
  refreshToken: string | undefined;
  /** When to get a new access token, in epoch milliseconds. Undefined if it has no known end. */
  renewAt: number | undefined;
}

import { createHash, randomUUID } from 'node:crypto';
import { text as bodyOf } from 'node:stream/consumers';
import { toNodeHandler } from '@modelcontextprotocol/node';
import { createMcpHandler, McpServer } from '@modelcontextprotocol/server';
import { serve } from './http.ts';
import { text } from './sdk-peers.ts';

export const challengeOf = (verifier) => createHash('sha256').update(verifier).digest('base64url');

/**
 * An MCP server behind OAuth, with one tool, `whoami`. `userOf` gives the user of a token, or nothing for a refusal.
 * `about` gives more fields for its resource metadata, and `other` takes the requests that are not its own.
 */
export async function guardedServer({ userOf, about, other }) {
  const mcp = toNodeHandler(
    createMcpHandler(({ authInfo }) => {
      const server = new McpServer({ name: 'guarded', version: '1' });
      server.registerTool('whoami', {}, () => {
        guarded.runs++;
        return text(authInfo.extra.user);
      });
      return server;
    }),
  );
  const http = await serve(async (request, response) => {
    if (request.url === '/about')
      return response.end(JSON.stringify({ resource: `${http.url}/mcp`, ...about(http.url) }));
    if (!request.url.startsWith('/mcp')) return other ? other(request, response) : response.writeHead(404).end();
    const token = request.headers.authorization?.slice('Bearer '.length);
    const user = token && (await userOf(token));
    if (user && guarded.lacking)
      return response
        .writeHead(403, { 'WWW-Authenticate': `Bearer error="insufficient_scope", scope="${guarded.lacking}"` })
        .end();
    if (user) return mcp(Object.assign(request, { auth: { token, extra: { user } } }), response);
    response
      .writeHead(401, { 'WWW-Authenticate': `Bearer resource_metadata="${http.url}/about"` })
      .end(`Bad token ${token}`);
  });
  const guarded = { ...http, origin: http.url, url: `${http.url}/mcp`, runs: 0, lacking: undefined };
  return guarded;
}

/**
 * A guarded server that is its own authorization server, and can be made to fail. Each refresh token works once.
 * `metadata` changes what it says of itself.
 */
export async function scriptedAuthority(metadata = {}) {
  const script = { access: new Set(), refresh: new Set(), grants: [], expiresIn: 3600, isDown: false };
  const issue = () => {
    const [access_token, refresh_token] = [`access-${randomUUID()}`, `refresh-${randomUUID()}`];
    script.access.add(access_token);
    script.refresh.add(refresh_token);
    return { access_token, refresh_token, token_type: 'Bearer', expires_in: script.expiresIn };
  };
  const answers = {
    '/.well-known/oauth-authorization-server': () => ({
      issuer: server.origin,
      authorization_endpoint: `${server.origin}/authorize`,
      token_endpoint: `${server.origin}/token`,
      registration_endpoint: `${server.origin}/register`,
      response_types_supported: ['code'],
      code_challenge_methods_supported: ['S256'],
      ...metadata,
    }),
    '/register': (body) => ({ ...JSON.parse(body), client_id: 'registered' }),
    '/token'(body, { authorization }) {
      const form = Object.fromEntries(new URLSearchParams(body));
      script.grants.push({ ...form, authorization });
      if (script.isDown) return { error: 'temporarily_unavailable' };
      const isGood = form.code
        ? challengeOf(form.code_verifier) === form.code
        : script.refresh.delete(form.refresh_token);
      return isGood ? issue() : { error: 'invalid_grant' };
    },
  };
  const server = await guardedServer({
    userOf: (token) => script.access.has(token) && 'ann',
    about: (origin) => ({ authorization_servers: [origin] }),
    async other(request, response) {
      const answer = answers[request.url]?.(await bodyOf(request), request.headers);
      response.writeHead(answer ? (answer.error ? 400 : 200) : 404).end(JSON.stringify(answer));
    },
  });
  /** The query with which a browser would come back from this page. */
  const approve = (page) => {
    const asked = new URL(page).searchParams;
    return String(new URLSearchParams({ code: asked.get('code_challenge'), state: asked.get('state') }));
  };
  return Object.assign(server, { script, approve });
}

/** Keeps an SDK client's sign-in in memory. `page` is where it last wanted the browser to go. */
export function memoryProvider(redirectUrl) {
  const kept = {};
  return {
    kept,
    redirectUrl,
    clientMetadata: { client_name: 'Desk client', redirect_uris: [redirectUrl] },
    state: () => 'the state',
    clientInformation: () => kept.client,
    saveClientInformation: (client) => void Object.assign(kept, { client }),
    tokens: () => kept.tokens,
    saveTokens: (tokens) => void Object.assign(kept, { tokens }),
    codeVerifier: () => kept.verifier,
    saveCodeVerifier: (verifier) => void Object.assign(kept, { verifier }),
    discoveryState: () => kept.discovery,
    saveDiscoveryState: (discovery) => void Object.assign(kept, { discovery }),
    redirectToAuthorization: (page) => void Object.assign(kept, { page }),
  };
}

/** Registers a client, and gives the query with which it would send a browser to the consent page. */
export async function consentQuery({ mcpUrl }) {
  const redirect_uri = 'https://client.example/back';
  const body = JSON.stringify({ client_name: 'Desk', redirect_uris: [redirect_uri] });
  const { client_id } = await (await fetch(new URL('/oauth/register', mcpUrl), { method: 'POST', body })).json();
  const proof = { code_challenge: challengeOf('v'.repeat(50)), code_challenge_method: 'S256' };
  return String(new URLSearchParams({ client_id, redirect_uri, response_type: 'code', ...proof }));
}

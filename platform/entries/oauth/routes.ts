import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import { parseJson } from '../../../src/base/json.ts';
import { ApiError } from '../../base/errors.ts';
import type { PlatformSettings } from '../../base/settings.ts';
import { CALLBACK_PATH, CLIENT_DOCUMENT_PATH } from '../../gateway/sign-in/flow.ts';
import { loadOAuth } from '../../gateway/sign-in/oauth-fetch.ts';
import { baseUrlOf } from '../../http/app.ts';
import { issuerOf, RESOURCE_METADATA_PATH } from '../../http/oauth-issuer.ts';
import type { OAuthGrants } from '../../registry/accounts/oauth-grants.ts';
import type { AuthorizationServer } from './authorization-server.ts';
import type { OAuthClients } from './clients.ts';

const MAX_BODY_BYTES = 16 * 1024;
const SERVER_METADATA_PATH = '/.well-known/oauth-authorization-server';
const PUBLIC_CLIENT = {
  grant_types: ['authorization_code', 'refresh_token'],
  response_types: ['code'],
  token_endpoint_auth_method: 'none',
};

export interface OAuthParts {
  settings: PlatformSettings;
  clients: OAuthClients;
  grants: OAuthGrants;
  authorization: AuthorizationServer;
}

/** The routes that OAuth itself defines, which answer outside the Linx envelope. The user's part is in the console. */
export function addOAuthRoutes(root: FastifyInstance, { settings, clients, grants, authorization }: OAuthParts): void {
  const issuer = (request: FastifyRequest): string => {
    const url = issuerOf(request, settings);
    if (!url) throw new ApiError(404, 'not found', 'OAuth needs https. Use the https address, or an agent token');
    return url;
  };
  void root.register(async (app) => {
    app.removeAllContentTypeParsers();
    app.addContentTypeParser(
      '*',
      { parseAs: 'string', bodyLimit: MAX_BODY_BYTES },
      async (_request: FastifyRequest, text: string) => text,
    );
    app.addHook('onRequest', async (_request, reply) => void reply.header('Cache-Control', 'no-store'));

    // Behind a proxy's prefix, clients put that prefix after the well-known path.
    for (const suffix of ['', '/*']) {
      app.get(`${RESOURCE_METADATA_PATH}${suffix}`, async (request) => resourceMetadata(issuer(request)));
      app.get(`${SERVER_METADATA_PATH}${suffix}`, async (request) => serverMetadata(issuer(request)));
    }
    app.post('/oauth/register', async (request, reply) => {
      issuer(request);
      try {
        const { id, name, redirectUris } = clients.register(parseJson(String(request.body)));
        return reply
          .status(201)
          .send({ client_id: id, client_name: name, redirect_uris: redirectUris, ...PUBLIC_CLIENT });
      } catch (error) {
        if (!(error instanceof ApiError)) throw error;
        return reply.status(400).send({ error: 'invalid_client_metadata', error_description: error.detail });
      }
    });
    app.get('/oauth/authorize', (request, reply) => toConsole('authorize', request, reply));
    app.post('/oauth/token', async (request, reply) => {
      const { status, body } = await authorization.token(formOf(request), request.headers, issuer(request));
      return reply.status(status).send(body);
    });
    app.post('/oauth/revoke', async (request) => grants.revokeBy(formOf(request).token ?? '').then(() => ({})));

    // These two are ours as a client of other servers.
    app.get(CALLBACK_PATH, (request, reply) => toConsole('signed-in', request, reply));
    app.get(CLIENT_DOCUMENT_PATH, async (request) => {
      const base = baseUrlOf(request, settings);
      return {
        client_id: `${base}${CLIENT_DOCUMENT_PATH}`,
        ...(await loadOAuth()).clientMetadata(`${base}${CALLBACK_PATH}`),
      };
    });
  });
}

/** A browser that comes from another site has sent no cookie. So the console's page does the work, through the API. */
function toConsole(page: string, { url }: FastifyRequest, reply: FastifyReply): FastifyReply {
  const { pathname, search } = new URL(url, 'http://localhost');
  return reply.redirect(`${pathname.endsWith('/') ? '../..' : '..'}/#/${page}/${search}`, 303);
}

function formOf({ body }: FastifyRequest): Record<string, string> {
  return Object.fromEntries(new URLSearchParams(String(body ?? '')));
}

function resourceMetadata(issuer: string): object {
  return {
    resource: `${issuer}/mcp`,
    resource_name: 'Linxbox',
    authorization_servers: [issuer],
    bearer_methods_supported: ['header'],
  };
}

function serverMetadata(issuer: string): object {
  return {
    issuer,
    authorization_endpoint: `${issuer}/oauth/authorize`,
    token_endpoint: `${issuer}/oauth/token`,
    registration_endpoint: `${issuer}/oauth/register`,
    revocation_endpoint: `${issuer}/oauth/revoke`,
    response_types_supported: PUBLIC_CLIENT.response_types,
    grant_types_supported: PUBLIC_CLIENT.grant_types,
    token_endpoint_auth_methods_supported: ['none'],
    revocation_endpoint_auth_methods_supported: ['none'],
    code_challenge_methods_supported: ['S256'],
    client_id_metadata_document_supported: true,
    authorization_response_iss_parameter_supported: true,
  };
}

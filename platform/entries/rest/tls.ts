import { z } from 'zod';
import { identityProof, platformIdentity, TLS_PATH, TOKEN_HINT_LENGTH } from '../../../src/linx/tls.ts';
import type { TlsListener } from '../../http/tls.ts';
import type { Tokens } from '../../registry/accounts/tokens.ts';
import { openRoute, type Route } from './route.ts';

export function tlsRoute(tls: TlsListener, tokens: Tokens): Route {
  return openRoute({
    method: 'GET',
    path: TLS_PATH,
    summary: 'Tell where HTTPS is served, and with which certificate',
    query: z.object({
      token_hash: z
        .string()
        .regex(new RegExp(`^[0-9a-f]{${TOKEN_HINT_LENGTH}}$`))
        .optional()
        .describe("The start of a token's SHA-256, in hex, to get a `proof`"),
    }),
    data: platformIdentity.extend({
      certificate: z.string().nullable().describe('In PEM'),
      proof: z.string().nullable().describe('Vouches for the pin and the port to the holder of that token'),
    }),
    async handle({ query }) {
      const { identity, certificate } = tls;
      const tokenHash = identity.pin && query.token_hash && (await tokens.hashStartingWith(query.token_hash));
      const proof = tokenHash ? identityProof(identity, tokenHash) : null;
      return { ...identity, certificate: certificate?.toString() ?? null, proof };
    },
  });
}

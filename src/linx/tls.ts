import { createHmac, hash, type X509Certificate } from 'node:crypto';
import { z } from 'zod';
import { isHttpUrl } from '../base/text.ts';

export const TLS_PATH = '/v1/tls';

/** The TLS server name that asks for the platform's own certificate, even where the operator gave it another. */
export const PINNED_NAME = 'pinned.linxbox.invalid';

/** How a platform can be reached safely. A device believes it only with a proof, by its pairing code or its token. */
export const platformIdentity = z.object({
  pin: z
    .string()
    .regex(/^[\w+/]{43}=$/)
    .nullable()
    .describe("The SHA-256 of the public key of the platform's own certificate, in base64. Null with no TLS"),
  tls_port: z.int().min(1).max(65_535).nullable(),
  public_url: z.string().refine(isHttpUrl).nullable(),
});
export type PlatformIdentity = z.output<typeof platformIdentity>;

/** The characters of a token's hash that name it, in a request for a proof. */
export const TOKEN_HINT_LENGTH = 16;

export function pinOf(certificate: X509Certificate): string {
  return hash('sha256', certificate.publicKey.export({ type: 'spki', format: 'der' }), 'base64');
}

/** The text that a proof covers. */
export function identityText({ pin, tls_port, public_url }: PlatformIdentity): string {
  return JSON.stringify([pin, tls_port, public_url]);
}

/** Only a platform that issued a token has its hash, so this vouches for the identity to the token's holder. */
export function identityProof(identity: PlatformIdentity, tokenHash: string): string {
  return createHmac('sha256', tokenHash).update(identityText(identity)).digest('hex');
}

import { hash } from 'node:crypto';
import { z } from 'zod';
import { isHttpUrl } from '../../src/base/text.ts';
import {
  identityProof,
  type PlatformIdentity,
  platformIdentity,
  TLS_PATH,
  TOKEN_HINT_LENGTH,
} from '../../src/linx/tls.ts';
import { unreachable } from '../../src/mcp/client/http.ts';
import { connectPinned } from '../../src/mcp/client/pinned.ts';
import { LinkError } from '../../src/mcp/wire/errors.ts';
import { askPlatform } from './rest-client.ts';

const ANSWER_MS = 5000;
const provenIdentity = platformIdentity.extend({ proof: z.string().nullable() });

/** Where a platform is reached. With no pin, an https `base` needs a certificate that the system trusts. */
export const address = z.object({ base: z.string().refine(isHttpUrl), pin: z.string().optional() });
export type Address = z.output<typeof address>;

/** Where the platform at `base` has its own certificate, if anywhere. */
export function pinnedAddress(base: string, { pin, tls_port }: PlatformIdentity): Required<Address> | undefined {
  if (pin === null || tls_port === null) return undefined;
  return {
    pin,
    base: base.startsWith('https:') ? base : new URL(`https://${new URL(base).hostname}:${tls_port}`).origin,
  };
}

/**
 * Asks the server at `base` where its TLS is, and believes only a platform that issued `token`. The token is not sent.
 * Undefined for any other server. Throws a `LinkError` if there is no answer, or if a proxy has none to pass on.
 */
export async function provenAddress(
  base: string,
  token: string,
  signal?: AbortSignal,
): Promise<Required<Address> | undefined> {
  if (!/^linx_(device|agent|proxy|key)_/.test(token)) return undefined;
  const tokenHash = hash('sha256', token);
  const url = `${base}${TLS_PATH}?token_hash=${tokenHash.slice(0, TOKEN_HINT_LENGTH)}`;
  try {
    const told = await askPlatform(url, { data: provenIdentity, unverified: true, timeoutMs: ANSWER_MS, signal });
    return told.proof === identityProof(told, tokenHash) ? pinnedAddress(base, told) : undefined;
  } catch (error) {
    if (error instanceof LinkError && (error.fault === 'unreachable' || (error.status ?? 0) > 501)) throw error;
    return undefined;
  }
}

/** Whether the server at `base` says that it is a platform with no TLS port. Anybody could say so. */
export async function claimsNoTls(base: string): Promise<boolean> {
  const question = { data: platformIdentity, unverified: true, timeoutMs: ANSWER_MS };
  return (await askPlatform(`${base}${TLS_PATH}`, question).catch(() => undefined))?.pin === null;
}

/** Throws a `LinkError` unless the holder of the pinned key answers there. */
export async function checkReachable({ base, pin }: Required<Address>): Promise<void> {
  const socket = await connectPinned(new URL(base), pin, AbortSignal.timeout(ANSWER_MS)).catch((error) => {
    throw unreachable(base, error);
  });
  socket.destroy();
}

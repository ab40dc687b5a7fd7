import type { FastifyRequest } from 'fastify';
import { ApiError } from '../base/errors.ts';
import type { PlatformSettings } from '../base/settings.ts';

const LOOPBACK = /^((::ffff:)?127\.|::1$)/;

/** Whether others on the network could read this request and its answer. */
export function isExposed({ protocol, ip, socket, headers }: FastifyRequest, { publicUrl }: PlatformSettings): boolean {
  if (protocol === 'https' || LOOPBACK.test(ip)) return false;
  const told = String(headers['x-forwarded-proto'] ?? headers.origin);
  // The peer is a trusted proxy on this machine, and its client is on another.
  if (LOOPBACK.test(socket.remoteAddress ?? '')) return /^http\b/.test(told);
  // A TLS proxy that is not in --trust-proxy. A client that lies here exposes only its own password.
  return !(told.startsWith('https') && publicUrl?.startsWith('https:'));
}

export function httpsRequired(secureUrl: string | undefined): ApiError {
  const fix = secureUrl ? `Use ${secureUrl}` : 'Start the platform with a --tls-port';
  return new ApiError(
    403,
    'https required',
    `passwords and sign-in links are not taken over plain HTTP from another machine. ${fix}. A TLS proxy must be in --trust-proxy`,
  );
}

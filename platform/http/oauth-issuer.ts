import type { FastifyRequest } from 'fastify';
import { isLoopbackUrl } from '../../src/base/text.ts';
import type { PlatformSettings } from '../base/settings.ts';
import { baseUrlOf } from './app.ts';

export const RESOURCE_METADATA_PATH = '/.well-known/oauth-protected-resource';

/** Our URL as an authorization server for this client. Undefined over plain HTTP, which OAuth allows only on loopback. */
export function issuerOf(request: FastifyRequest, settings: PlatformSettings): string | undefined {
  const base = baseUrlOf(request, settings);
  return base.startsWith('https:') || isLoopbackUrl(new URL(base)) ? base : undefined;
}

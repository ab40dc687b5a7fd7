import { z } from 'zod';
import { isHttpUrl } from '../../../src/base/text.ts';
import { ApiError, invalidBody } from '../../base/errors.ts';
import { endpoint, givenEndpoint, isShared, isSse, type Template, withoutKeys } from '../store/template.ts';

export const givenConfig = z.object({ type: z.string().max(100).nullish(), sse: givenEndpoint.nullish() });
export type GivenConfig = z.output<typeof givenConfig>;

export const config = z.object({ type: z.literal('sse'), sse: endpoint });
export type Config = z.output<typeof config>;

/** A subscriber's config, checked against the server's template. A shared server needs none. */
export function readConfig(given: GivenConfig | undefined, template: Template): Config | undefined {
  if (given?.type && !isSse(given.type)) {
    throw new ApiError(400, 'unsupported config type', `config.type must be "sse", not "${given.type}"`);
  }
  if (!isShared(template) && !isHttpUrl(given?.sse?.url ?? '')) {
    throw invalidBody('config.sse.url: must be an http(s) URL').because('invalid_url', { field: 'config.sse.url' });
  }
  return given?.sse ? { type: 'sse', sse: given.sse } : undefined;
}

/** The config of an instance whose server needs none. */
export function blankConfig(template: Template): Config {
  const { type, url } = withoutKeys(template).sse;
  return { type: 'sse', sse: { type, url, params: {}, header: {} } };
}

import type { FastifyRequest } from 'fastify';
import { unauthorized } from '../base/errors.ts';

export function bearerOf(authorization: string | undefined): string {
  const token = /^Bearer\s+(\S+)\s*$/i.exec(authorization ?? '')?.[1];
  if (!token) throw unauthorized('send the token as "Authorization: Bearer <token>"');
  return token;
}

/** The proxy takes its token in the query, as the Linx guide has it, or in a header, which stays out of access logs. */
export function proxyTokenOf({ query, headers }: FastifyRequest): string {
  const token = headers['x-mcp-token'] ?? (query as { token?: unknown }).token;
  if (typeof token === 'string') return token.trim();
  if (headers.authorization) return bearerOf(headers.authorization);
  throw unauthorized('send the token as ?token=, or in the X-MCP-Token header');
}

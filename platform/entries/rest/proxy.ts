import { z } from 'zod';
import { PROXY_CONNECT_PATH, PROXY_TOKEN_PATH } from '../../../src/linx/protocol.ts';
import type { Gateway } from '../../gateway/gateway.ts';
import { pipeView } from '../../gateway/pipes/pipe.ts';
import type { Pipes } from '../../gateway/pipes/pipes.ts';
import type { ProxyTokens } from '../../registry/accounts/proxy-tokens.ts';
import { nothing, type Route, route } from './route.ts';

export function proxyRoutes(tokens: ProxyTokens, pipes: Pipes, gateway: Gateway): Route[] {
  return [
    route({
      method: 'GET',
      path: PROXY_TOKEN_PATH,
      summary: "Get the proxy's WebSocket endpoint. It lasts 30 days, and stays the same until its last week",
      data: z.object({ wss_endpoint: z.string(), expires_at: z.string(), created_at: z.string() }),
      async handle({ account, baseUrl }) {
        const { token, ...times } = await tokens.current(account.id);
        return { wss_endpoint: `${baseUrl.replace(/^http/, 'ws')}${PROXY_CONNECT_PATH}?token=${token}`, ...times };
      },
    }),
    route({
      method: 'DELETE',
      path: PROXY_TOKEN_PATH,
      summary: 'Revoke all your proxy tokens, and end their connections',
      data: nothing,
      handle: ({ account }) => tokens.revokeAll(account.id).then(() => ({})),
    }),
    route({
      method: 'DELETE',
      path: '/v1/mcpproxy/names',
      summary: 'Free the tool names that piped servers hold, so that the connected ones choose again',
      data: nothing,
      handle: ({ account }) => gateway.freePipedNames(account.id).then(() => ({})),
    }),
    route({
      method: 'GET',
      path: '/v1/mcpproxy/pipes',
      summary: 'List the servers that are connected to the proxy',
      data: z.object({ pipes: z.array(pipeView) }),
      handle: async ({ account }) => ({ pipes: pipes.of(account.id).map(({ view }) => view) }),
    }),
  ];
}

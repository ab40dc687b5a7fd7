import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';
import { plainMessage } from '../../../src/mcp/wire/errors.ts';
import { ApiError } from '../../base/errors.ts';
import { omittable } from '../../base/fields.ts';
import type { ResolveInstance } from './instance-call.ts';
import { anyObject, type Route, route } from './route.ts';

/** An instance's resources and prompts, asked for live. */
export function resourceRoutes(resolve: ResolveInstance): Route[] {
  const list = async (request: Parameters<ResolveInstance>[0], ...lists: ListName[]): Promise<JsonObject[][]> => {
    const [upstream, call] = await resolve(request);
    const all = await Promise.all(lists.map((name) => upstream.list(name, call, 'live'))).catch(refuse);
    return all.map((items) => [...items.values()]);
  };
  const ask = async (request: Parameters<ResolveInstance>[0], method: string): Promise<JsonObject> => {
    const [upstream, call] = await resolve(request);
    return upstream.request(method, request.body as JsonObject, call).catch(refuse);
  };
  return [
    route({
      method: 'GET',
      path: '/v1/mcps/:mcp_id/resources',
      summary: 'Ask the server for its resources and their templates',
      data: z.object({ resources: z.array(anyObject), templates: z.array(anyObject) }),
      async handle(request) {
        const [resources = [], templates = []] = await list(request, 'resources', 'resourceTemplates');
        return { resources, templates };
      },
    }),
    route({
      method: 'POST',
      path: '/v1/mcps/:mcp_id/resources/read',
      summary: 'Read a resource',
      body: z.object({ uri: z.string().min(1).max(8192) }),
      data: anyObject.describe('The MCP result'),
      handle: (request) => ask(request, 'resources/read'),
    }),
    route({
      method: 'GET',
      path: '/v1/mcps/:mcp_id/prompts',
      summary: 'Ask the server for its prompts',
      data: z.object({ prompts: z.array(anyObject) }),
      handle: async (request) => ({ prompts: (await list(request, 'prompts')).flat() }),
    }),
    route({
      method: 'POST',
      path: '/v1/mcps/:mcp_id/prompts/get',
      summary: 'Get a prompt',
      body: z.object({ name: z.string().min(1).max(1000), arguments: omittable(z.record(z.string(), z.string()), {}) }),
      data: anyObject.describe('The MCP result'),
      handle: (request) => ask(request, 'prompts/get'),
    }),
  ];
}

function refuse(error: unknown): never {
  throw new ApiError(502, 'request failed', plainMessage(error));
}

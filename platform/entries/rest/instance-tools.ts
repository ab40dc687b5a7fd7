import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import { plainMessage } from '../../../src/mcp/wire/errors.ts';
import { ApiError, forbidden, noSuch } from '../../base/errors.ts';
import { omittable } from '../../base/fields.ts';
import { ToolDisabled } from '../../gateway/core/errors.ts';
import type { Items } from '../../gateway/core/source.ts';
import type { ResolveInstance } from './instance-call.ts';
import { anyObject, flag, type Route, route } from './route.ts';

/** The routes for one instance's tools. They use the server's own names, and no aliases. */
export function toolRoutes(resolve: ResolveInstance): Route[] {
  return [
    route({
      method: 'GET',
      path: '/v1/mcps/:mcp_id/tools',
      summary: 'Ask the server for its tools',
      query: z.object({ raw: flag.describe('Leave the tool config out, and so show hidden tools') }),
      data: z.object({ mcp_id: z.string(), tools: z.array(anyObject) }),
      async handle(request) {
        const [upstream, call] = await resolve(request);
        const tools = await fetched((request.query.raw ? upstream.server : upstream).list('tools', call, 'live'));
        return { mcp_id: upstream.id, tools: [...tools.values()] };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/mcps/:mcp_id/tool-schema',
      summary: "Get a tool's input schema",
      query: z.object({ tool: z.string().max(1000).optional().describe('By default, the first tool') }),
      data: z.object({ name_prefix: z.string(), input_schema: anyObject }),
      async handle(request) {
        const [upstream, call] = await resolve(request);
        const tools = await fetched(upstream.list('tools', call, 'live'));
        const { tool: name } = request.query;
        const tool = name ? tools.get(name) : tools.values().next().value;
        if (name && !tool) throw noSuch('tool', name);
        const input_schema = (tool?.inputSchema as JsonObject | undefined) ?? { type: 'object', properties: {} };
        return { name_prefix: upstream.prefix, input_schema };
      },
    }),
    route({
      method: 'POST',
      path: '/v1/mcps/:mcp_id/toolcall',
      summary: 'Call a tool. Its funcs are returned, and run nowhere',
      body: z.object({ name: z.string().min(1).max(1000), arguments: omittable(anyObject, {}) }),
      data: anyObject.describe('The MCP result, which may have `isError`'),
      async handle(request) {
        const [upstream, call] = await resolve(request);
        return upstream.request('tools/call', request.body, call).catch((error) => {
          if (error instanceof ToolDisabled) throw forbidden(error.message).because('tool_off');
          throw new ApiError(502, 'tool call failed', plainMessage(error));
        });
      },
    }),
  ];
}

function fetched(tools: Promise<Items>): Promise<Items> {
  return tools.catch((error) => {
    throw new ApiError(502, 'fetch tools failed', plainMessage(error));
  });
}

import { z } from 'zod';
import { displayName } from '../../base/fields.ts';
import type { Account } from '../../base/grant.ts';
import type { InstanceStates } from '../../gateway/instance-states.ts';
import type { ToolConfigs } from '../../gateway/tool-configs.ts';
import { agentBindings, type Bindings } from '../../registry/agents/bindings.ts';
import { givenConfig } from '../../registry/instances/config.ts';
import type { Instance, StoredInstance } from '../../registry/instances/instances.ts';
import { type Instances, instance } from '../../registry/instances/instances.ts';
import { toolConfig } from '../../registry/instances/tool-config.ts';
import { refusePhraseClashes } from './phrase-clashes.ts';
import { flag, nothing, type Route, requireId, route } from './route.ts';

const MAX_BINDINGS = 200;

const instanceFields = z.object({
  name: displayName,
  desc: z.string().max(2000),
  config: givenConfig.optional().describe('A server that shares its keys needs none'),
  allowed_funcs: z
    .array(z.string().trim().min(1).max(64))
    .max(100)
    .nullish()
    .describe("The funcs that its results may hold. By default, the Linx guide's three"),
});

export interface InstanceParts {
  instances: Instances;
  toolConfigs: ToolConfigs;
  bindings: Bindings;
  states: InstanceStates;
}

export function instanceRoutes({ instances, toolConfigs, bindings, states }: InstanceParts): Route[] {
  const shown = async ({ id }: Account, stored: StoredInstance): Promise<Instance> =>
    (await states.complete(id, [stored]))[0] as Instance;
  return [
    route({
      method: 'GET',
      path: '/v1/mcps',
      summary: 'List your instances',
      data: z.object({ mcps: z.array(instance) }),
      handle: async ({ account }) => ({
        mcps: await states.complete(account.id, await instances.list(account.id)),
      }),
    }),
    route({
      method: 'GET',
      path: '/v1/mcps/:mcp_id',
      summary: 'Get an instance',
      data: instance,
      handle: async ({ account, params }) => shown(account, await instances.get(account.id, params.mcp_id)),
    }),
    route({
      method: 'POST',
      path: '/v1/mcps',
      summary: 'Subscribe to a server, which makes an instance',
      body: instanceFields.extend({ mcp_id: z.string().describe("The server's id") }),
      data: instance,
      handle: async ({ account, body }) =>
        shown(account, await instances.create(account.id, requireId('mcp_id', body.mcp_id), body)),
    }),
    route({
      method: 'PUT',
      path: '/v1/mcps/:mcp_id',
      summary: 'Change the fields that are sent',
      body: instanceFields.partial(),
      data: instance,
      handle: async ({ account, params, body }) =>
        shown(account, await instances.update(account.id, params.mcp_id, body)),
    }),
    route({
      method: 'DELETE',
      path: '/v1/mcps/:mcp_id',
      summary: 'Delete an instance that no agent has bound',
      data: nothing,
      handle: ({ account, params }) => instances.delete(account.id, params.mcp_id).then(() => ({})),
    }),
    route({
      method: 'GET',
      path: '/v1/mcps/:mcp_id/tool-config',
      summary: "Get an instance's tool config",
      data: toolConfig,
      handle: ({ account, params }) => toolConfigs.get(account.id, params.mcp_id),
    }),
    route({
      method: 'PUT',
      path: '/v1/mcps/:mcp_id/tool-config',
      summary: "Replace an instance's tool config",
      body: toolConfig,
      data: toolConfig,
      async handle({ account, params: { mcp_id }, body }) {
        const [stored, others] = [await toolConfigs.get(account.id, mcp_id), await bindings.neighboursOf(mcp_id)];
        refusePhraseClashes(body, stored, await Promise.all(others.map((id) => toolConfigs.get(account.id, id))));
        return toolConfigs.set(account.id, mcp_id, body);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/agents/:agent_id/mcps',
      summary: "List an agent's bindings",
      query: z.object({ include_unselected: flag }),
      data: agentBindings,
      handle: ({ account, params, query }) => bindings.get(account.id, params.agent_id, query.include_unselected),
    }),
    route({
      method: 'PUT',
      path: '/v1/agents/:agent_id/mcps',
      summary: "Replace an agent's bindings, all or nothing",
      body: z.object({ mcp_ids: z.array(z.string()).max(MAX_BINDINGS) }),
      data: nothing,
      async handle({ account, params, body }) {
        const ids = body.mcp_ids.map((id, index) => requireId(`mcp_ids.${index}`, id));
        await bindings.replace(account.id, params.agent_id, ids);
        return {};
      },
    }),
  ];
}

import { z } from 'zod';
import { hasHints } from '../../../src/linx/asks-first.ts';
import type { Limit } from '../../cluster/shared-limit.ts';
import { needsApproval } from '../../conversation/approval.ts';
import type { Call } from '../../gateway/core/source.ts';
import type { Gateway } from '../../gateway/gateway.ts';
import type { Agents } from '../../registry/agents/agents.ts';
import { type Route, route } from './route.ts';

const agentTool = z.object({
  name: z.string().describe('As the agent calls it'),
  own_name: z.string().describe('As its instance calls it'),
  mcp_id: z.string().describe("Its instance's id"),
  asks_first: z.boolean(),
  declared: z.boolean().describe('Its server says whether it only reads, or destroys'),
});
export type AgentTool = z.output<typeof agentTool>;

export function agentToolsRoute(agents: Agents, gateway: Gateway, limit: Limit): Route {
  return route({
    method: 'GET',
    path: '/v1/agents/:agent_id/tools',
    summary: "List an agent's tools, and whether a conversation asks before each",
    data: z.object({ tools: z.array(agentTool) }),
    async handle({ account, params, baseUrl, signal }) {
      const { id, confirm } = await agents.get(account.id, params.agent_id);
      await limit.take(account.id);
      const who = { accountId: account.id, agentId: id, deviceId: 'api', sessionId: 'api' };
      const call: Call = { caller: { ...who, baseUrl, language: 'en' }, signal };
      const agent = await gateway.agent(id);
      const tools: AgentTool[] = [];
      for (const [name, listing] of await agent.source.list('tools', call)) {
        const named = await agent.toolNamed(name, call).catch(() => undefined);
        if (!named) continue;
        const found = await named.upstream.tools.find(named.name, call);
        const asks_first = (await needsApproval(named, found, { agent, call, alwaysAsks: confirm })) !== false;
        tools.push({ name, own_name: named.name, mcp_id: named.upstream.id, asks_first, declared: hasHints(listing) });
      }
      return { tools };
    },
  });
}

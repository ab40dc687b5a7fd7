import { z } from 'zod';
import type { Limit } from '../../cluster/shared-limit.ts';
import type { Agents } from '../../registry/agents/agents.ts';
import { type AuthorizationServer, consentView } from '../oauth/authorization-server.ts';
import { type Route, requireId, route } from './route.ts';

const query = z.string().max(16_000).describe('The query with which the client sent the browser to /oauth/authorize');

/** The user's part when an MCP client asks for an agent by OAuth. */
export function consentRoutes(authorization: AuthorizationServer, agents: Agents, calls: Limit): Route[] {
  return [
    route({
      method: 'POST',
      path: '/v1/consents/preview',
      summary: 'Tell which client asks for an agent by OAuth',
      body: z.object({ query }),
      data: consentView,
      async handle({ account, body }) {
        await calls.take(account.id);
        return authorization.describe(body.query);
      },
    }),
    route({
      method: 'POST',
      path: '/v1/consents',
      summary: "Give that client one of your agents, or refuse. Its grant is then among the agent's tokens",
      body: z.object({ query, agent_id: z.string().nullable().describe('Null refuses') }),
      data: z.object({ url: z.string().describe("The client's page, to which the browser must go") }),
      async handle({ account, body, baseUrl }) {
        await calls.take(account.id);
        const agent =
          body.agent_id === null ? undefined : await agents.get(account.id, requireId('agent_id', body.agent_id));
        return { url: await authorization.decide(body.query, { accountId: account.id, agentId: agent?.id }, baseUrl) };
      },
    }),
  ];
}

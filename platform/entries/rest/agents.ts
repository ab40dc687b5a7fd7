import { z } from 'zod';
import { MAX_ROLE_PROMPT } from '../../../src/linx/protocol.ts';
import { noSuch } from '../../base/errors.ts';
import { displayName } from '../../base/fields.ts';
import { type Agents, agent, agentToken } from '../../registry/agents/agents.ts';
import { modelConfig } from '../../registry/models/apis.ts';
import { nothing, type Route, route } from './route.ts';

const voiceName = z.string().trim().max(100);
const agentFields = z.object({
  name: displayName,
  role_prompt: z.string().max(MAX_ROLE_PROMPT),
  home: z.string().trim().max(200).describe('For the weather: a town, or "town, region"'),
  confirm: z.boolean().describe('A conversation asks before every tool'),
  transcripts: z.boolean().describe('False keeps none of its turns'),
  llm: modelConfig.nullable().describe("Its own model. Null uses the platform's"),
  voice: z
    .object({ en: voiceName, zh: voiceName })
    .partial()
    .describe("An installed voice, or one of the speech API's. Empty uses the platform's"),
});

export function agentRoutes(agents: Agents): Route[] {
  return [
    route({
      method: 'POST',
      path: '/v1/agents',
      summary: 'Create an agent',
      body: agentFields.partial().extend({ name: displayName, builtins: z.boolean().default(false) }),
      data: agent,
      handle: ({ account, body: { builtins, ...fields } }) => agents.create(account.id, fields, builtins),
    }),
    route({
      method: 'GET',
      path: '/v1/agents',
      summary: 'List agents',
      data: z.object({ agents: z.array(agent) }),
      handle: async ({ account }) => ({ agents: await agents.list(account.id) }),
    }),
    route({
      method: 'GET',
      path: '/v1/agents/:agent_id',
      summary: 'Get an agent',
      data: agent,
      handle: ({ account, params }) => agents.get(account.id, params.agent_id),
    }),
    route({
      method: 'PUT',
      path: '/v1/agents/:agent_id',
      summary: 'Change an agent',
      body: agentFields.partial(),
      data: agent,
      handle: ({ account, params, body }) => agents.update(account.id, params.agent_id, body),
    }),
    route({
      method: 'DELETE',
      path: '/v1/agents/:agent_id',
      summary: 'Delete an agent that has no devices',
      data: nothing,
      handle: ({ account, params }) => agents.delete(account.id, params.agent_id).then(() => ({})),
    }),
    route({
      method: 'POST',
      path: '/v1/agents/:agent_id/tokens',
      summary: "Make a token that opens only this agent's /mcp",
      body: z.object({ name: displayName.optional().describe('What it is for') }),
      data: agentToken.extend({ token: z.string() }),
      handle: ({ account, params, body }) => agents.addToken(account.id, params.agent_id, body.name),
    }),
    route({
      method: 'GET',
      path: '/v1/agents/:agent_id/tokens',
      summary: "List an agent's tokens and OAuth grants, without their values",
      data: z.object({ tokens: z.array(agentToken) }),
      handle: async ({ account, params }) => ({ tokens: await agents.tokens(account.id, params.agent_id) }),
    }),
    route({
      method: 'GET',
      path: '/v1/agents/:agent_id/tokens/:token_id',
      summary: 'Get an agent token, without its value',
      data: agentToken,
      async handle({ account, params }) {
        const token = (await agents.tokens(account.id, params.agent_id)).find(({ id }) => id === params.token_id);
        if (!token) throw noSuch('token', params.token_id);
        return token;
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/agents/:agent_id/tokens/:token_id',
      summary: 'Revoke an agent token or an OAuth grant, and end its streams',
      data: nothing,
      handle: ({ account, params }) =>
        agents.revokeToken(account.id, params.agent_id, params.token_id).then(() => ({})),
    }),
  ];
}

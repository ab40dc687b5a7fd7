import { z } from 'zod';
import { displayName, httpUrlOrNone, omittable } from '../../base/fields.ts';
import { type Servers, server } from '../../registry/store/servers.ts';
import { givenTemplate, readTemplate } from '../../registry/store/template.ts';
import { nothing, type Route, route } from './route.ts';

const link = omittable(httpUrlOrNone, '');
const tag = z
  .string()
  .trim()
  .min(1)
  .max(50)
  .regex(/^[^\n]*$/, 'must be on one line');

const serverFields = z.object({
  name: displayName,
  is_private: z
    .boolean()
    .optional()
    .describe("True for a user's server and false for an admin's, which is the default"),
  logo_url: link,
  document_url: link,
  tags: omittable(z.array(tag).max(20), []),
  desc: omittable(z.string().max(2000), ''),
  content: omittable(z.string().max(100_000), '').describe('HTML. It is sanitised'),
  config_schema: givenTemplate,
});

const storeQuery = z.object({
  q: z.string().max(200).optional().describe('Words that the name, description or tags must all hold'),
  tag: z
    .preprocess((given) => [given ?? []].flat().filter(Boolean), z.array(tag).max(20))
    .describe('Tags that a server must all have'),
  page: z.coerce.number().int().min(1).max(1e6).optional(),
  page_size: z.coerce.number().int().min(1).max(200).optional(),
});
const listed = z.object({ servers: z.array(server), total: z.int() });

export function storeRoutes(servers: Servers): Route[] {
  return [
    route({
      method: 'GET',
      path: '/v1/mcp-store/public/servers',
      summary: 'List the published servers',
      query: storeQuery,
      data: listed,
      handle: ({ query }) => servers.list(query),
    }),
    route({
      method: 'GET',
      path: '/v1/mcp-store/public/servers/:server_id',
      summary: 'Get a published server',
      data: server,
      handle: ({ params }) => servers.get(params.server_id),
    }),
    route({
      method: 'GET',
      path: '/v1/mcp-store/servers',
      summary: 'List your own servers',
      query: storeQuery,
      data: listed,
      handle: ({ account, query }) => servers.list(query, account),
    }),
    route({
      method: 'GET',
      path: '/v1/mcp-store/servers/:server_id',
      summary: 'Get one of your servers, with its keys',
      data: server.extend({ subscribers: z.array(z.string()).describe('The names of the other accounts that use it') }),
      handle: async ({ account, params: { server_id } }) => ({
        ...(await servers.get(server_id, account)),
        subscribers: await servers.subscribers(account, server_id),
      }),
    }),
    route({
      method: 'POST',
      path: '/v1/mcp-store/servers',
      summary: 'Create a server. It starts unpublished',
      body: serverFields,
      data: server,
      handle: ({ account, body: { is_private = !account.admin, config_schema, ...fields } }) =>
        servers.create(account, { ...fields, is_private, config_schema: readTemplate(config_schema) }),
    }),
    route({
      method: 'PUT',
      path: '/v1/mcp-store/servers/:server_id',
      summary: 'Change the fields that are sent',
      body: serverFields.partial(),
      data: server,
      handle: ({ account, params, body: { config_schema, ...change } }) =>
        servers.update(account, params.server_id, {
          ...change,
          ...(config_schema && { config_schema: readTemplate(config_schema) }),
        }),
    }),
    route({
      method: 'PUT',
      path: '/v1/mcp-store/servers/:server_id/publish',
      summary: "Put an admin's server in the public store",
      data: server,
      handle: ({ account, params }) => servers.setStatus(account, params.server_id, 'published'),
    }),
    route({
      method: 'PUT',
      path: '/v1/mcp-store/servers/:server_id/unpublish',
      summary: 'Take a server out of the public store. Its subscriptions keep working',
      data: server,
      handle: ({ account, params }) => servers.setStatus(account, params.server_id, 'unpublished'),
    }),
    route({
      method: 'DELETE',
      path: '/v1/mcp-store/servers/:server_id',
      summary: 'Delete a server that has no subscriptions',
      data: nothing,
      handle: ({ account, params }) => servers.delete(account, params.server_id).then(() => ({})),
    }),
  ];
}

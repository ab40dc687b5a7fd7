import { z } from 'zod';
import { displayName } from '../../base/fields.ts';
import { apiKey, type Keys } from '../../registry/accounts/keys.ts';
import { nothing, type Route, route } from './route.ts';

export function keyRoutes(keys: Keys): Route[] {
  return [
    route({
      method: 'POST',
      path: '/v1/keys',
      summary: 'Make an API key. It is shown only now',
      body: z.object({ name: displayName }),
      data: apiKey.extend({ token: z.string() }),
      handle: ({ account, body }) => keys.add(account.id, body.name),
    }),
    route({
      method: 'GET',
      path: '/v1/keys',
      summary: 'List your API keys, without their values',
      data: z.object({ keys: z.array(apiKey) }),
      handle: async ({ account }) => ({ keys: await keys.list(account.id) }),
    }),
    route({
      method: 'DELETE',
      path: '/v1/keys/:key_id',
      summary: 'Revoke an API key',
      data: nothing,
      handle: ({ account, params }) => keys.revoke(account.id, params.key_id).then(() => ({})),
    }),
  ];
}

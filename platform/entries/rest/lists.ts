import { z } from 'zod';
import { noSuch } from '../../base/errors.ts';
import { displayName, omittable } from '../../base/fields.ts';
import { item, itemText, type Lists, list } from '../../services/schedule/lists.ts';
import { nothing, type Route, route } from './route.ts';

const MAX_ITEMS_AT_ONCE = 200;

export function listRoutes(lists: Lists): Route[] {
  return [
    route({
      method: 'GET',
      path: '/v1/lists',
      summary: 'List your lists, with their items',
      data: z.object({ lists: z.array(list) }),
      handle: async ({ account }) => ({ lists: await lists.all(account.id) }),
    }),
    route({
      method: 'POST',
      path: '/v1/lists',
      summary: 'Create a list',
      body: z.object({ name: displayName, items: omittable(z.array(itemText).max(MAX_ITEMS_AT_ONCE), []) }),
      data: list,
      handle: ({ account, body }) => lists.create(account.id, body.name, body.items),
    }),
    route({
      method: 'GET',
      path: '/v1/lists/:list_id',
      summary: 'Get a list',
      data: list,
      handle: ({ account, params }) => lists.get(account.id, params.list_id),
    }),
    route({
      method: 'PUT',
      path: '/v1/lists/:list_id',
      summary: 'Rename a list',
      body: z.object({ name: displayName }),
      data: list,
      handle: ({ account, params, body }) => lists.rename(account.id, params.list_id, body.name),
    }),
    route({
      method: 'DELETE',
      path: '/v1/lists/:list_id',
      summary: 'Delete a list with its items',
      data: nothing,
      handle: ({ account, params }) => lists.delete(account.id, params.list_id).then(() => ({})),
    }),
    route({
      method: 'POST',
      path: '/v1/lists/:list_id/items',
      summary: 'Add an item. One that is already there loses its tick',
      body: z.object({ text: itemText }),
      data: list,
      handle: ({ account, params, body }) => lists.addItems(account.id, params.list_id, [body.text]),
    }),
    route({
      method: 'POST',
      path: '/v1/lists/:list_id/clear-done',
      summary: 'Remove the ticked items',
      data: nothing,
      handle: ({ account, params }) => lists.removeItems(account.id, params.list_id, 'done').then(() => ({})),
    }),
    route({
      method: 'PUT',
      path: '/v1/lists/:list_id/items/:item_id',
      summary: 'Change or tick an item',
      body: z.object({ text: itemText, done: z.boolean() }).partial(),
      data: item,
      handle: ({ account, params, body }) => lists.updateItem(account.id, params.list_id, params.item_id, body),
    }),
    route({
      method: 'DELETE',
      path: '/v1/lists/:list_id/items/:item_id',
      summary: 'Remove an item',
      data: nothing,
      async handle({ account, params }) {
        if ((await lists.removeItems(account.id, params.list_id, [params.item_id])) === 0)
          throw noSuch('item', params.item_id);
        return {};
      },
    }),
  ];
}

import { z } from 'zod';
import { audioUrl } from '../../../src/linx/funcs.ts';
import { displayName } from '../../base/fields.ts';
import type { Limit } from '../../cluster/shared-limit.ts';
import { station } from '../../services/music/radio-directory.ts';
import { radio } from '../../services/music/radios.ts';
import type { Music } from '../../services/music/service.ts';
import { nothing, type Route, route } from './route.ts';

const radioFields = z.object({ name: displayName, url: audioUrl });

export function radioRoutes({ radios, directory }: Music, calls: Limit): Route[] {
  return [
    route({
      method: 'GET',
      path: '/v1/music/radios',
      summary: 'List your radio stations',
      data: z.object({ radios: z.array(radio) }),
      handle: async ({ account }) => ({ radios: await radios.list(account.id) }),
    }),
    route({
      method: 'GET',
      path: '/v1/music/stations',
      summary: 'Search the public directory of stations',
      query: z.object({ q: z.string().trim().max(200).default('') }),
      data: z.object({ stations: z.array(station) }),
      async handle({ account, query }) {
        await calls.take(account.id);
        return { stations: await directory.search(query.q) };
      },
    }),
    route({
      method: 'POST',
      path: '/v1/music/radios',
      summary: 'Save a station. One of that name is replaced',
      body: radioFields,
      data: radio,
      handle: ({ account, body }) => radios.save(account.id, body),
    }),
    route({
      method: 'GET',
      path: '/v1/music/radios/:radio_id',
      summary: 'Get a station',
      data: radio,
      handle: ({ account, params }) => radios.get(account.id, params.radio_id),
    }),
    route({
      method: 'PUT',
      path: '/v1/music/radios/:radio_id',
      summary: 'Change a station',
      body: radioFields.partial(),
      data: radio,
      handle: ({ account, params, body }) => radios.update(account.id, params.radio_id, body),
    }),
    route({
      method: 'DELETE',
      path: '/v1/music/radios/:radio_id',
      summary: 'Delete a station',
      data: nothing,
      handle: ({ account, params }) => radios.delete(account.id, params.radio_id).then(() => ({})),
    }),
  ];
}

import { z } from 'zod';
import { type Routines, routine, routineFields } from '../../registry/routines/routines.ts';
import { nothing, type Route, route } from './route.ts';
import { refuseTakenPhrases } from './routine-phrases.ts';

export function routineRoutes(routines: Routines): Route[] {
  return [
    route({
      method: 'GET',
      path: '/v1/routines',
      summary: 'List your routines',
      data: z.object({ routines: z.array(routine) }),
      handle: async ({ account }) => ({ routines: await routines.list(account.id) }),
    }),
    route({
      method: 'POST',
      path: '/v1/routines',
      summary: 'Create a routine: several requests that a phrase or a time runs',
      body: routineFields.partial().required({ name: true }),
      data: routine,
      async handle({ account, body }) {
        if (body.enabled !== false) refuseTakenPhrases(body.phrases ?? [], await routines.list(account.id));
        return routines.create(account.id, body);
      },
    }),
    route({
      method: 'GET',
      path: '/v1/routines/:routine_id',
      summary: 'Get a routine',
      data: routine,
      handle: ({ account, params }) => routines.get(account.id, params.routine_id),
    }),
    route({
      method: 'PUT',
      path: '/v1/routines/:routine_id',
      summary: 'Change a routine',
      body: routineFields.partial(),
      data: routine,
      async handle({ account, params: { routine_id }, body }) {
        const { enabled, phrases } = { ...(await routines.get(account.id, routine_id)), ...body };
        const others = (await routines.list(account.id)).filter(({ id }) => id !== routine_id);
        if (enabled && (body.enabled || body.phrases)) refuseTakenPhrases(phrases, others);
        return routines.update(account.id, routine_id, body);
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/routines/:routine_id',
      summary: 'Delete a routine',
      data: nothing,
      handle: ({ account, params }) => routines.delete(account.id, params.routine_id).then(() => ({})),
    }),
  ];
}

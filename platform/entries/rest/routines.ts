import { z } from 'zod';
import { type Routine, type Routines, routine, routineFields } from '../../registry/routines/routines.ts';
import { nothing, type Route, route } from './route.ts';
import { refuseTakenPhrases, unknownRequests } from './routine-checks.ts';

const savedRoutine = routine.extend({
  unknown_requests: z.array(z.string()).describe('Those that only a mapped phrase or a chat model could take'),
});
export type SavedRoutine = z.output<typeof savedRoutine>;

async function viewOfSaved(saved: Routine): Promise<SavedRoutine> {
  return { ...saved, unknown_requests: await unknownRequests(saved) };
}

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
      data: savedRoutine,
      handle: ({ account, body }) => routines.create(account.id, body, refuseTakenPhrases).then(viewOfSaved),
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
      data: savedRoutine,
      handle: ({ account, params, body }) =>
        routines.update(account.id, params.routine_id, body, refuseTakenPhrases).then(viewOfSaved),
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

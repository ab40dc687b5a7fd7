import { z } from 'zod';
import { type Memories, memory, memoryText } from '../../services/memory/memories.ts';
import { nothing, type Route, route } from './route.ts';

export function memoryRoutes(memories: Memories): Route[] {
  return [
    route({
      method: 'GET',
      path: '/v1/memories',
      summary: 'List what your agents remember, the newest first',
      data: z.object({ memories: z.array(memory) }),
      handle: async ({ account }) => ({ memories: await memories.list(account.id) }),
    }),
    route({
      method: 'POST',
      path: '/v1/memories',
      summary: 'Add a memory',
      body: z.object({ text: memoryText }),
      data: memory,
      handle: async ({ account, body }) => (await memories.add(account.id, body.text)).added,
    }),
    route({
      method: 'POST',
      path: '/v1/memories/clear',
      summary: 'Erase all your memories',
      data: nothing,
      handle: ({ account }) => memories.clear(account.id).then(() => ({})),
    }),
    route({
      method: 'DELETE',
      path: '/v1/memories/:memory_id',
      summary: 'Erase a memory',
      data: nothing,
      handle: ({ account, params }) => memories.delete(account.id, params.memory_id).then(() => ({})),
    }),
  ];
}

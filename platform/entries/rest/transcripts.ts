import { z } from 'zod';
import { type Journal, pageQuery } from '../../db/journal.ts';
import { type Route, route } from './route.ts';

const transcript = z.object({
  id: z.int(),
  time: z.string(),
  agent_id: z.string(),
  device_id: z.string(),
  session_id: z.string(),
  text: z.string(),
  reply: z.string(),
  answered_by: z.enum(['rules', 'model']),
  understood: z.boolean().describe('False if nothing could be made of the words'),
});
export type Transcript = z.output<typeof transcript>;
const transcriptFilter = transcript
  .pick({ agent_id: true, device_id: true, session_id: true })
  .extend({ understood: z.stringbool().transform(Number) })
  .partial();

export function transcriptRoutes(transcripts: Journal<'transcripts'>): Route[] {
  return [
    route({
      method: 'GET',
      path: '/v1/transcripts',
      summary: "List the account's turns, newest first",
      query: transcriptFilter.extend(pageQuery),
      data: z.object({ turns: z.array(transcript), next_cursor: z.int().nullable() }),
      async handle({ account, query: { page_size, cursor, ...filter } }) {
        const { rows, next_cursor } = await transcripts.page(account.id, filter, page_size, cursor);
        return { turns: rows.map((row) => ({ ...row, understood: row.understood === 1 })), next_cursor };
      },
    }),
    route({
      method: 'DELETE',
      path: '/v1/transcripts',
      summary: 'Delete the turns that match, or with no filter, all of them',
      // Strict, since a misspelt filter would delete everything.
      query: transcriptFilter.extend({ id: z.coerce.number().int().optional() }).strict(),
      data: z.object({ deleted: z.int() }),
      handle: async ({ account, query }) => ({ deleted: await transcripts.delete(account.id, query) }),
    }),
  ];
}

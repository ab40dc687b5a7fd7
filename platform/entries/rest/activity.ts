import { z } from 'zod';
import { faultReason } from '../../../src/linx/reasons.ts';
import { type Journal, pageQuery } from '../../db/journal.ts';
import type { Db } from '../../db/schema.ts';
import { activity } from '../../registry/activity/log.ts';
import { hourSummary, summarise } from '../../registry/activity/summary.ts';
import { type Route, route } from './route.ts';

const filters = activity.pick({ agent_id: true, device_id: true, mcp_id: true, outcome: true }).partial();

export function activityRoutes(db: Db, journal: Journal<'activity'>): Route[] {
  return [
    route({
      method: 'GET',
      path: '/v1/activity',
      summary: "List the account's calls, newest first",
      query: filters.extend(pageQuery),
      data: z.object({ calls: z.array(activity), next_cursor: z.int().nullable() }),
      async handle({ account, query: { page_size, cursor, ...filter } }) {
        const { rows, next_cursor } = await journal.page(account.id, filter, page_size, cursor);
        const calls = rows.map((row) => ({
          ...row,
          reason: row.outcome === 'failed' ? faultReason(row.detail) : undefined,
        }));
        return { calls, next_cursor };
      },
    }),
    route({
      method: 'GET',
      path: '/v1/activity/summary',
      summary: 'Count those calls, their errors and their time, by the hour',
      query: filters.extend({ hours: z.coerce.number().int().min(1).max(744).default(24) }),
      data: z.object({ hours: z.array(hourSummary) }),
      handle: async ({ account, query: { hours, ...filter } }) => ({
        hours: await summarise(db, journal, { accountId: account.id, hours, filter }),
      }),
    }),
  ];
}

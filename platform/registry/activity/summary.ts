import { sql } from 'kysely';
import { z } from 'zod';
import { hourOf, type Journal, matching } from '../../db/journal.ts';
import type { Db } from '../../db/schema.ts';

export const hourSummary = z.object({
  hour: z.string().describe('When it began'),
  calls: z.int(),
  errors: z.int().describe('The outcomes error and failed'),
  total_ms: z.int(),
  max_ms: z.int(),
});
export type HourSummary = z.output<typeof hourSummary>;

const HOUR_MS = 3_600_000;

/** Counts the calls of each recent hour. An hour with none is left out. */
export async function summarise(
  db: Db,
  journal: Journal<'activity'>,
  { accountId, hours, filter }: { accountId: string; hours: number; filter: { device_id?: string } },
): Promise<HourSummary[]> {
  await journal.flushAll();
  const since = new Date((Math.floor(Date.now() / HOUR_MS) - hours + 1) * HOUR_MS).toISOString();
  const rows = await db
    .selectFrom('activity')
    .select(({ fn }) => [
      hourOf(sql.ref('time')).as('hour'),
      fn.countAll<number>().as('calls'),
      fn.countAll<number>().filterWhere('outcome', 'in', ['error', 'failed']).as('errors'),
      fn.sum<number>('duration_ms').as('total_ms'),
      fn.max('duration_ms').as('max_ms'),
    ])
    .where((eb) => matching(eb, accountId, filter))
    .where(hourOf(sql.ref('time')), '>=', hourOf(since))
    .where('time', '>=', journal.oldestShown)
    .groupBy('hour')
    .orderBy('hour')
    .execute();
  return rows.map((row) => ({ ...row, hour: `${row.hour}:00:00.000Z` }));
}

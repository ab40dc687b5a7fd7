import { sql } from 'kysely';
import { LOCKS, lockKeyOf } from './advisory-locks.ts';
import { isPostgres } from './migrations/long-keys.ts';
import type { Db } from './schema.ts';

/** Kysely has no other way to tell its driver something about one transaction. */
export const NARROW = 'read committed';

/**
 * A transaction for the writes that calls make, which are most of all writes. It may change only rows that belong to
 * `owner`, or with none, only add rows. On PostgreSQL it overlaps those of other owners, but no ordinary write, and
 * reads do not wait for it.
 */
export function narrowWrite(db: Db, owner: string | undefined, work: (tx: Db) => Promise<unknown>): Promise<unknown> {
  if (!isPostgres(db)) return db.transaction().execute(work);
  return db
    .transaction()
    .setIsolationLevel(NARROW)
    .execute(async (tx) => {
      if (owner !== undefined)
        await sql.raw(`select pg_advisory_xact_lock(${LOCKS.rows}, ${lockKeyOf(owner)})`).execute(tx);
      return work(tx);
    });
}

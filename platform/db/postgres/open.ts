import { Kysely, sql } from 'kysely';
import { messageOf, UserError } from '../../../src/base/errors.ts';
import { MIGRATIONS, migrate } from '../migrate.ts';
import type { Db, Tables } from '../schema.ts';
import { postgresDialect } from './dialect.ts';
import { HELD_LOCKS, LOCKS } from './locks.ts';

/** Opens the database, and makes or migrates its tables. */
export async function openPostgres(url: string): Promise<Db> {
  const patient = new Kysely<Tables>({ dialect: postgresDialect(url, 0) });
  try {
    await refuseUnderOlder(patient);
    await migrate(patient);
    return new Kysely<Tables>({ dialect: postgresDialect(url) });
  } catch (error) {
    throw error instanceof UserError ? error : unusable(error);
  } finally {
    await patient.destroy();
  }
}

async function refuseUnderOlder(db: Db): Promise<void> {
  const older = `select 1 from ${HELD_LOCKS} and classid = ${LOCKS.schema} and objid < ${MIGRATIONS.length}`;
  if ((await sql.raw(older).execute(db)).rows.length > 0)
    throw new UserError(
      'An older Linxbox is serving this --database-url, and this one must migrate its tables. Stop all older ones first.',
    );
}

/** It never names the URL, which may hold a password. */
export function unusable(error: unknown): UserError {
  const cause = error instanceof Error && typeof error.cause === 'string' ? error.cause : messageOf(error);
  return new UserError(`--database-url cannot be used (${cause}). It must name a database that its user owns.`);
}

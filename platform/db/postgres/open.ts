import { Kysely } from 'kysely';
import { messageOf, UserError } from '../../../src/base/errors.ts';
import { migrate } from '../migrate.ts';
import type { Db, Tables } from '../schema.ts';
import { postgresDialect } from './dialect.ts';

/** Opens the database, and makes or migrates its tables. */
export async function openPostgres(url: string): Promise<Db> {
  const db = new Kysely<Tables>({ dialect: postgresDialect(url) });
  try {
    await migrate(db);
    return db;
  } catch (error) {
    await db.destroy();
    throw error instanceof UserError ? error : unusable(error);
  }
}

/** It never names the URL, which may hold a password. */
export function unusable(error: unknown): UserError {
  const cause = error instanceof Error && typeof error.cause === 'string' ? error.cause : messageOf(error);
  return new UserError(`--database-url cannot be used (${cause}). It must name a database that its user owns.`);
}

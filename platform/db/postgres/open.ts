import { Kysely, sql } from 'kysely';
import { messageOf, UserError } from '../../../src/base/errors.ts';
import { HELD_LOCKS, LOCKS } from '../advisory-locks.ts';
import { MIGRATIONS, migrate } from '../migrate.ts';
import type { Db, Tables } from '../schema.ts';
import { postgresDialect } from './dialect.ts';

const FIXES: [RegExp, string][] = [
  [/Invalid URL|URI malformed/i, 'Percent-encode its password, as %2F for "/" and %23 for "#"'],
  [/password/i, "Check its user's name and password"],
  [/pg_hba/, "Admit this machine in the server's pg_hba.conf"],
  [/SSL|certificate/i, "Its sslmode must suit the server's TLS and certificate"],
  [
    /ECONN|ENOTFOUND|EAI_AGAIN|EHOST|ENETUN|timeout|starting up|shutting down/i,
    'Check that PostgreSQL runs there, and its listen_addresses',
  ],
];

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
  const [, fix = 'It must name a database that its user owns'] = FIXES.find(([sign]) => sign.test(cause)) ?? [];
  return new UserError(`--database-url cannot be used (${cause}). ${fix}.`);
}

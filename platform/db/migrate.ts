import type { Kysely } from 'kysely';
import { UserError } from '../../src/base/errors.ts';
import { initial } from './migrations/001-initial.ts';
import { rolesAndFacts } from './migrations/002-roles-and-facts.ts';
import { listsAndRoutines } from './migrations/003-lists-and-routines.ts';
import { albumsPlacesAndGroups } from './migrations/004-albums-places-and-groups.ts';
import { signInsAndMemories } from './migrations/005-sign-ins-and-memories.ts';
import { unmetTurnsAndMoves } from './migrations/006-unmet-turns-and-moves.ts';
import { boards } from './migrations/007-boards.ts';
import { postgresKeys } from './migrations/008-postgres-keys.ts';
import { isPostgres } from './migrations/long-keys.ts';
import type { Db } from './schema.ts';

export type Migration = (db: Kysely<unknown>) => Promise<void>;

/** The database's version is how many of these it has had. A released one never changes: add another. */
export const MIGRATIONS: readonly Migration[] = [
  initial,
  rolesAndFacts,
  listsAndRoutines,
  albumsPlacesAndGroups,
  signInsAndMemories,
  unmetTurnsAndMoves,
  boards,
  postgresKeys,
];

/** Kysely's own migrator uses no transaction on SQLite, so a power cut could leave half a schema. This is all or nothing. */
export async function migrate(db: Db, migrations: readonly Migration[] = MIGRATIONS): Promise<void> {
  await db.transaction().execute(async (tx) => {
    await tx.schema
      .createTable('schema_version')
      .ifNotExists()
      .addColumn('id', 'integer', (column) => column.primaryKey())
      .addColumn('version', 'integer', (column) => column.notNull())
      .execute();
    const { version = 0 } = (await tx.selectFrom('schema_version').select('version').executeTakeFirst()) ?? {};
    if (version === migrations.length) return;
    if (version > migrations.length) {
      const flag = isPostgres(db) ? '--database-url' : '--data-dir';
      throw new UserError(`${flag} was written by a newer Linxbox, and is left as it is. Upgrade this one.`);
    }
    for (const migration of migrations.slice(version)) await migration(tx as unknown as Kysely<unknown>);
    await tx
      .insertInto('schema_version')
      .values({ id: 1, version: migrations.length })
      .onConflict((conflict) => conflict.column('id').doUpdateSet({ version: migrations.length }))
      .execute();
  });
}

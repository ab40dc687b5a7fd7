import { type Kysely, PostgresAdapter, type RawBuilder, sql } from 'kysely';

export function isPostgres<Tables>(db: Kysely<Tables>): boolean {
  return db.getExecutor().adapter instanceof PostgresAdapter;
}

/** A unique key whose last column may be long. PostgreSQL indexes at most 2,700 bytes of a row, so there that is hashed. */
export function longKey<Tables>(db: Kysely<Tables>, ...columns: string[]): RawBuilder<unknown> {
  return sql.join(
    columns.map((name) => (name === columns.at(-1) && isPostgres(db) ? sql`md5(${sql.ref(name)})` : sql.ref(name))),
  );
}

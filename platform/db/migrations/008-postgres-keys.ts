import type { Kysely } from 'kysely';
import { addIndex } from './columns.ts';
import { isPostgres, longKey } from './long-keys.ts';

/** Replaces the indexes whose rows may be too long for PostgreSQL. On SQLite it does nothing. */
export async function postgresKeys(db: Kysely<unknown>): Promise<void> {
  if (!isPostgres(db)) return;
  const keys = [
    ['names', 'names_key', ['scope', 'list', 'name']],
    ['todos', 'todos_unique_in_list', ['list_id', 'name_key']],
  ] as const;
  for (const [table, name, columns] of keys) {
    await db.schema.alterTable(table).dropConstraint(name).execute();
    await db.schema
      .createIndex(name)
      .on(table)
      .unique()
      .expression(longKey(db, ...columns))
      .execute();
  }
  await db.schema.dropIndex('servers_by_status_created_at_id_tag_keys_search_text').execute();
  await addIndex(db, 'servers', 'status', 'created_at', 'id');
}

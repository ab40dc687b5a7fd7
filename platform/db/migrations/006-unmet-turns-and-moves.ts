import type { Kysely } from 'kysely';

export async function unmetTurnsAndMoves(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .alterTable('transcripts')
    .addColumn('understood', 'integer', (column) => column.notNull().defaultTo(1))
    .execute();
  await db.schema.alterTable('servers').addColumn('moved_at', 'text').execute();
}

import type { Kysely } from 'kysely';
import { owner, required, withTexts } from './columns.ts';

export async function boards(db: Kysely<unknown>): Promise<void> {
  await withTexts(db.schema.createTable('boards'), 'language', 'base_url', 'state')
    .addColumn('device_ref', 'text', (column) => owner('devices')(column).primaryKey())
    .addColumn('client_hash', 'text', (column) => column.unique())
    .addColumn('is_encrypted', 'integer', required)
    .execute();
}

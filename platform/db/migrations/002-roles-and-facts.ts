import type { Kysely } from 'kysely';
import { withTexts } from './columns.ts';

export async function rolesAndFacts(db: Kysely<unknown>): Promise<void> {
  await withTexts(db.schema.createTable('facts'), 'name', 'value')
    .addPrimaryKeyConstraint('facts_key', ['name'])
    .execute();
}

import type { Kysely } from 'kysely';
import { owner, required, withTexts } from './columns.ts';

export async function rolesAndFacts(db: Kysely<unknown>): Promise<void> {
  await withTexts(db.schema.createTable('facts'), 'name', 'value')
    .addPrimaryKeyConstraint('facts_key', ['name'])
    .execute();
  // No reference to instances: a role must still end after its instance is deleted.
  await withTexts(db.schema.createTable('role_sources'), 'prompt_hash', 'instance_id')
    .addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement())
    .addColumn('device_ref', 'text', owner('devices'))
    .addColumn('held', 'integer', required)
    .addColumn('ended', 'integer', required)
    .addUniqueConstraint('role_sources_unique', ['device_ref', 'prompt_hash'])
    .execute();
  await db.schema.alterTable('instances').addColumn('tool_pins', 'text').execute();
  await db.schema.alterTable('instances').addColumn('tool_config_size', 'integer').execute();
}

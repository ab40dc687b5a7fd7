import { type Kysely, sql } from 'kysely';
import { addIndex, owner, required, stampedTable, withTexts } from './columns.ts';

export async function albumsPlacesAndGroups(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .alterTable('tracks')
    .addColumn('details', 'text', (column) => column.notNull().defaultTo('{}'))
    .execute();
  await sql`update tracks set position = position / 1000 * 10000 + position % 1000`.execute(db);

  // Names now differ as they are written. The first step keeps a new key from meeting an old one.
  for (const table of ['playlists', 'radios'].map(sql.table)) {
    const { rows } = await sql<{ id: string; name: string }>`select id, name from ${table}`.execute(db);
    await sql`update ${table} set name_key = ' ' || id`.execute(db);
    for (const { id, name } of rows)
      await sql`update ${table} set name_key = ${name.trim().normalize('NFKC').toLowerCase()} where id = ${id}`.execute(
        db,
      );
  }

  await db.schema.alterTable('feeds').addColumn('is_news', 'integer').execute();

  await withTexts(db.schema.createTable('places'), 'series', 'item', 'updated_at')
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('seconds', 'integer', required)
    .addColumn('finished', 'integer', required)
    .addColumn('speed', 'double precision', required)
    .addPrimaryKeyConstraint('places_key', ['account_id', 'series', 'item'])
    .execute();
  await addIndex(db, 'places', 'account_id', 'updated_at');

  await withTexts(stampedTable(db, 'groups'), 'name', 'name_key')
    .addColumn('account_id', 'text', owner('accounts'))
    .addUniqueConstraint('groups_unique', ['account_id', 'name_key'])
    .execute();
  await db.schema
    .createTable('group_members')
    .addColumn('group_id', 'text', owner('groups'))
    .addColumn('device_ref', 'text', owner('devices'))
    .addColumn('position', 'integer', required)
    .addPrimaryKeyConstraint('group_members_key', ['group_id', 'device_ref'])
    .execute();
  await addIndex(db, 'group_members', 'device_ref');
}

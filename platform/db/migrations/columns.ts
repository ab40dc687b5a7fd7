import { type ColumnDefinitionBuilder, type CreateTableBuilder, type Kysely, sql } from 'kysely';

export function required(column: ColumnDefinitionBuilder): ColumnDefinitionBuilder {
  return column.notNull();
}

/** A column that names the row's owner in `table`. The row goes when its owner does. */
export function owner(table: string): (column: ColumnDefinitionBuilder) => ColumnDefinitionBuilder {
  return (column) => column.notNull().references(`${table}.id`).onDelete('cascade');
}

export function stampedTable(db: Kysely<unknown>, name: string): CreateTableBuilder<string, string> {
  return db.schema
    .createTable(name)
    .addColumn('id', 'text', (column) => column.primaryKey().notNull())
    .addColumn('created_at', 'text', required)
    .addColumn('updated_at', 'text', required);
}

export function withTexts(
  table: CreateTableBuilder<string, string>,
  ...names: string[]
): CreateTableBuilder<string, string> {
  return names.reduce((built, name) => built.addColumn(name, 'text', required), table);
}

export async function addIndex(db: Kysely<unknown>, table: string, ...columns: string[]): Promise<void> {
  await db.schema
    .createIndex(`${table}_by_${columns.join('_')}`)
    .on(table)
    .columns(columns)
    .execute();
}

/** For a journal, which is pruned and summed by the hour. With `more`, a sum reads the index alone. */
export async function addHourIndex(db: Kysely<unknown>, table: string, ...more: string[]): Promise<void> {
  await db.schema
    .createIndex(`${table}_by_hour`)
    .on(table)
    .expression(sql`account_id, substr(time, 1, 13), ${sql.join(['time', ...more].map(sql.ref))}`)
    .execute();
}

/** For a journal, whose device ids match in any letter case. */
export async function addDeviceIndex(db: Kysely<unknown>, table: string): Promise<void> {
  await db.schema
    .createIndex(`${table}_by_device`)
    .on(table)
    .expression(sql`account_id, lower(device_id), id`)
    .execute();
}

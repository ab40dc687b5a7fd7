import { type Kysely, sql } from 'kysely';
import { addIndex, owner, required, stampedTable, withTexts } from './columns.ts';

export async function listsAndRoutines(db: Kysely<unknown>): Promise<void> {
  await withTexts(stampedTable(db, 'lists'), 'name', 'name_key')
    .addColumn('account_id', 'text', owner('accounts'))
    .addUniqueConstraint('lists_unique', ['account_id', 'name_key'])
    .execute();
  // Each account's one list becomes its to-do list, which takes the account's id as its own.
  await sql`insert into lists (id, created_at, updated_at, name, name_key, account_id)
    select account_id, min(created_at), min(created_at), 'To-do', 'todo', account_id from todos group by account_id`.execute(
    db,
  );
  // SQLite cannot change a table's unique constraint, so the items move to a new table.
  await db.schema.alterTable('todos').renameTo('old_todos').execute();
  await withTexts(stampedTable(db, 'todos'), 'name', 'name_key')
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('list_id', 'text', owner('lists'))
    .addColumn('done', 'integer', required)
    .addColumn('position', 'integer', required)
    .addUniqueConstraint('todos_unique_in_list', ['list_id', 'name_key'])
    .execute();
  await sql`insert into todos (id, created_at, updated_at, name, name_key, account_id, list_id, done, position)
    select id, created_at, updated_at, name, name_key, account_id, account_id, 0, row_number() over (order by created_at)
    from old_todos`.execute(db);
  await db.schema.dropTable('old_todos').execute();
  await addIndex(db, 'todos', 'account_id');

  await withTexts(db.schema.createTable('routines'), 'id', 'created_at', 'updated_at', 'definition')
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('position', 'integer', required)
    .addColumn('is_timed', 'integer', required)
    .addColumn('last_run', 'text')
    .addPrimaryKeyConstraint('routines_key', ['account_id', 'id'])
    .execute();
  await db.schema.alterTable('accounts').addColumn('own_routines', 'integer').execute();
}

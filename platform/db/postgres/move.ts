import { hash } from 'node:crypto';
import { type Kysely, sql } from 'kysely';
import { UserError } from '../../../src/base/errors.ts';
import type { Db } from '../schema.ts';

/** PostgreSQL takes 65,535 values in a statement, and the widest table has about 20 columns. */
const BATCH_ROWS = 500;

type Row = Record<string, unknown>;
type AnyDb = Kysely<Record<string, Row>>;

/** How many rows a table has, and a sum of their hashes, which does not depend on their order. */
class Tally {
  rows = 0;
  sum = 0n;

  add(rows: Row[]): void {
    this.rows += rows.length;
    for (const row of rows) this.sum += BigInt(`0x${hash('sha256', JSON.stringify(row, Object.keys(row).sort()))}`);
  }
}

/** Copies every row, and reads it back. It is one transaction, so a failure leaves `to` empty. Gives each table's rows. */
export async function copyDatabase(from: Db, to: Db): Promise<Map<string, number>> {
  // A table refers only to those that were made before it.
  const { rows: tables } = await sql<{ name: string; has_counter: number }>`
    select name, sql like '%autoincrement%' as has_counter from sqlite_master
    where type = 'table' and name not like 'sqlite_%' and name != 'schema_version' order by rowid`.execute(from);
  return (to as unknown as AnyDb).transaction().execute(async (tx) => {
    for (const { name } of tables)
      if (await tx.selectFrom(name).selectAll().limit(1).executeTakeFirst())
        throw new UserError(`--database-url is not empty (it has ${name}), and is left as it is. Name a new database.`);
    const counts = new Map<string, number>();
    for (const { name, has_counter } of tables) {
      const [written, read] = [await copyTable(from as unknown as AnyDb, tx, name), await tallyOf(tx, name)];
      if (written.sum !== read.sum || written.rows !== read.rows)
        throw new UserError(`The copy of "${name}" differs from the original, so nothing was moved.`);
      if (has_counter)
        await sql`select setval(pg_get_serial_sequence(${name}, 'id'), max(id)) from ${sql.table(name)}`.execute(tx);
      counts.set(name, read.rows);
    }
    return counts;
  });
}

async function copyTable(from: AnyDb, to: AnyDb, table: string): Promise<Tally> {
  const tally = new Tally();
  const all = from.selectFrom(table).selectAll().select('rowid as _rowid').orderBy('rowid').limit(BATCH_ROWS);
  for (
    let batch = await all.execute();
    batch.length > 0;
    batch = await all.where('rowid', '>', batch.at(-1)?._rowid).execute()
  ) {
    const rows = batch.map(({ _rowid, ...row }) => row);
    await to.insertInto(table).values(rows).execute();
    tally.add(rows);
  }
  return tally;
}

async function tallyOf(tx: AnyDb, table: string): Promise<Tally> {
  const tally = new Tally();
  const next = async (): Promise<Row[]> => (await sql<Row>`fetch ${sql.lit(BATCH_ROWS)} from copied`.execute(tx)).rows;
  await sql`declare copied cursor for select * from ${sql.table(table)}`.execute(tx);
  for (let rows = await next(); rows.length > 0; rows = await next()) tally.add(rows);
  await sql`close copied`.execute(tx);
  return tally;
}

import type { Db, Tables } from './schema.ts';

type Name = Tables['facts']['name'];

export async function readFact(db: Db, name: Name): Promise<string | undefined> {
  return (await db.selectFrom('facts').select('value').where('name', '=', name).executeTakeFirst())?.value;
}

export async function writeFact(db: Db, name: Name, value: string): Promise<void> {
  await db
    .insertInto('facts')
    .values({ name, value })
    .onConflict((conflict) => conflict.column('name').doUpdateSet({ value }))
    .execute();
}

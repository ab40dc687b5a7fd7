import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { openEither } from '../../platform/storage.ts';

/** Every row that a platform has stored, by table. */
export async function storedRows(place) {
  const db = await openEither(place);
  const rows = {};
  for (const { name } of await db.introspection.getTables())
    rows[name] = await db.selectFrom(name).selectAll().execute();
  await db.destroy();
  return rows;
}

/** All that its database could give away. For SQLite that is its files, free pages and all. */
export async function storedText({ dataDir, databaseUrl }) {
  if (databaseUrl) return JSON.stringify(await storedRows({ databaseUrl }));
  const files = readdirSync(dataDir).filter((name) => name.startsWith('linxbox.db'));
  return files.map((name) => readFileSync(join(dataDir, name), 'latin1')).join('');
}

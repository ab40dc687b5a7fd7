import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { MIGRATIONS, migrate } from '../../../platform/db/migrate.ts';
import { openDatabase } from '../../../platform/db/open.ts';
import { restore } from '../../../platform/db/restore.ts';
import { tempDir } from '../../support/system.ts';

const addTable = (name) => (db) => db.schema.createTable(name).addColumn('id', 'text').execute();

async function open(dir) {
  const db = await openDatabase(dir);
  onTestFinished(() => db.destroy());
  return { db, tables: async () => (await db.introspection.getTables()).map(({ name }) => name) };
}

test('migrations are all or nothing, and run once', async () => {
  const { db, tables } = await open(tempDir());
  const before = await tables();
  await expect(migrate(db, [...MIGRATIONS, addTable('next'), addTable('accounts')])).rejects.toThrow('already exists');
  expect(await tables()).toEqual(before);
  await migrate(db, [...MIGRATIONS, addTable('next')]);
  await migrate(db, [...MIGRATIONS, addTable('next')]);
  expect(await tables()).toContain('next');
});

test('a migration takes a backup first, which the older Linxbox can restore', async () => {
  const dir = tempDir();
  await (await openDatabase(dir)).destroy();
  await (await openDatabase(dir, [...MIGRATIONS, addTable('next')])).destroy();
  const backups = readdirSync(join(dir, 'backups'));
  expect(backups).toEqual([`version-${MIGRATIONS.length}.linx`]);
  await restore(dir, join(dir, 'backups', backups[0]));
  expect(await (await open(dir)).tables()).not.toContain('next');
});

test("a newer Linxbox's database is refused", async () => {
  const dir = tempDir();
  await migrate((await open(dir)).db, [...MIGRATIONS, addTable('next')]);
  await expect(openDatabase(dir)).rejects.toThrow('newer Linxbox');
});

test('a damaged database is named, and left as it is', async () => {
  const dir = tempDir();
  const content = 'not a database '.repeat(100);
  writeFileSync(join(dir, 'linxbox.db'), content);
  await expect(openDatabase(dir)).rejects.toThrow(/linxbox.db is damaged/);
  expect(readFileSync(join(dir, 'linxbox.db'), 'utf8')).toBe(content);
  await expect(openDatabase(join(dir, 'linxbox.db', 'under'))).rejects.toThrow(/^--data-dir .* cannot be used/);
});

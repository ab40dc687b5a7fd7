import { chmodSync, copyFileSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { messageOf, UserError } from '../../src/base/errors.ts';
import { renameDurably, writeDurably } from '../../src/base/files.ts';
import { partialPath, removeLeftovers } from '../../src/base/leftovers.ts';
import { backupPath, DATABASE_FILE, KEY_TABLE, using } from './backup.ts';
import { lockDataDir } from './lock.ts';
import { MIGRATIONS } from './migrate.ts';
import { openDatabase } from './open.ts';
import { secretFile } from './secret.ts';
import { Vault } from './vault.ts';

const FILES = [`${DATABASE_FILE}-wal`, `${DATABASE_FILE}-shm`, DATABASE_FILE, 'secret.key'];

/** Replaces nothing until the backup has opened whole. Gives the folder that now holds what was there, if anything was. */
export async function restore(dataDir: string, backup: string): Promise<string | undefined> {
  const unlock = lockDataDir(dataDir);
  removeLeftovers(dataDir);
  const trial = partialPath(join(dataDir, 'restoring'));
  try {
    mkdirSync(trial, { mode: 0o700 });
    await unpack(backup, trial).catch((error) => {
      throw new UserError(
        `${backup} cannot be restored, and nothing was changed: ${messageOf(error).replace(/\.$/, '')}.`,
      );
    });
    const old = FILES.filter((name) => existsSync(join(dataDir, name)));
    const aside = old.length > 0 ? backupPath(dataDir, 'replaced').replace(/\.linx$/, `-${process.pid}`) : undefined;
    if (aside) mkdirSync(aside, { recursive: true, mode: 0o700 });
    for (const name of old) renameSync(join(dataDir, name), join(aside ?? '', name));
    for (const name of ['secret.key', DATABASE_FILE]) renameDurably(join(trial, name), join(dataDir, name));
    return aside;
  } finally {
    rmSync(trial, { recursive: true, force: true });
    unlock();
  }
}

/** Turns a backup into a data folder at `dir`, and opens that as the platform would, to check it. */
async function unpack(backup: string, dir: string): Promise<void> {
  const file = join(dir, DATABASE_FILE);
  copyFileSync(backup, file);
  chmodSync(file, 0o600);
  const key = using(new Sqlite(file), (db) => {
    const verdict = db.pragma('integrity_check(1)', { simple: true });
    if (verdict !== 'ok') throw new Error(`it is damaged (${verdict})`);
    if (!db.prepare('select 1 from sqlite_master where name = ?').get(KEY_TABLE))
      throw new Error('"backup" did not write it');
    const version = Number(db.prepare('select version from schema_version').pluck().get());
    if (version > MIGRATIONS.length) throw new Error('it was written by a newer Linxbox. Upgrade this one');
    const secret = db.prepare(`select secret from ${KEY_TABLE}`).pluck().get();
    db.exec(`pragma secure_delete = on; drop table ${KEY_TABLE}`);
    return secret;
  });
  if (typeof key === 'string') writeDurably(secretFile({ dataDir: dir }), key);
  const db = await openDatabase(dir);
  await Vault.open(db, { dataDir: dir }).finally(() => db.destroy());
}

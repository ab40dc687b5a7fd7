import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { messageOf, UserError } from '../../src/base/errors.ts';
import { renameDurably } from '../../src/base/files.ts';
import { partialPath } from '../../src/base/leftovers.ts';
import { secretFile } from './secret.ts';

export const DATABASE_FILE = 'linxbox.db';
/** A backup is a copy of the database with this extra table, which holds the secret key. */
export const KEY_TABLE = 'backup_key';

const VERSIONS_KEPT = 3;

export function backupPath(dataDir: string, kind: string): string {
  return join(dataDir, 'backups', `${kind}-${new Date().toISOString().replace(/[-:]|\.\d+/g, '')}.linx`);
}

/** There is one for each of the last few versions, so a migration that fails at every start does not fill the disk. */
export function backUpVersion(dataDir: string, version: number): void {
  writeBackup(dataDir, join(dataDir, 'backups', `version-${version}.linx`), true);
  for (let old = version - VERSIONS_KEPT; old > 0; old--)
    rmSync(join(dataDir, 'backups', `version-${old}.linx`), { force: true });
}

/** One moment of the data folder, in one file. It never migrates, and the platform may be serving. */
export function writeBackup(dataDir: string, target: string, replaces: boolean = false): void {
  const source = join(dataDir, DATABASE_FILE);
  if (!existsSync(source)) throw new UserError(`There is no ${source} to back up. Check --data-dir.`);
  if (!replaces && existsSync(target)) throw new UserError(`${target} exists, and is left as it is. Name a new file.`);
  const partial = partialPath(target);
  try {
    mkdirSync(dirname(target), { recursive: true, mode: 0o700 });
    appendFileSync(partial, '', { mode: 0o600 });
    using(new Sqlite(source, { fileMustExist: true, timeout: 10_000 }), (db) =>
      db.prepare('vacuum into ?').run(partial),
    );
    const key = existsSync(secretFile({ dataDir })) ? readFileSync(secretFile({ dataDir }), 'utf8') : null;
    using(new Sqlite(partial), (db) => db.prepare(`create table ${KEY_TABLE} as select ? as secret`).run(key));
    renameDurably(partial, target);
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
    throw new UserError(`The backup could not be written to ${target}: ${messageOf(error)}.`);
  }
}

export function using<Result>(db: Sqlite.Database, work: (db: Sqlite.Database) => Result): Result {
  try {
    return work(db);
  } finally {
    db.close();
  }
}

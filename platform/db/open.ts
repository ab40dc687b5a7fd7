import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import {
  CompiledQuery,
  type DatabaseConnection,
  Kysely,
  SqliteAdapter,
  SqliteDriver,
  SqliteIntrospector,
  SqliteQueryCompiler,
} from 'kysely';
import { LRUCache } from 'lru-cache';
import { codeOf, messageOf, UserError } from '../../src/base/errors.ts';
import { isDiskFault } from '../base/errors.ts';
import { backUpVersion, DATABASE_FILE } from './backup.ts';
import { MIGRATIONS, type Migration, migrate } from './migrate.ts';
import type { Db, Tables } from './schema.ts';

const STATEMENT_CHARS = 50_000;
const PRAGMAS = [
  'journal_mode = WAL',
  'synchronous = FULL',
  'foreign_keys = ON',
  'secure_delete = ON',
  // Without this, each insert of many rows writes a scratch file in order to be able to roll back.
  'temp_store = MEMORY',
];

/** `user add` writes while the platform serves. A transaction that read first could not wait for that writer. */
class WriteLockingDriver extends SqliteDriver {
  override async beginTransaction(connection: DatabaseConnection): Promise<void> {
    await connection.executeQuery(CompiledQuery.raw('begin immediate'));
  }

  /** On a full disk SQLite has rolled back by itself, and its complaint about that would hide the cause. */
  override async rollbackTransaction(connection: DatabaseConnection): Promise<void> {
    await super.rollbackTransaction(connection).catch((error) => {
      if (!messageOf(error).includes('no transaction is active')) throw error;
    });
  }
}

/** Opens the data folder's database, creating it as needed. A migration takes a backup first. */
export async function openDatabase(dataDir: string, migrations: readonly Migration[] = MIGRATIONS): Promise<Db> {
  const file = join(dataDir, DATABASE_FILE);
  let database: Sqlite.Database | undefined;
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
    // SQLite would make the file readable by all. Its journal files take this one's mode.
    if (!existsSync(file)) appendFileSync(file, '', { mode: 0o600 });
    database = new Sqlite(file, { timeout: 10_000 });
    for (const pragma of PRAGMAS) database.pragma(pragma);
    const db = kyselyOn(database);
    const version = versionOf(database);
    if (version > 0 && version < migrations.length) backUpVersion(dataDir, version);
    await migrate(db, migrations);
    return db;
  } catch (error) {
    database?.close();
    if (error instanceof UserError) throw error;
    if (/^SQLITE_(NOTADB|CORRUPT)/.test(codeOf(error) ?? '')) {
      throw new UserError(`${file} is damaged (${messageOf(error)}), and is left as it is. Restore it from a backup.`);
    }
    if (isDiskFault(error))
      throw new UserError(`${file} cannot be written (${messageOf(error)}). Free some space on its disk.`);
    throw new UserError(
      `--data-dir ${dataDir} cannot be used (${messageOf(error)}). Name a folder that you can write to.`,
    );
  }
}

function versionOf(database: Sqlite.Database): number {
  const isNew = !database.prepare("select 1 from sqlite_master where name = 'schema_version'").get();
  return isNew ? 0 : Number(database.prepare('select version from schema_version').pluck().get());
}

function kyselyOn(sqlite: Sqlite.Database): Db {
  // Preparing a statement costs more than running it, and Kysely would do so for every query.
  const statements = new LRUCache<string, Sqlite.Statement>({
    maxSize: STATEMENT_CHARS,
    sizeCalculation: (_statement, sql) => sql.length,
    memoMethod: (sql) => sqlite.prepare(sql),
  });
  const database = {
    prepare: (sql: string) => statements.memo(sql),
    close: () => sqlite.close(),
    get inTransaction(): boolean {
      return sqlite.inTransaction;
    },
  };
  return new Kysely<Tables>({
    dialect: {
      createDriver: () => new WriteLockingDriver({ database }),
      createAdapter: () => new SqliteAdapter(),
      createIntrospector: (db) => new SqliteIntrospector(db),
      createQueryCompiler: () => new SqliteQueryCompiler(),
    },
  });
}

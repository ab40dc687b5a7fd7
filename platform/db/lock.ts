import { appendFileSync, existsSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { codeOf, messageOf, UserError } from '../../src/base/errors.ts';
import { isDiskFault } from '../base/errors.ts';

/**
 * Lets one platform serve a data folder, as each keeps its agents and links in memory. SQLite's file lock goes with
 * the process, even one that is killed. Gives the function that releases it.
 */
export function lockDataDir(dataDir: string, fix: string = 'Stop it first'): () => void {
  const file = join(dataDir, 'serve.lock');
  let lock: Sqlite.Database | undefined;
  makeDataDir(dataDir);
  try {
    // Closing any other handle on the file would drop a lock that this process holds, so only a new file is opened.
    if (!existsSync(file)) appendFileSync(file, '', { mode: 0o600 });
    lock = new Sqlite(file, { timeout: 0 });
    lock.exec('pragma journal_mode = memory; begin exclusive');
  } catch (error) {
    lock?.close();
    if (codeOf(error) === 'SQLITE_BUSY') throw new UserError(`Linxbox is already running on ${dataDir}. ${fix}.`);
    if (isDiskFault(error))
      throw new UserError(`${file} cannot be written (${messageOf(error)}). Free some space on its disk.`);
    throw unusable(dataDir, error);
  }
  return () => void lock.close();
}

export function makeDataDir(dataDir: string): void {
  try {
    mkdirSync(dataDir, { recursive: true, mode: 0o700 });
  } catch (error) {
    throw unusable(dataDir, error);
  }
}

function unusable(dataDir: string, error: unknown): UserError {
  return new UserError(
    `--data-dir ${dataDir} cannot be used (${messageOf(error)}). Name a folder that you can write to.`,
  );
}

import { execFile } from 'node:child_process';
import { readdir, rm, stat, statfs } from 'node:fs/promises';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { messageOf } from '../../src/base/errors.ts';
import type { Logger } from '../../src/base/log.ts';
import { backupPath, DATABASE_FILE } from './backup.ts';

const DAY_MS = 86_400_000;
/** Matches a daily backup's name. Backups are numbered, as the clock cannot be trusted to say which are the oldest. */
const DAILY = /^daily-(\d+)-\d{8}T\d{6}Z\.linx$/;

/** Makes a backup once a day, and removes those past the last few. Backups of other names are never touched. */
export class DailyBackups {
  readonly #dataDir: string;
  readonly #kept: number;
  readonly #log: Logger;
  #lastFault: string | undefined;

  constructor(dataDir: string, kept: number, log: Logger) {
    this.#dataDir = dataDir;
    this.#kept = kept;
    this.#log = log;
  }

  /** Never fails: a fault is logged, and the next call tries again. */
  async makeIfDue(signal: AbortSignal): Promise<void> {
    if (this.#kept === 0) return;
    try {
      await this.#make(signal);
      this.#lastFault = undefined;
    } catch (error) {
      const fault = (error as { stderr?: string }).stderr?.trim() || messageOf(error);
      if (!signal.aborted && fault !== this.#lastFault) this.#log.warn(`The daily backup failed: ${fault}`);
      this.#lastFault = fault;
    }
  }

  async #make(signal: AbortSignal): Promise<void> {
    const folder = join(this.#dataDir, 'backups');
    const numberOf = (name: string | undefined): number => Number(DAILY.exec(name ?? '')?.[1] ?? 0);
    const all = await readdir(folder).catch((): string[] => []);
    const older = all.filter((name) => DAILY.test(name)).sort((a, b) => numberOf(b) - numberOf(a));
    const [newest] = older;
    if (newest && Math.abs(Date.now() - timeOf(newest)) < DAY_MS) return;

    const [{ size }, { bavail, bsize }] = [await stat(join(this.#dataDir, DATABASE_FILE)), await statfs(this.#dataDir)];
    if (bavail * bsize < 2 * size) throw new Error('it would leave too little room on the disk');
    const target = backupPath(this.#dataDir, `daily-${String(numberOf(newest) + 1).padStart(5, '0')}`);
    // In a process of its own, as SQLite would hold up every request while it copies.
    const command = [
      createRequire(import.meta.url).resolve('#platform'),
      'backup',
      target,
      '--data-dir',
      this.#dataDir,
    ];
    await promisify(execFile)(process.execPath, command, { signal, env: { PATH: process.env.PATH } });
    for (const name of older.slice(this.#kept - 1)) await rm(join(folder, name));
  }
}

function timeOf(name: string): number {
  return Date.parse(name.replace(/^.*-(\d{4})(\d\d)(\d\d)T(\d\d)(\d\d)(\d\d)Z.*$/, '$1-$2-$3T$4:$5:$6Z'));
}

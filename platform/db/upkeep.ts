import { messageOf } from '../../src/base/errors.ts';
import type { Logger } from '../../src/base/log.ts';
import type { PlatformSettings } from '../base/settings.ts';
import { DailyBackups } from './daily-backups.ts';
import type { Db } from './schema.ts';
import { READING_MS, settleClock } from './settled-clock.ts';

interface Prunable {
  prune(settledTime: number | undefined): Promise<void>;
}

/** What is done to the data folder every ten minutes: old rows are pruned, and the daily backup is made when due. */
export class Upkeep {
  readonly #db: Db;
  readonly #journals: readonly Prunable[];
  readonly #backups: DailyBackups;
  readonly #log: Logger;
  readonly #stopped = new AbortController();
  #timer: NodeJS.Timeout | undefined;
  #backingUp: Promise<void> | undefined;

  constructor(
    db: Db,
    journals: readonly Prunable[],
    { dataDir, databaseUrl, dailyBackups }: PlatformSettings,
    log: Logger,
  ) {
    this.#db = db;
    this.#journals = journals;
    this.#backups = new DailyBackups(dataDir, databaseUrl ? 0 : dailyBackups, log);
    this.#log = log;
  }

  /**
   * A start takes no reading of the clock, or a platform that keeps crashing would soon believe a wrong one. Of several
   * nodes, only the one for which `isOurs` reads it and prunes by age. Each trims the accounts that it has added to.
   */
  async start(isOurs: () => Promise<boolean>): Promise<void> {
    await this.#round(undefined);
    const next = async (): Promise<void> => this.#round((await isOurs()) ? await settleClock(this.#db) : undefined);
    this.#timer = setInterval(
      () => next().catch((error) => this.#log.warn(`Upkeep failed: ${messageOf(error)}`)),
      READING_MS,
    );
    this.#timer.unref();
  }

  async stop(): Promise<void> {
    clearInterval(this.#timer);
    this.#stopped.abort();
    await this.#backingUp;
  }

  async #round(settledTime: number | undefined): Promise<void> {
    for (const journal of this.#journals) await journal.prune(settledTime);
    // No backup is made of a database with no account: the real one may be on a disk that is not mounted.
    if (!(await this.#db.selectFrom('accounts').select('id').executeTakeFirst())) return;
    this.#backingUp ??= this.#backups.makeIfDue(this.#stopped.signal).finally(() => (this.#backingUp = undefined));
  }
}

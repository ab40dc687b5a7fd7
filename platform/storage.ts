import { removeLeftovers } from '../src/base/leftovers.ts';
import type { PlatformSettings } from './base/settings.ts';
import { lockDataDir } from './db/lock.ts';
import { openDatabase } from './db/open.ts';
import type { Db } from './db/schema.ts';
import { Vault } from './db/vault.ts';

export interface Storage {
  db: Db;
  vault: Vault;
  /** Resolves if another platform has taken the database while this one could not reach it. */
  lost: Promise<void>;
  close(): Promise<void>;
}

/** PostgreSQL's client is loaded only for a platform that uses it. */
export async function openEither({
  dataDir,
  databaseUrl,
}: Pick<PlatformSettings, 'dataDir' | 'databaseUrl'>): Promise<Db> {
  return databaseUrl ? (await import('./db/postgres/open.ts')).openPostgres(databaseUrl) : openDatabase(dataDir);
}

/** Opens the data folder and the database for the one platform that may serve them. */
export async function openStorage(settings: PlatformSettings): Promise<Storage> {
  const closers: (() => unknown)[] = [];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  let onLost = (): void => {};
  const lost = new Promise<void>((resolve) => (onLost = resolve));
  try {
    // The locks come first, or a newer Linxbox would migrate the database under one that still serves it.
    closers.push(lockDataDir(settings.dataDir));
    removeLeftovers(settings.dataDir);
    if (settings.databaseUrl)
      closers.push(await (await import('./db/postgres/lock.ts')).lockDatabase(settings.databaseUrl, onLost));
    const db = await openEither(settings);
    closers.push(() => db.destroy());
    return { db, vault: await Vault.open(db, settings), lost, close };
  } catch (error) {
    await close();
    throw error;
  }
}

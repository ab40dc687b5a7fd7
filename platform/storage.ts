import { removeLeftovers } from '../src/base/leftovers.ts';
import type { Logger } from '../src/base/log.ts';
import type { PlatformSettings } from './base/settings.ts';
import { Cluster } from './cluster/cluster.ts';
import { lockDataDir, makeDataDir } from './db/lock.ts';
import { openDatabase } from './db/open.ts';
import type { Db } from './db/schema.ts';
import { secretKey } from './db/secret.ts';
import { Vault } from './db/vault.ts';

export interface Storage {
  db: Db;
  vault: Vault;
  cluster: Cluster;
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

/** Opens the data folder and the database for a platform that may serve them, and for a node, NATS. */
export async function openStorage(settings: PlatformSettings, log: Logger): Promise<Storage> {
  const { dataDir, databaseUrl, natsUrl: natsUrls } = settings;
  const closers: (() => unknown)[] = [];
  const close = async (): Promise<void> => {
    for (const closer of closers.splice(0).reverse()) await closer();
  };
  let onLost = (): void => {};
  const lost = new Promise<void>((resolve) => (onLost = resolve));
  try {
    // The locks come first, or a newer Linxbox would migrate the database under one that still serves it.
    if (natsUrls) makeDataDir(dataDir);
    else closers.push(lockDataDir(dataDir, 'Stop it, or give this one its own --data-dir'));
    removeLeftovers(dataDir);
    if (databaseUrl) {
      const { lockDatabase } = await import('./db/postgres/serve-lock.ts');
      closers.push(await lockDatabase(databaseUrl, natsUrls !== undefined, onLost));
    }
    const db = await openEither(settings);
    closers.push(() => db.destroy());
    if (!databaseUrl || !natsUrls)
      return { db, vault: await Vault.open(db, settings), cluster: new Cluster(), lost, close };

    // Of two first nodes with different keys, the later must see the earlier's.
    const vault = await db.transaction().execute((tx) => Vault.open(tx, settings));
    const { ClusterNode } = await import('./cluster/node/node.ts');
    const cluster = await ClusterNode.open({ natsUrls, databaseUrl, key: secretKey(settings, 'nodes'), log });
    closers.push(() => cluster.close());
    return { db, vault, cluster, lost, close };
  } catch (error) {
    await close();
    throw error;
  }
}

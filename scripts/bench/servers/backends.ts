import { randomBytes } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { benchDir } from '../harness.ts';
import type { Daemon } from './daemon.ts';
import { startNats } from './nats.ts';
import { type Postgres, startPostgres } from './postgres.ts';

/** What the nodes of one platform share. */
export interface Backends {
  postgres: Postgres;
  nats: Daemon & { url: string };
  /** It makes a platform one of the nodes. */
  env: Record<string, string>;
  close(): Promise<void>;
}

export async function startBackends(): Promise<Backends> {
  const [postgres, nats, key] = [await startPostgres(true), await startNats(), join(benchDir(), 'key')];
  writeFileSync(key, randomBytes(32).toString('hex'));
  const env = { LINX_DATABASE_URL: postgres.url, LINX_NATS_URL: nats.url, LINX_SECRET_KEY_FILE: key };
  return { postgres, nats, env, close: () => nats.stop().then(postgres.remove) };
}

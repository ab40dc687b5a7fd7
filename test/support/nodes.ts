import { randomUUID } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import pg from 'pg';
import { expect, onTestFinished } from 'vitest';
import { startNats } from '../../scripts/bench/servers/nats.ts';
import { POSTGRES_BIN, startPostgres } from '../../scripts/bench/servers/postgres.ts';
import { startPlatform } from './platform.ts';
import { databaseOn } from './postgres.ts';
import { needs, tempDir } from './system.ts';

/** A PostgreSQL and a NATS of the test's own, and the flags of a node on them. */
export async function startBackends(context, natsFlags) {
  context.skip(!POSTGRES_BIN, 'needs `sudo apt install postgresql`');
  needs(context, 'nats-server');
  const [postgres, nats, secretKeyFile] = [await startPostgres(), await startNats(natsFlags), join(tempDir(), 'key')];
  onTestFinished(() => nats.stop().then(postgres.remove));
  writeFileSync(secretKeyFile, randomUUID());
  const databaseUrl = await databaseOn(postgres.url, 'linx');
  return { postgres, nats, flags: { databaseUrl, natsUrl: nats.url, secretKeyFile, allowPrivateUpstreams: true } };
}

/** Three nodes in this process, and one user as a client of each. `flagsOf` gives a node's own flags. */
export async function startNodes(context, flagsOf = () => ({})) {
  const backends = await startBackends(context);
  const nodes = [];
  for (const at of [0, 1, 2])
    nodes.push(await startPlatform({ ...backends.flags, ...(await flagsOf(at, nodes, backends)) }));
  const user = await nodes[0].addUser('ann', true);
  return { ...backends, nodes, users: nodes.map((node) => node.admit(user)) };
}

/** Holds the advisory lock with these keys, as a slow node would. */
export async function holding(databaseUrl, keys) {
  const client = new pg.Client(databaseUrl).on('error', () => {});
  await client.connect();
  onTestFinished(() => client.end());
  await client.query(`select pg_advisory_lock(${keys})`);
  const waiting = async () => (await client.query('select 1 from pg_locks where not granted')).rowCount;
  return { isAwaited: () => expect.poll(waiting).toBeGreaterThan(0), release: () => client.end() };
}

import { type ChildProcess, execFileSync, spawn } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pg from 'pg';
import { freePort } from './free-port.ts';
import { startNats } from './nats.ts';

const VERSIONS = '/usr/lib/postgresql';
/** Debian keeps the server's programs off the PATH. */
export const POSTGRES_BIN = existsSync(VERSIONS)
  ? readdirSync(VERSIONS)
      .map((version) => `${VERSIONS}/${version}/bin`)
      .findLast((bin) => existsSync(`${bin}/initdb`))
  : undefined;

export async function query(url, text) {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(text).finally(() => client.end());
}

/** A real server of its own, on loopback. */
export async function startPostgres() {
  if (!POSTGRES_BIN) throw new Error('This needs `sudo apt install postgresql`.');
  const dir = mkdtempSync(join(tmpdir(), 'linx-postgres-'));
  // It refuses to run as root.
  const user = process.getuid() === 0 ? { uid: 65_534, gid: 65_534 } : {};
  if (user.uid) chownSync(dir, user.uid, user.gid);
  execFileSync(
    `${POSTGRES_BIN}/initdb`,
    ['-D', dir, '-U', 'linx', '-A', 'trust', '-E', 'UTF8', '--locale=C.UTF-8', '--no-sync'],
    { ...user, cwd: dir },
  );
  const port = await freePort();
  const url = `postgres://linx@127.0.0.1:${port}/postgres`;
  let child: ChildProcess;
  const start = async () => {
    const flags = ['-D', dir, '-h', '127.0.0.1', '-p', String(port), '-k', '', '-F', '-N', '300'];
    child = spawn(`${POSTGRES_BIN}/postgres`, flags, { ...user, cwd: dir, stdio: 'ignore' });
    while (!(await query(url, 'select 1').catch(() => undefined))) {
      if (child.exitCode !== null) throw new Error('PostgreSQL did not start.');
      await sleep(50);
    }
  };
  /** It stops as in a crash, with no checkpoint. */
  const stop = async () => child.exitCode === null && child.kill('SIGQUIT') && (await once(child, 'exit'));
  await start();
  return { url, start, stop, remove: () => stop().then(() => rm(dir, { recursive: true })) };
}

/** The URL of the database that goes by this key on the server. It is made on first use. */
export async function databaseOn(serverUrl, key) {
  const name = `d${hash('md5', key)}`;
  await query(serverUrl, `create database ${name}`).catch((error) => {
    if (error.code !== '42P04') throw error;
  });
  return serverUrl.replace(/\w+$/, name);
}

/**
 * Vitest's global setup. With DATABASE=postgres, each platform that a test starts in its process stores there. With
 * DATABASE=nodes, it is also three nodes behind a balancer.
 */
export async function setup() {
  if (!/^(postgres|nodes)$/.test(process.env.DATABASE ?? '')) return undefined;
  const [{ url, remove }, nats] = [
    await startPostgres(),
    process.env.DATABASE === 'nodes' ? await startNats() : undefined,
  ];
  process.env.TEST_POSTGRES_URL = url;
  if (nats) process.env.TEST_NATS_URL = nats.url;
  return () => Promise.all([remove(), nats?.stop()]);
}

import { execFileSync } from 'node:child_process';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pg from 'pg';
import { Daemon } from './daemon.ts';
import { freePort } from './free-port.ts';

const VERSIONS = '/usr/lib/postgresql';
const NOBODY = 65_534;
/** Debian keeps the server's programs off the PATH. */
export const POSTGRES_BIN = existsSync(VERSIONS)
  ? readdirSync(VERSIONS)
      .map((version) => `${VERSIONS}/${version}/bin`)
      .findLast((bin) => existsSync(`${bin}/initdb`))
  : undefined;

export type Postgres = Daemon & { url: string; remove(): Promise<void> };

export async function query(url: string, text: string): Promise<pg.QueryResult> {
  const client = new pg.Client(url);
  await client.connect();
  return client.query(text).finally(() => client.end());
}

/** With `isDurable`, it flushes to the disk, as a real one does. */
export async function startPostgres(isDurable: boolean = false): Promise<Postgres> {
  if (!POSTGRES_BIN) throw new Error('This needs `sudo apt install postgresql`.');
  const dir = mkdtempSync(join(tmpdir(), 'linx-postgres-'));
  // It refuses to run as root.
  const spawning = { cwd: dir, ...(process.getuid?.() === 0 && { uid: NOBODY, gid: NOBODY }) };
  if (spawning.uid) chownSync(dir, NOBODY, NOBODY);
  const setup = ['-D', dir, '-U', 'linx', '-A', 'trust', '-E', 'UTF8', '--locale=C.UTF-8', '--no-sync'];
  execFileSync(`${POSTGRES_BIN}/initdb`, setup, spawning);
  const port = String(await freePort());
  const url = `postgres://linx@127.0.0.1:${port}/postgres`;
  const daemon = new Daemon({
    command: `${POSTGRES_BIN}/postgres`,
    args: ['-D', dir, '-h', '127.0.0.1', '-p', port, '-k', '', '-N', '300', ...(isDurable ? [] : ['-F'])],
    from: 'postgresql',
    isReady: () => query(url, 'select 1'),
    crashSignal: 'SIGQUIT',
    spawning,
  });
  const remove = (): Promise<void> => daemon.stop().then(() => rmSync(dir, { recursive: true }));
  return Object.assign(await daemon.start(), { url, remove });
}

import pg from 'pg';
import { UserError } from '../../../src/base/errors.ts';
import { CONNECT_MS, LOCKS } from './dialect.ts';
import { unusable } from './open.ts';

const RETRY_MS = 500;
/** The server may take a moment to notice that the last holder has gone. */
const WAIT_MS = 3000;
const LOCK_NOT_AVAILABLE = '55P03';
/** In seconds. They have the server drop, within a minute, the lock of a machine that has lost its power. */
const KEEPALIVES = 'set tcp_keepalives_idle = 20; set tcp_keepalives_interval = 10; set tcp_keepalives_count = 3';

/**
 * Lets one platform serve a database, as each keeps its agents and links in memory. The lock goes with its connection,
 * and is taken again after a restart of the server. If another platform has it by then, `onTaken` is called. Gives the
 * function that releases it.
 */
export async function lockDatabase(url: string, onTaken: () => void): Promise<() => Promise<void>> {
  let [client, isReleased] = [undefined as pg.Client | undefined, false];
  const take = async (): Promise<void> => {
    const own = new pg.Client({
      connectionString: url,
      connectionTimeoutMillis: CONNECT_MS,
      lock_timeout: WAIT_MS,
      keepAlive: true,
    });
    client = own.on('error', () => {});
    try {
      await own.connect();
      await own.query(`${KEEPALIVES}; select pg_advisory_lock(${LOCKS.serve})`);
    } catch (error) {
      await own.end();
      throw error;
    }
    own.once('end', retake);
  };
  const retake = (): void => {
    const again = (): unknown => isReleased || take().catch((error) => (isTaken(error) ? onTaken() : retake()));
    setTimeout(again, RETRY_MS).unref();
  };
  await take().catch((error) => {
    throw isTaken(error)
      ? new UserError('Another Linxbox is serving this --database-url. Stop it first.')
      : unusable(error);
  });
  return async () => {
    isReleased = true;
    await client?.end();
  };
}

function isTaken(error: unknown): boolean {
  return error instanceof pg.DatabaseError && error.code === LOCK_NOT_AVAILABLE;
}

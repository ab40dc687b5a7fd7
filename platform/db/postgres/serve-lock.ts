import pg from 'pg';
import { UserError } from '../../../src/base/errors.ts';
import { LOCKS } from '../advisory-locks.ts';
import { MIGRATIONS } from '../migrate.ts';
import { CONNECT_MS } from './dialect.ts';
import { unusable } from './open.ts';

const RETRY_MS = 500;
/** The server may take a moment to notice that the last holder has gone. */
const WAIT_MS = 3000;
const LOCK_NOT_AVAILABLE = '55P03';
/** In seconds. They have the server drop, within a minute, the lock of a machine that has lost its power. */
const KEEPALIVES = 'set tcp_keepalives_idle = 20; set tcp_keepalives_interval = 10; set tcp_keepalives_count = 3';

/**
 * Lets either one platform or any number of nodes serve a database, and keeps a newer Linxbox from migrating it under
 * them. The lock goes with its connection, and is taken again after a restart of the server. If the database has been
 * taken or migrated by then, `onTaken` is called. Gives the function that releases it.
 */
export async function lockDatabase(url: string, isNode: boolean, onTaken: () => void): Promise<() => Promise<void>> {
  let [client, isReleased] = [undefined as pg.Client | undefined, false];
  const take = async (): Promise<pg.Client> => {
    const own = new pg.Client({
      connectionString: url,
      connectionTimeoutMillis: CONNECT_MS,
      lock_timeout: WAIT_MS,
      keepAlive: true,
    });
    client = own.on('error', () => {});
    try {
      await own.connect();
      await own.query(`${KEEPALIVES};
        select pg_advisory_lock${isNode ? '_shared' : ''}(${LOCKS.serve});
        select pg_advisory_lock_shared(${LOCKS.schema}, ${MIGRATIONS.length})`);
    } catch (error) {
      await own.end();
      throw error;
    }
    return own.once('end', retake);
  };
  const checkVersion = async (own: pg.Client): Promise<void> => {
    const { rows } = await own.query('select version from schema_version').catch(() => ({ rows: [] }));
    if (rows[0]?.version > MIGRATIONS.length) onTaken();
  };
  const retake = (): void => {
    const again = (): unknown =>
      isReleased || take().then(checkVersion, (error) => (isTaken(error) ? onTaken() : retake()));
    setTimeout(again, RETRY_MS).unref();
  };
  await take().catch((error) => {
    if (!isTaken(error)) throw unusable(error);
    const fix = isNode ? 'with no --nats-url. Stop it first' : 'already. Stop it first, or give each a --nats-url';
    throw new UserError(`Another Linxbox is serving this --database-url ${fix}.`);
  });
  return async () => {
    isReleased = true;
    await client?.end();
  };
}

function isTaken(error: unknown): boolean {
  return error instanceof pg.DatabaseError && error.code === LOCK_NOT_AVAILABLE;
}

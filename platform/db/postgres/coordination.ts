import { hash } from 'node:crypto';
import type pg from 'pg';
import type { Allowance, Share } from '../../base/allowance.ts';
import { KeyedQueue } from '../../base/keyed-queue.ts';
import { createPool, rethrow } from './dialect.ts';
import { HELD_LOCKS, LOCKS } from './locks.ts';
import { unusable } from './open.ts';

/** Locks and counts have their own connections, so that neither waits for a write. */
const CONNECTIONS = 6;
const PRUNE_MS = 10 * 60_000;

/** Unlogged: a crash of the database costs only the present windows. They go by its clock, which all nodes share. */
const CREATE = `
  begin; select pg_advisory_xact_lock(${LOCKS.write});
  create unlogged table if not exists rate_windows (key text primary key, used float8 not null, ends timestamptz not null);
  commit`;
const COUNT = `
  insert into rate_windows as old values ($1, $2, now() + $3 * interval '1 millisecond')
  on conflict (key) do update set
    used = case when old.ends > now() then old.used + excluded.used else excluded.used end,
    ends = case when old.ends > now() then old.ends else excluded.ends end
  returning used, extract(epoch from ends - now()) * 1000 as ends_in_ms`;

/** What nodes leave to PostgreSQL to decide: who holds a lock, and how much of a rate limit is left. */
export class Coordination {
  /** Tells this database from a copy of it. */
  readonly identity: string;
  readonly #pool: pg.Pool;
  readonly #inTurn = new KeyedQueue();
  readonly #pruning: NodeJS.Timeout;

  static async open(url: string): Promise<Coordination> {
    const pool = createPool(url, CONNECTIONS);
    try {
      await pool.query(CREATE);
      const { rows } = await pool.query(
        "select current_database() || ' ' || 'rate_windows'::regclass::oid as identity",
      );
      return new Coordination(pool, rows[0].identity);
    } catch (error) {
      await pool.end();
      throw unusable(error);
    }
  }

  private constructor(pool: pg.Pool, identity: string) {
    this.#pool = pool;
    this.identity = identity;
    const prune = (): unknown => pool.query('delete from rate_windows where ends < now()').catch(() => {});
    this.#pruning = setInterval(prune, PRUNE_MS).unref();
  }

  /** The lock ends with its transaction, which the server ends if this node dies or hangs. */
  exclusively<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    return this.#inTurn.run(key, async () => {
      const client = await this.#pool.connect().catch(rethrow);
      try {
        const number = hash('sha256', key, 'buffer').readInt32BE();
        await client.query(`begin; select pg_advisory_xact_lock(${LOCKS.keyed}, ${number})`).catch(rethrow);
        return await work();
      } finally {
        client.query('rollback').then(() => client.release(), client.release);
      }
    });
  }

  async share({ key, wanted, most, windowMs }: Share): Promise<Allowance> {
    const { rows } = await this.#pool.query(COUNT, [hash('sha256', key), wanted, windowMs]).catch(rethrow);
    const { used, ends_in_ms } = rows[0];
    const granted = Math.max(0, Math.min(wanted, most - (used - wanted)));
    return { granted, remaining: Math.max(0, most - used), endsInMs: ends_in_ms };
  }

  /** How many other nodes serve this database. */
  async otherNodes(): Promise<number> {
    const count = `select count(*) from ${HELD_LOCKS} and objsubid = 1 and objid = ${LOCKS.serve}`;
    return Math.max(0, (await this.#pool.query(count).catch(rethrow)).rows[0].count - 1);
  }

  async close(): Promise<void> {
    clearInterval(this.#pruning);
    await this.#pool.end();
  }
}

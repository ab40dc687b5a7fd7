import { hash } from 'node:crypto';
import type pg from 'pg';
import type { Allowance, Share } from '../../base/allowance.ts';
import { KeyedQueue } from '../../base/keyed-queue.ts';
import { HELD_LOCKS, LOCKS, lockKeyOf } from '../advisory-locks.ts';
import { createPool, rethrow } from './dialect.ts';
import { unusable } from './open.ts';

/** Locks and counts each have their own connections, so that neither waits for the other, or for a write. */
const [FOR_LOCKS, FOR_COUNTS] = [4, 3];
/** A count that takes longer is given up, and so is its connection. */
const ANSWER_MS = 1500;
/** The server ends a transaction that is idle for long, so a lock's is kept busy. */
const KEEP_MS = 1500;
const PRUNE_MS = 10 * 60_000;

/** Unlogged: a crash of the database costs only the present windows. They go by its clock, which all nodes share. */
const CREATE = `
  begin; select pg_advisory_xact_lock(${LOCKS.write});
  create unlogged table if not exists rate_windows (key text primary key, used float8 not null, ends timestamptz not null);
  create sequence if not exists unheard_changes;
  commit`;
const COUNT = `
  insert into rate_windows as old values ($1, $2, now() + $3 * interval '1 millisecond')
  on conflict (key) do update set
    used = case when old.ends > now() then old.used + excluded.used else excluded.used end,
    ends = case when old.ends > now() then old.ends else excluded.ends end
  returning used, extract(epoch from ends - now()) * 1000 as ends_in_ms`;

const SURVEY = `
  select last_value + is_called::int as unheard,
    (select count(*) from ${HELD_LOCKS} and objsubid = 1 and objid = ${LOCKS.serve}) as nodes
  from unheard_changes`;

export interface Survey {
  /** The nodes that serve this database. */
  nodes: number;
  /** Rises whenever a node may not have heard of a change. */
  unheard: number;
}

/** What nodes leave to PostgreSQL to decide: who holds a lock, and how much of a rate limit is left. */
export class Coordination {
  /** Tells this database from a copy of it. */
  readonly identity: string;
  readonly #pool: pg.Pool;
  readonly #lockPool: pg.Pool;
  readonly #inTurn = new KeyedQueue();
  readonly #pruning: NodeJS.Timeout;

  static async open(url: string): Promise<Coordination> {
    const pool = createPool(url, FOR_COUNTS);
    try {
      await pool.query(CREATE);
      const { rows } = await pool.query(
        "select current_database() || ' ' || 'rate_windows'::regclass::oid as identity",
      );
      return new Coordination(pool, createPool(url, FOR_LOCKS), rows[0].identity);
    } catch (error) {
      await pool.end();
      throw unusable(error);
    }
  }

  private constructor(pool: pg.Pool, lockPool: pg.Pool, identity: string) {
    this.#lockPool = lockPool;
    this.#pool = pool;
    this.identity = identity;
    const prune = (): unknown => pool.query('delete from rate_windows where ends < now()').catch(() => {});
    this.#pruning = setInterval(prune, PRUNE_MS).unref();
  }

  /** The lock ends with its transaction, which the server ends if this node dies or hangs. */
  exclusively<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    return this.#inTurn.run(key, async () => {
      const client = await this.#lockPool.connect().catch(rethrow);
      let sent: Promise<unknown> = Promise.resolve();
      const send = (text: string): Promise<unknown> => (sent = sent.then(() => client.query(text)));
      let keeping: NodeJS.Timeout | undefined;
      try {
        await send(`begin; select pg_advisory_xact_lock(${LOCKS.keyed}, ${lockKeyOf(key)})`).catch(rethrow);
        keeping = setInterval(() => send('select 1').catch(() => {}), KEEP_MS);
        return await work();
      } finally {
        clearInterval(keeping);
        // After any failure the connection is closed, which ends the lock too.
        send('rollback').then(() => client.release(), client.release);
      }
    });
  }

  async share({ key, wanted, most, windowMs }: Share): Promise<Allowance> {
    const { used, ends_in_ms } = await this.#row<{ used: number; ends_in_ms: number }>('count', COUNT, [
      hash('sha256', key),
      wanted,
      windowMs,
    ]);
    const granted = Math.max(0, Math.min(wanted, most - (used - wanted)));
    return { granted, remaining: Math.max(0, most - used), endsInMs: ends_in_ms };
  }

  survey(): Promise<Survey> {
    return this.#row('survey', SURVEY);
  }

  async noteUnheard(): Promise<void> {
    await this.#row('unheard', "select nextval('unheard_changes')");
  }

  async close(): Promise<void> {
    clearInterval(this.#pruning);
    await Promise.all([this.#pool.end(), this.#lockPool.end()]);
  }

  /** A query with a name is planned only once on each connection. */
  async #row<Row>(name: string, text: string, values: unknown[] = []): Promise<Row> {
    const query = { name, text, values, query_timeout: ANSWER_MS };
    return (await this.#pool.query(query).catch(rethrow)).rows[0];
  }
}

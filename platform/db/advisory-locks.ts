import { hash } from 'node:crypto';

/**
 * PostgreSQL's advisory locks, which are each database's own. `write` and `serve` are keys by themselves. `schema` is followed
 * by the version that a platform serves, and `keyed` and `rows` by a `lockKeyOf`.
 */
export const LOCKS = { write: 1, serve: 2, schema: 3, keyed: 4, rows: 5 };

export function lockKeyOf(name: string): number {
  return hash('sha256', name, 'buffer').readInt32BE();
}

/** For a query's `from`. A key of one number is `objid`, with `objsubid` 1. A key of two is `classid` and `objid`. */
export const HELD_LOCKS = `pg_locks where locktype = 'advisory' and granted
  and database = (select oid from pg_database where datname = current_database())`;

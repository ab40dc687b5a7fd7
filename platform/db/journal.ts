import {
  type CompiledQuery,
  type Expression,
  type ExpressionBuilder,
  type Insertable,
  type RawBuilder,
  type Selectable,
  type SqlBool,
  sql,
} from 'kysely';
import { z } from 'zod';
import { messageOf } from '../../src/base/errors.ts';
import type { Logger } from '../../src/base/log.ts';
import { narrowWrite } from './narrow-write.ts';
import type { Db, Tables } from './schema.ts';

const FLUSH_MS = 1000;
/** An insert has a power of two of rows, so that few statements serve for all. */
const MAX_ROWS_PER_INSERT = 256;
const MAX_ROWS_PER_ACCOUNT = 100_000;
const DAY_MS = 86_400_000;

type JournalName = 'activity' | 'transcripts';
type Filter<Name extends JournalName> = Partial<Selectable<Tables[Name]>>;

export const pageQuery = {
  page_size: z.coerce.number().int().min(1).max(200).default(50),
  cursor: z.coerce.number().int().min(1).optional().describe("The last page's `next_cursor`"),
};

export interface Page<Row> {
  rows: Row[];
  next_cursor: number | null;
}

/** A table of what happened, for each account. Rows are written in batches, off any call's path, and expire. */
export class Journal<Name extends JournalName> {
  /** Has the other nodes write the rows that they hold. */
  flushOthers: () => Promise<void> = async () => {};
  readonly #db: Db;
  /** Kysely cannot type a query over either table, and the columns used here are in both. */
  readonly #table: 'activity';
  readonly #days: number;
  readonly #log: Logger;
  readonly #unwritten: Insertable<Tables['activity']>[] = [];
  /** The accounts that may have grown past their limit. */
  readonly #grown = new Set<string>();
  /** Accounts that were deleted. One row of theirs would fail its whole batch. */
  readonly #gone = new Set<string>();
  readonly #inserts: CompiledQuery[] = [];
  #columns: string[] | undefined;
  #timer: NodeJS.Timeout | undefined;
  #flushed: Promise<void> = Promise.resolve();
  #isFailing = false;

  constructor(db: Db, table: Name, days: number, log: Logger) {
    this.#db = db;
    this.#table = table as 'activity';
    this.#days = days;
    this.#log = log;
  }

  add(row: Insertable<Tables[Name]>): void {
    if (this.#days === 0) return;
    this.#unwritten.push(row as Insertable<Tables['activity']>);
    this.#timer ??= setTimeout(() => void this.flush(), FLUSH_MS).unref();
  }

  forget(accountId: string): void {
    this.#gone.add(accountId);
  }

  /** The time of the oldest row to show. Older rows are deleted only once the clock has been steady for hours. */
  get oldestShown(): string {
    return new Date(Date.now() - this.#days * DAY_MS).toISOString();
  }

  /** One page of the account's rows, newest first. */
  async page(
    accountId: string,
    filter: Filter<Name>,
    size: number,
    cursor: number = Number.MAX_SAFE_INTEGER,
  ): Promise<Page<Omit<Selectable<Tables[Name]>, 'account_id'>>> {
    await this.flushAll();
    const found = await this.#db
      .selectFrom(this.#table)
      .selectAll()
      .where((eb) => matching(eb, accountId, filter))
      .where('id', '<', cursor)
      .where('time', '>=', this.oldestShown)
      .orderBy('id', 'desc')
      .limit(size + 1)
      .execute();
    const rows = found.slice(0, size).map(({ account_id: _own, ...row }) => row);
    return { rows: rows as never[], next_cursor: found.length > size ? (rows.at(-1)?.id ?? null) : null };
  }

  /** Returns the number of rows deleted. */
  async delete(accountId: string, filter: Filter<Name>): Promise<number> {
    await this.flushAll();
    const { numDeletedRows } = await this.#db
      .deleteFrom(this.#table)
      .where((eb) => matching(eb, accountId, filter))
      .executeTakeFirstOrThrow();
    return Number(numDeletedRows);
  }

  /** `settledTime` is a time that has surely passed. With none, no row is deleted for its age, unless none are kept. */
  prune(settledTime: number | undefined): Promise<void> {
    return this.#guarded(async () => {
      const byAge = settledTime === undefined ? '' : new Date(settledTime - this.#days * DAY_MS).toISOString();
      const oldest = this.#days === 0 ? '9999' : byAge;
      await this.#db
        .deleteFrom(this.#table)
        .where('account_id', 'in', this.#db.selectFrom('accounts').select('id'))
        .where(hourOf(sql.ref('time')), '<=', hourOf(oldest))
        .where('time', '<', oldest)
        .execute();
      for (const accountId of this.#grown) {
        this.#grown.delete(accountId);
        const own = this.#db.selectFrom(this.#table).select('id').where('account_id', '=', accountId);
        await this.#db
          .deleteFrom(this.#table)
          .where('account_id', '=', accountId)
          .where('id', '<=', own.orderBy('id', 'desc').limit(1).offset(MAX_ROWS_PER_ACCOUNT))
          .execute();
      }
    });
  }

  async close(): Promise<void> {
    await this.flush();
  }

  /** Comes before a read. */
  async flushAll(): Promise<void> {
    await Promise.all([this.flush(), this.flushOthers()]);
  }

  /** Resolves when all rows so far are written, also those that an earlier flush took. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#flushed = this.#flushed.then(() => this.#write());
    return this.#flushed;
  }

  async #write(): Promise<void> {
    const rows = this.#unwritten.splice(0).filter(({ account_id }) => !this.#gone.has(account_id));
    if (rows.length === 0) return;
    for (const { account_id } of rows) this.#grown.add(account_id);
    await this.#guarded(() =>
      narrowWrite(this.#db, undefined, async (tx) => {
        for (let [at, size] = [0, MAX_ROWS_PER_INSERT]; at < rows.length; at += size) {
          while (at + size > rows.length) size /= 2;
          await tx.executeQuery(this.#insertOf(rows.slice(at, at + size)));
        }
      }),
    );
  }

  /** Building a query costs more than SQLite's work, so it is done once for each number of rows. */
  #insertOf(rows: Insertable<Tables['activity']>[]): CompiledQuery {
    this.#columns ??= Object.keys(rows[0] ?? {});
    const columns = this.#columns;
    const blank = (): never => Object.fromEntries(columns.map((column) => [column, ''])) as never;
    this.#inserts[rows.length] ??= this.#db.insertInto(this.#table).values(rows.map(blank)).compile();
    const parameters: unknown[] = [];
    for (const row of rows) for (const column of columns) parameters.push(row[column as keyof typeof row]);
    return { ...(this.#inserts[rows.length] as CompiledQuery), parameters };
  }

  /**
   * Runs a write and swallows its failure, so that a full disk loses log rows and fails no call. It logs the first
   * failure.
   */
  async #guarded(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
      this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing) this.#log.warn(`The ${this.#table} log cannot be written: ${messageOf(error)}`);
      this.#isFailing = true;
    }
  }
}

/** A time up to its hour, written as the journals' index has it. */
export function hourOf(time: Expression<string> | string): RawBuilder<string> {
  return sql`substr(${time}, 1, 13)`;
}

/** Device ids match in any letter case, as they do everywhere. */
export function matching(
  eb: ExpressionBuilder<Tables, 'activity'>,
  accountId: string,
  filter: { device_id?: string; outcome?: Tables['activity']['outcome'] },
): Expression<SqlBool> {
  const { device_id, ...exact } = filter;
  const terms: Expression<SqlBool>[] = [eb.and({ ...exact, account_id: accountId })];
  if (device_id !== undefined) terms.push(eb(eb.fn('lower', ['device_id']), '=', device_id.toLowerCase()));
  // SQLite uses a partial index only for a query that repeats its condition.
  if ((filter.outcome ?? 'ok') !== 'ok') terms.push(sql`outcome != 'ok'`);
  return eb.and(terms);
}

import { sql } from 'kysely';
import type { CapName, GivenCaps } from '../../base/default-caps.ts';
import { DEFAULT_CAPS } from '../../base/default-caps.ts';
import { ApiError } from '../../base/errors.ts';
import type { Db } from '../../db/schema.ts';

/** The error for an account that has as many of a thing as its cap allows. */
export class LimitReached extends ApiError {
  readonly limit: number;

  constructor(limit: number, detail: string = `the limit is ${limit}`) {
    super(409, 'list is full', detail);
    this.limit = limit;
  }
}

/** What each account may store. Each check runs in the transaction that writes, so overlapping requests cannot pass it. */
export class Caps {
  readonly limits: Record<CapName, number>;

  constructor(given: GivenCaps = {}) {
    this.limits = { ...DEFAULT_CAPS, ...given };
  }

  /** Call it after adding one. Throws, and so undoes the transaction, if it was one too many, or `more` would be. */
  async check(tx: Db, thing: Exclude<CapName, 'megabytes'>, accountId: string, more: number = 0): Promise<void> {
    if ((await countOf(tx, thing, accountId)) + more > this.limits[thing]) throw this.refusal(thing);
  }

  /** Does `write`, and throws if that has grown the account's servers, instances and agents past their size. */
  async sized<Result>(tx: Db, accountId: string, write: () => Promise<Result>): Promise<Result> {
    const before = await sizeOf(tx, accountId);
    const result = await write();
    if ((await sizeOf(tx, accountId)) > Math.max(before, this.limits.megabytes * 2 ** 20))
      throw this.refusal('megabytes');
    return result;
  }

  refusal(thing: CapName): LimitReached {
    const limit = this.limits[thing];
    const what = thing === 'megabytes' ? 'megabytes of servers, instances and agents' : thing;
    const whose = thing === 'accounts' ? 'the platform' : 'an account';
    return new LimitReached(
      limit,
      `${whose} may have ${limit} ${what}. The operator can raise that with --cap ${thing}=N`,
    );
  }
}

async function countOf(tx: Db, thing: Exclude<CapName, 'megabytes'>, accountId: string): Promise<number> {
  const kind = thing === 'keys' ? 'key' : 'agent';
  const rows =
    thing === 'accounts'
      ? sql`accounts`
      : thing === 'keys' || thing === 'tokens'
        ? sql`tokens where account_id = ${accountId} and kind = ${kind}`
        : sql`${sql.table(thing)} where account_id = ${accountId}`;
  return (await sql<{ count: number }>`select count(*) as count from ${rows}`.execute(tx)).rows[0]?.count ?? 0;
}

async function sizeOf(tx: Db, accountId: string): Promise<number> {
  const bytes = (column: string): unknown => sql`coalesce(octet_length(${sql.ref(column)}), 0)`;
  const sum = (table: string, ...parts: unknown[]): unknown =>
    sql`(select coalesce(sum(${sql.join(parts, sql` + `)}), 0) from ${sql.table(table)} where account_id = ${accountId})`;
  const toolConfig = sql`coalesce(tool_config_size, ${bytes('sealed_tool_config')})`;
  const { rows } = await sql<{ size: number }>`select
    ${sum('servers', ...['content', 'description', 'sealed_template'].map(bytes))} +
    ${sum('instances', toolConfig, ...['description', 'sealed_config', 'allowed_funcs'].map(bytes))} +
    ${sum('agents', ...['role_prompt', 'sealed_llm'].map(bytes))} as size`.execute(tx);
  return rows[0]?.size ?? 0;
}

import { z } from 'zod';
import { noSuch } from '../../base/errors.ts';
import type { Db } from '../../db/schema.ts';
import type { Caps } from '../limits/caps.ts';
import { issueToken } from './tokens.ts';

export const apiKey = z.object({ id: z.string(), name: z.string(), created_at: z.string() });
export type ApiKey = z.output<typeof apiKey>;

/** Each account's API keys. Only a key's hash is stored, so it can be shown just once. */
export class Keys {
  readonly #db: Db;
  readonly #caps: Caps | undefined;

  /** The command line passes no `caps`, as they do not bind the operator. */
  constructor(db: Db, caps?: Caps) {
    this.#caps = caps;
    this.#db = db;
  }

  add(account_id: string, name: string, revokeOthers: boolean = false): Promise<ApiKey & { token: string }> {
    return this.#db.transaction().execute(async (tx) => {
      if (revokeOthers)
        await tx.deleteFrom('tokens').where('account_id', '=', account_id).where('kind', '=', 'key').execute();
      const issued = await issueToken(tx, { kind: 'key', account_id, name });
      await this.#caps?.check(tx, 'keys', account_id);
      return { name, ...issued };
    });
  }

  async list(accountId: string): Promise<ApiKey[]> {
    const rows = await this.#db
      .selectFrom('tokens')
      .select(['id', 'name', 'created_at'])
      .where('account_id', '=', accountId)
      .where('kind', '=', 'key')
      .orderBy('created_at')
      .execute();
    return rows.map((row) => ({ ...row, name: row.name ?? '' }));
  }

  async revoke(accountId: string, id: string): Promise<void> {
    const { numDeletedRows } = await this.#db
      .deleteFrom('tokens')
      .where((eb) => eb.and({ id, account_id: accountId, kind: 'key' }))
      .executeTakeFirstOrThrow();
    if (numDeletedRows === 0n) throw noSuch('key', id);
  }
}

import { z } from 'zod';
import { now } from '../../base/clock.ts';
import { noSuch } from '../../base/errors.ts';
import { timestamps } from '../../base/fields.ts';
import { type Db, keyOf, stamp } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';
import type { Caps } from '../../registry/limits/caps.ts';

export const memoryText = z.string().trim().min(1).max(500);
export const memory = z.object({ id: z.string(), text: z.string(), ...timestamps });
export type Memory = z.output<typeof memory>;

/** What an account's users have asked its agents to remember. It is sealed, as people tell it door codes too. */
export class Memories {
  readonly #db: Db;
  readonly #vault: Vault;
  readonly #caps: Caps;

  constructor(db: Db, vault: Vault, caps: Caps) {
    this.#db = db;
    this.#vault = vault;
    this.#caps = caps;
  }

  /** The newest first. */
  list(accountId: string): Promise<Memory[]> {
    return this.#read(this.#db, accountId);
  }

  /** A text that is already there becomes the newest, and is not kept twice. */
  add(account_id: string, text: string): Promise<{ added: Memory; isNew: boolean }> {
    return this.#db.transaction().execute(async (tx) => {
      const same = (await this.#read(tx, account_id)).find((each) => keyOf(each.text) === keyOf(text));
      const added = same ? { ...same, updated_at: now() } : { ...stamp(), text };
      const { id, created_at, updated_at } = added;
      if (same) await tx.updateTable('memories').set({ updated_at }).where('id', '=', id).execute();
      else {
        await tx
          .insertInto('memories')
          .values({ id, created_at, updated_at, account_id, sealed_text: this.#vault.seal(text) })
          .execute();
        await this.#caps.check(tx, 'memories', account_id);
      }
      return { added, isNew: !same };
    });
  }

  async delete(account_id: string, id: string): Promise<void> {
    const { numDeletedRows } = await this.#db
      .deleteFrom('memories')
      .where((eb) => eb.and({ account_id, id }))
      .executeTakeFirstOrThrow();
    if (numDeletedRows === 0n) throw noSuch('memory', id);
  }

  async clear(accountId: string): Promise<void> {
    await this.#db.deleteFrom('memories').where('account_id', '=', accountId).execute();
  }

  async #read(db: Db, accountId: string): Promise<Memory[]> {
    const rows = await db
      .selectFrom('memories')
      .select(['id', 'sealed_text', 'created_at', 'updated_at'])
      .where('account_id', '=', accountId)
      .orderBy('updated_at', 'desc')
      .execute();
    return rows.map(({ sealed_text, ...row }) => ({ ...row, text: this.#vault.unseal(sealed_text) }));
  }
}

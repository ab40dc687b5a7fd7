import { z } from 'zod';
import { now } from '../../base/clock.ts';
import { existing, noSuch, refuseIf } from '../../base/errors.ts';
import { type Db, keyOf, stamp } from '../../db/schema.ts';
import { isUniqueViolation } from '../../db/violations.ts';
import type { Caps } from '../../registry/limits/caps.ts';

export const radio = z.object({ id: z.string(), name: z.string(), url: z.string() });
export type Radio = z.output<typeof radio>;

/** Each account's saved streams. */
export class Radios {
  readonly #db: Db;
  readonly #caps: Caps;

  constructor(db: Db, caps: Caps) {
    this.#caps = caps;
    this.#db = db;
  }

  list(accountId: string): Promise<Radio[]> {
    return this.#db
      .selectFrom('radios')
      .select(['id', 'name', 'url'])
      .where('account_id', '=', accountId)
      .orderBy('created_at')
      .execute();
  }

  async get(accountId: string, id: string): Promise<Radio> {
    const found = await this.#db
      .selectFrom('radios')
      .select(['id', 'name', 'url'])
      .where((eb) => eb.and({ id, account_id: accountId }))
      .executeTakeFirst();
    if (!found) throw noSuch('radio', id);
    return found;
  }

  /** Saves a station, in place of any that has its name. */
  save(account_id: string, { name, url }: Omit<Radio, 'id'>): Promise<Radio> {
    const row = { ...stamp(), account_id, name, name_key: keyOf(name), url };
    return this.#db.transaction().execute(async (tx) => {
      const saved = await tx
        .insertInto('radios')
        .values(row)
        .onConflict((conflict) =>
          conflict.columns(['account_id', 'name_key']).doUpdateSet({ name, url, updated_at: now() }),
        )
        .returning(['id', 'name', 'url'])
        .executeTakeFirstOrThrow();
      if (saved.id === row.id) await this.#caps.check(tx, 'radios', account_id);
      return saved;
    });
  }

  async update(accountId: string, id: string, change: Partial<Omit<Radio, 'id'>>): Promise<Radio> {
    const { name, url } = { ...(await this.get(accountId, id)), ...change };
    await this.#db
      .updateTable('radios')
      .set({ name, url, name_key: keyOf(name), updated_at: now() })
      .where('id', '=', id)
      .execute()
      .catch(refuseIf(isUniqueViolation, () => existing('radio', `there is a station named "${name}"`)));
    return { id, name, url };
  }

  async delete(accountId: string, id: string): Promise<void> {
    await this.get(accountId, id);
    await this.#db.deleteFrom('radios').where('id', '=', id).execute();
  }
}

import { z } from 'zod';
import { now } from '../../base/clock.ts';
import { existing, forbidden, noSuch, refuseIf } from '../../base/errors.ts';
import type { Changes } from '../../cluster/changes.ts';
import { type Db, keyOf, stamp, type Tables } from '../../db/schema.ts';
import { isUniqueViolation } from '../../db/violations.ts';
import type { Caps } from '../limits/caps.ts';
import { hashPassword } from './passwords.ts';
import { deleteAccount, type Holdings, holdingsOf } from './removal.ts';

export const accountName = z
  .string()
  .trim()
  .regex(/^\P{Cc}{1,64}$/u, 'use from 1 to 64 characters, on one line');

export const accountView = z.object({
  id: z.string(),
  name: z.string(),
  admin: z.boolean(),
  disabled: z.boolean(),
  has_password: z.boolean(),
  daily_tokens: z.int().min(0).nullable().describe("The account's cap. Null leaves it to --llm-daily-tokens"),
});
export type AccountView = z.output<typeof accountView>;

export interface NewAccount {
  name: string;
  admin: boolean;
  password?: string;
}

export type AccountChange = Partial<
  Pick<AccountView, 'name' | 'admin' | 'disabled' | 'daily_tokens'> & { password: string }
>;

export class Accounts {
  readonly #db: Db;
  readonly #changes: Changes | undefined;
  readonly #caps: Caps | undefined;

  /** The command line passes neither `caps` nor `changes`: caps do not bind the operator, and nothing listens there. */
  constructor(db: Db, caps?: Caps, changes?: Changes) {
    this.#changes = changes;
    this.#caps = caps;
    this.#db = db;
  }

  async add({ name, admin, password }: NewAccount): Promise<AccountView> {
    const password_hash = password === undefined ? null : await hashPassword(password);
    return this.#db.transaction().execute(async (tx) => {
      const row = await tx
        .insertInto('accounts')
        .values({ ...stamp(), name, name_key: keyOf(name), admin: Number(admin), disabled: 0, password_hash })
        .returningAll()
        .executeTakeFirstOrThrow()
        .catch(refuseIf(isUniqueViolation, () => nameTaken(name)));
      await this.#caps?.check(tx, 'accounts', row.id);
      return viewOf(row);
    });
  }

  async find(name: string): Promise<AccountView | undefined> {
    const row = await this.#db
      .selectFrom('accounts')
      .selectAll()
      .where('name_key', '=', keyOf(name))
      .executeTakeFirst();
    return row && viewOf(row);
  }

  async list(): Promise<AccountView[]> {
    return (await this.#db.selectFrom('accounts').selectAll().orderBy('created_at').execute()).map(viewOf);
  }

  async get(id: string): Promise<AccountView> {
    const row = await this.#db.selectFrom('accounts').selectAll().where('id', '=', id).executeTakeFirst();
    if (!row) throw noSuch('account', id);
    return viewOf(row);
  }

  async hasAdmin(): Promise<boolean> {
    return Boolean(await this.#db.selectFrom('accounts').select('id').where('admin', '=', 1).executeTakeFirst());
  }

  /** A new password signs the account out everywhere. */
  async update(id: string, { name, admin, password, disabled, daily_tokens }: AccountChange): Promise<AccountView> {
    const password_hash = password === undefined ? undefined : await hashPassword(password);
    const flags = {
      ...(disabled !== undefined && { disabled: +disabled }),
      ...(admin !== undefined && { admin: +admin }),
    };
    await this.#keepingAnAdmin(async (tx) => {
      await tx
        .updateTable('accounts')
        .set({ name, name_key: name && keyOf(name), password_hash, daily_tokens, ...flags, updated_at: now() })
        .where('id', '=', id)
        .execute()
        .catch(refuseIf(isUniqueViolation, () => nameTaken(name ?? '')));
      if (!password_hash) return;
      await tx.deleteFrom('tokens').where('account_id', '=', id).where('kind', 'in', ['session', 'link']).execute();
    });
    if (disabled) await this.#changes?.publish({ type: 'account.disabled', accountId: id });
    // Only an admin's instances may reach private addresses.
    const instances = this.#db.selectFrom('instances').select('id').where('account_id', '=', id);
    for (const { id: instanceId } of admin === undefined ? [] : await instances.execute())
      await this.#changes?.publish({ type: 'instance.changed', instanceId });
    return this.get(id);
  }

  async holdings(id: string): Promise<Holdings> {
    return holdingsOf(this.#db, (await this.get(id)).id);
  }

  async delete(id: string): Promise<void> {
    await this.get(id);
    for (const change of await this.#keepingAnAdmin((tx) => deleteAccount(tx, id)))
      await this.#changes?.publish(change);
  }

  /** Makes the change, unless it takes away the last admin who can sign in. */
  #keepingAnAdmin<Result>(change: (tx: Db) => Promise<Result>): Promise<Result> {
    return this.#db.transaction().execute(async (tx) => {
      const admins = tx.selectFrom('accounts').select('id').where('admin', '=', 1).where('disabled', '=', 0);
      const hadOne = await admins.executeTakeFirst();
      const result = await change(tx);
      if (hadOne && !(await admins.executeTakeFirst()))
        throw forbidden('the last admin cannot be disabled, deleted or made a user').because('last_admin');
      return result;
    });
  }
}

function nameTaken(name: string): Error {
  return existing('account', `there is a user "${name}"`);
}

function viewOf({ id, name, admin, disabled, password_hash, daily_tokens }: Tables['accounts']): AccountView {
  return { id, name, admin: admin === 1, disabled: disabled === 1, has_password: password_hash !== null, daily_tokens };
}

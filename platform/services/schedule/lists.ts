import { z } from 'zod';
import { nameKey } from '../../../src/language/fold.ts';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { now } from '../../base/clock.ts';
import { existing, noSuch, refuseIf } from '../../base/errors.ts';
import { longKey } from '../../db/migrations/long-keys.ts';
import { type Db, stamp } from '../../db/schema.ts';
import { isUniqueViolation } from '../../db/violations.ts';
import type { Caps } from '../../registry/limits/caps.ts';

export const itemText = z.string().trim().min(1).max(500);
export const item = z.object({
  id: z.string(),
  text: z.string(),
  done: z.boolean().describe('Ticked, and no longer read aloud'),
});
export const list = z.object({ id: z.string(), name: z.string(), items: z.array(item) });
export type Item = z.output<typeof item>;
export type List = z.output<typeof list>;

/** The lists that every home has. Each goes by several names, in every language. */
export const USUAL_LISTS = ['todo', 'shopping'] as const;
const PACKS = Object.values(SERVICE_TEXT).map(({ lists }) => lists);

/** Two names of lists are the same if this is: "Groceries", "my shopping list" and 购物清单 are all `shopping`. */
export function listKey(name: string): string {
  const key = nameKey(PACKS.reduce((bare, { listWords }) => bare.replace(listWords, '') || bare, name.trim()));
  return (
    USUAL_LISTS.find((usual) => PACKS.some(({ names }) => names[usual].some((each) => nameKey(each) === key))) ?? key
  );
}

/** Each account's lists, which all its speakers share. */
export class Lists {
  readonly #db: Db;
  readonly #caps: Caps;

  constructor(db: Db, caps: Caps) {
    this.#db = db;
    this.#caps = caps;
  }

  async all(accountId: string): Promise<List[]> {
    const [lists, items] = await Promise.all([
      this.#db
        .selectFrom('lists')
        .select(['id', 'name'])
        .where('account_id', '=', accountId)
        .orderBy('created_at')
        .execute(),
      this.#db.selectFrom('todos').selectAll().where('account_id', '=', accountId).orderBy('position').execute(),
    ]);
    const byId = new Map(lists.map((each): [string, List] => [each.id, { ...each, items: [] }]));
    for (const { id, list_id, name, done } of items)
      byId.get(list_id)?.items.push({ id, text: name, done: done === 1 });
    return [...byId.values()];
  }

  async get(accountId: string, id: string): Promise<List> {
    const found = (await this.all(accountId)).find((each) => each.id === id);
    if (!found) throw noSuch('list', id);
    return found;
  }

  /** With `orJoin`, a list that already has the name takes the items. */
  async create(account_id: string, name: string, texts: string[], orJoin: boolean = false): Promise<List> {
    const row = { ...stamp(), account_id, name, name_key: listKey(name) };
    const id = await this.#db.transaction().execute(async (tx) => {
      const known = await tx
        .selectFrom('lists')
        .select('id')
        .where((eb) => eb.and({ account_id, name_key: row.name_key }))
        .executeTakeFirst();
      if (known && !orJoin) throw taken(name);
      if (!known) {
        await tx.insertInto('lists').values(row).execute();
        await this.#caps.check(tx, 'lists', account_id);
      }
      await this.#add(tx, account_id, (known ?? row).id, texts);
      return (known ?? row).id;
    });
    return this.get(account_id, id);
  }

  async rename(accountId: string, id: string, name: string): Promise<List> {
    await this.#db
      .updateTable('lists')
      .set({ name, name_key: listKey(name), updated_at: now() })
      .where((eb) => eb.and({ id, account_id: accountId }))
      .execute()
      .catch(refuseIf(isUniqueViolation, () => taken(name)));
    return this.get(accountId, id);
  }

  async delete(accountId: string, id: string): Promise<void> {
    await requireList(this.#db, accountId, id);
    await this.#db.deleteFrom('lists').where('id', '=', id).execute();
  }

  /** An item that is already there is not added twice, and is no longer ticked. */
  async addItems(accountId: string, id: string, texts: string[]): Promise<List> {
    await this.#db.transaction().execute(async (tx) => {
      await requireList(tx, accountId, id);
      await this.#add(tx, accountId, id, texts);
    });
    return this.get(accountId, id);
  }

  async updateItem(
    accountId: string,
    listId: string,
    id: string,
    { text, done }: Partial<Omit<Item, 'id'>>,
  ): Promise<Item> {
    const row = await this.#db
      .updateTable('todos')
      .set({
        ...(text && { name: text, name_key: nameKey(text) }),
        ...(done !== undefined && { done: Number(done) }),
        updated_at: now(),
      })
      .where((eb) => eb.and({ id, list_id: listId, account_id: accountId }))
      .returningAll()
      .executeTakeFirst()
      .catch(refuseIf(isUniqueViolation, () => existing('item', `"${text}" is already on the list`)));
    if (!row) throw noSuch('item', id);
    return { id, text: row.name, done: row.done === 1 };
  }

  /** Gives how many there were. */
  async removeItems(accountId: string, listId: string, which: string[] | 'done'): Promise<number> {
    await requireList(this.#db, accountId, listId);
    if (which.length === 0) return 0;
    const { numDeletedRows } = await this.#db
      .deleteFrom('todos')
      .where('list_id', '=', listId)
      .where((eb) => (which === 'done' ? eb('done', '=', 1) : eb('id', 'in', which)))
      .executeTakeFirst();
    return Number(numDeletedRows);
  }

  async #add(tx: Db, account_id: string, list_id: string, texts: string[]): Promise<void> {
    const last = await tx
      .selectFrom('todos')
      .select((eb) => eb.fn.max('position').as('at'))
      .where('list_id', '=', list_id)
      .executeTakeFirst();
    let hasGrown = false;
    for (const [index, name] of texts.entries()) {
      const row = {
        ...stamp(),
        account_id,
        list_id,
        name,
        name_key: nameKey(name),
        done: 0,
        position: (last?.at ?? 0) + index + 1,
      };
      const { id } = await tx
        .insertInto('todos')
        .values(row)
        .onConflict((conflict) => conflict.expression(longKey(tx, 'list_id', 'name_key')).doUpdateSet({ done: 0 }))
        .returning('id')
        .executeTakeFirstOrThrow();
      hasGrown ||= id === row.id;
    }
    if (hasGrown) await this.#caps.check(tx, 'todos', account_id);
  }
}

function taken(name: string): Error {
  return existing('list', `there is a list named "${name}"`);
}

async function requireList(db: Db, account_id: string, id: string): Promise<void> {
  const found = await db
    .selectFrom('lists')
    .select('id')
    .where((eb) => eb.and({ id, account_id }))
    .executeTakeFirst();
  if (!found) throw noSuch('list', id);
}

import { z } from 'zod';
import { now } from '../../base/clock.ts';
import { existing, noSuch, refuseIf } from '../../base/errors.ts';
import { timestamps } from '../../base/fields.ts';
import { type Db, keyOf, stamp } from '../../db/schema.ts';
import { isUniqueViolation } from '../../db/violations.ts';
import type { Caps } from '../limits/caps.ts';

export const MAX_MEMBERS = 32;

export const speakerGroup = z.object({
  id: z.string(),
  name: z.string(),
  device_ids: z.array(z.string()),
  ...timestamps,
});
export type SpeakerGroup = z.output<typeof speakerGroup>;
type Fields = Pick<SpeakerGroup, 'name' | 'device_ids'>;

/** Each account's named groups of speakers. A speaker may be in several. */
export class SpeakerGroups {
  readonly #db: Db;
  readonly #caps: Caps;

  constructor(db: Db, caps: Caps) {
    this.#db = db;
    this.#caps = caps;
  }

  async list(accountId: string): Promise<SpeakerGroup[]> {
    const groups = await this.#db
      .selectFrom('groups')
      .select(['id', 'name', 'created_at', 'updated_at'])
      .where('account_id', '=', accountId)
      .orderBy('created_at')
      .execute();
    const members = await this.#db
      .selectFrom('group_members')
      .innerJoin('devices', 'devices.id', 'device_ref')
      .select(['group_id', 'device_id'])
      .where('account_id', '=', accountId)
      .orderBy('position')
      .execute();
    return groups.map((group) => ({
      ...group,
      device_ids: members.filter(({ group_id }) => group_id === group.id).map(({ device_id }) => device_id),
    }));
  }

  async get(accountId: string, id: string): Promise<SpeakerGroup> {
    const found = (await this.list(accountId)).find((group) => group.id === id);
    if (!found) throw noSuch('group', id);
    return found;
  }

  async create(account_id: string, { name, device_ids }: Fields): Promise<SpeakerGroup> {
    const row = { ...stamp(), account_id, name, name_key: keyOf(name) };
    await this.#write(name, async (tx) => {
      await tx.insertInto('groups').values(row).execute();
      await this.#caps.check(tx, 'groups', account_id);
      await setMembers(tx, account_id, row.id, device_ids);
    });
    return this.get(account_id, row.id);
  }

  async update(account_id: string, id: string, { name, device_ids }: Partial<Fields>): Promise<SpeakerGroup> {
    await this.#write(name, async (tx) => {
      const { numUpdatedRows } = await tx
        .updateTable('groups')
        .set({ name, name_key: name && keyOf(name), updated_at: now() })
        .where((eb) => eb.and({ id, account_id }))
        .executeTakeFirstOrThrow();
      if (numUpdatedRows === 0n) throw noSuch('group', id);
      if (device_ids) await setMembers(tx, account_id, id, device_ids);
    });
    return this.get(account_id, id);
  }

  async delete(accountId: string, id: string): Promise<void> {
    await this.get(accountId, id);
    await this.#db.deleteFrom('groups').where('id', '=', id).execute();
  }

  #write(name: string | undefined, work: (tx: Db) => Promise<void>): Promise<void> {
    const taken = (): Error => existing('group', `this account has a group named "${name}"`);
    return this.#db.transaction().execute(work).catch(refuseIf(isUniqueViolation, taken));
  }
}

async function setMembers(tx: Db, account_id: string, group_id: string, deviceIds: string[]): Promise<void> {
  await tx.deleteFrom('group_members').where('group_id', '=', group_id).execute();
  for (const [position, device_key] of [...new Set(deviceIds.map((id) => id.toLowerCase()))].entries()) {
    const device = await tx
      .selectFrom('devices')
      .select('id')
      .where((eb) => eb.and({ account_id, device_key }))
      .executeTakeFirst();
    if (!device) throw noSuch('device', device_key);
    await tx.insertInto('group_members').values({ group_id, device_ref: device.id, position }).execute();
  }
}

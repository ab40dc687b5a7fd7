import { z } from 'zod';
import { SERVICE_TEXT } from '../../../src/language/packs.ts';
import { WEEKDAYS } from '../../../src/language/weekdays.ts';
import { DEVICE_ID } from '../../../src/linx/protocol.ts';
import { now } from '../../base/clock.ts';
import { invalidBody, noSuch } from '../../base/errors.ts';
import { displayName } from '../../base/fields.ts';
import { type Db, stamp } from '../../db/schema.ts';
import type { Caps } from '../limits/caps.ts';

const sentence = z.string().trim().min(1).max(300);

export const routineFields = z.object({
  name: displayName,
  phrases: z.array(displayName).max(10).describe('Saying one of these runs it'),
  reply: z.string().trim().max(300).describe('What is said first'),
  requests: z.array(sentence).max(20).describe('Sentences, as one would say them'),
  time: z
    .string()
    .regex(/^([01][0-9]|2[0-3]):[0-5][0-9]$/, 'write it as 07:30')
    .nullable()
    .describe("HH:MM on the speaker's clock, to run it by itself"),
  days: z.array(z.enum(WEEKDAYS)).max(7).describe('For `time`. Empty for every day'),
  device_id: z.string().regex(DEVICE_ID).nullable().describe('For `time`: the speaker that runs it'),
  enabled: z.boolean(),
});
export const routine = routineFields.extend({ id: z.string() });
export type Routine = z.output<typeof routine>;
type Fields = z.output<typeof routineFields>;
/** Throws if a routine's phrases may not stand beside those of the others. */
type PhraseCheck = (routine: Routine, others: Routine[]) => void;

const BLANK = { phrases: [], reply: '', requests: [], time: null, days: [], device_id: null, enabled: true };
const SHIPPED: Routine[] = Object.values(SERVICE_TEXT)
  .flatMap(({ routines }) => routines)
  .map((each) => ({ ...BLANK, ...each }));

/** Each account's routines. One that has never changed any has the shipped ones. */
export class Routines {
  readonly #db: Db;
  readonly #caps: Caps;

  constructor(db: Db, caps: Caps) {
    this.#db = db;
    this.#caps = caps;
  }

  list(accountId: string): Promise<Routine[]> {
    return routinesOf(this.#db, accountId);
  }

  async get(accountId: string, id: string): Promise<Routine> {
    return found(await this.list(accountId), id);
  }

  create(accountId: string, fields: Partial<Fields> & { name: string }, checkPhrases: PhraseCheck): Promise<Routine> {
    return this.#write(accountId, async (tx, all) => {
      const last = await tx
        .selectFrom('routines')
        .select((eb) => eb.fn.max('position').as('at'))
        .where('account_id', '=', accountId)
        .executeTakeFirst();
      const made = { ...BLANK, ...fields, id: stamp().id };
      checkPhrases(made, all);
      checkContent(made);
      await checkSpeaker(tx, accountId, made);
      await insert(tx, accountId, made, (last?.at ?? 0) + 1);
      await this.#caps.check(tx, 'routines', accountId);
      return made;
    });
  }

  update(accountId: string, id: string, change: Partial<Fields>, checkPhrases: PhraseCheck): Promise<Routine> {
    return this.#write(accountId, async (tx, all) => {
      const changed = { ...found(all, id), ...change };
      if (change.enabled || change.phrases)
        checkPhrases(
          changed,
          all.filter((other) => other.id !== id),
        );
      if (changed.enabled) checkContent(changed);
      // A routine whose speaker is gone can still be changed in other ways.
      if (change.time !== undefined || change.device_id !== undefined) await checkSpeaker(tx, accountId, changed);
      await tx
        .updateTable('routines')
        .set({ ...columnsOf(changed), updated_at: now() })
        .where((eb) => eb.and({ id, account_id: accountId }))
        .execute();
      return changed;
    });
  }

  delete(accountId: string, id: string): Promise<void> {
    return this.#write(accountId, async (tx, all) => {
      await tx
        .deleteFrom('routines')
        .where((eb) => eb.and({ id: found(all, id).id, account_id: accountId }))
        .execute();
    });
  }

  /** Every account's routines that run by the clock. */
  async timed(): Promise<{ accountId: string; routine: Routine }[]> {
    const rows = await this.#db.selectFrom('routines').selectAll().where('is_timed', '=', 1).execute();
    return rows.map(({ account_id, definition }) => ({ accountId: account_id, routine: JSON.parse(definition) }));
  }

  /** True only for the first caller with this occasion, so that a routine runs once for each. */
  async claim(accountId: string, id: string, occasion: string): Promise<boolean> {
    const { numUpdatedRows } = await this.#db
      .updateTable('routines')
      .set({ last_run: occasion })
      .where((eb) => eb.and({ id, account_id: accountId }))
      .where('last_run', 'is distinct from', occasion)
      .executeTakeFirst();
    return numUpdatedRows > 0;
  }

  /** The first change stores the shipped routines as the account's own. */
  #write<Result>(accountId: string, change: (tx: Db, all: Routine[]) => Promise<Result>): Promise<Result> {
    return this.#db.transaction().execute(async (tx) => {
      const all = await routinesOf(tx, accountId);
      if (all === SHIPPED) {
        for (const [position, each] of all.entries()) await insert(tx, accountId, each, position);
        await tx.updateTable('accounts').set({ own_routines: 1 }).where('id', '=', accountId).execute();
      }
      return change(tx, all);
    });
  }
}

async function routinesOf(db: Db, accountId: string): Promise<Routine[]> {
  const account = await db.selectFrom('accounts').select('own_routines').where('id', '=', accountId).executeTakeFirst();
  if (!account?.own_routines) return SHIPPED;
  const rows = await db
    .selectFrom('routines')
    .select('definition')
    .where('account_id', '=', accountId)
    .orderBy('position')
    .execute();
  return rows.map(({ definition }) => JSON.parse(definition));
}

function found(all: Routine[], id: string): Routine {
  const one = all.find((each) => each.id === id);
  if (!one) throw noSuch('routine', id);
  return one;
}

function checkContent({ requests, reply }: Routine): void {
  if (requests.length === 0 && !reply)
    throw invalidBody('requests: give at least one, or a reply').because('empty_routine', { field: 'requests' });
}

async function checkSpeaker(tx: Db, account_id: string, { time, device_id }: Routine): Promise<void> {
  if (time === null) return;
  if (device_id === null)
    throw invalidBody('device_id: a routine with a time needs the speaker that runs it').because('required', {
      field: 'device_id',
    });
  const device = await tx
    .selectFrom('devices')
    .select('id')
    .where((eb) => eb.and({ account_id, device_key: device_id.toLowerCase() }))
    .executeTakeFirst();
  if (!device) throw noSuch('device', device_id).because('no_such_device', { field: 'device_id' });
}

function columnsOf(each: Routine): { definition: string; is_timed: number } {
  return { definition: JSON.stringify(each), is_timed: Number(each.enabled && each.time !== null) };
}

async function insert(tx: Db, account_id: string, each: Routine, position: number): Promise<void> {
  await tx
    .insertInto('routines')
    .values({ ...stamp(), id: each.id, account_id, position, ...columnsOf(each) })
    .execute();
}

import { hash } from 'node:crypto';
import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import { type Func, funcsResult } from '../../../src/linx/funcs.ts';
import type { Caller } from '../../base/caller.ts';
import { Groups } from '../../base/groups.ts';
import { KeyedQueue } from '../../base/keyed-queue.ts';
import type { Changes } from '../../cluster/changes.ts';
import type { LinkedSpeaker } from '../../cluster/connections.ts';
import type { Speakers } from '../../cluster/speakers.ts';
import { narrowWrite } from '../../db/narrow-write.ts';
import type { Db } from '../../db/schema.ts';

/** A device may never run a result that it was sent, so its last few roles are kept beside the one that it holds. */
const KEPT = 16;
const RETRY_MS = 5000;
const END_ROLE: Func = { name: 'change_role', arguments: { role_prompt: '' } };

export interface RoleSource {
  mcp_id: string;
  name: string;
}

/** The instance that gave a device its present role, if one did. `ref` is `devices.id`. */
type SourceFinder = (ref: string, speaker: LinkedSpeaker | undefined) => RoleSource | undefined;

/** Knows which instance gave each device its role, and takes the role back once that instance is unbound. */
export class RoleSources {
  readonly #db: Db;
  readonly #speakers: Speakers;
  readonly #log: Logger;
  readonly #checks = new KeyedQueue();

  constructor(db: Db, speakers: Speakers, changes: Changes, log: Logger) {
    this.#db = db;
    this.#speakers = speakers;
    this.#log = log;
    changes.on('bindings.replaced', ({ agentId }) => this.#unbound(agentId));
    changes.on('missed', () => this.#unbound());
  }

  /** Records who is giving a device this role: an instance, or its owner when `instanceId` is undefined. */
  async note(
    { deviceRef: device_ref = '', agentId }: Pick<Caller, 'deviceRef' | 'agentId'>,
    instanceId: string | undefined,
    prompt: string,
  ): Promise<void> {
    const role = { device_ref, prompt_hash: hash('sha256', prompt) };
    const isHeld = (await this.#speakers.of(device_ref))?.state?.role_prompt === prompt;
    const work = async (tx: Db): Promise<void> => {
      const { numDeletedRows } = await tx
        .deleteFrom('role_sources')
        .where((eb) => eb.and(role))
        .executeTakeFirstOrThrow();
      // An instance that repeats the role which the owner set does not become its source.
      if (instanceId === undefined || (isHeld && numDeletedRows === 0n)) return;
      const binding = { agent_id: agentId, instance_id: instanceId };
      const bound = await tx
        .selectFrom('bindings')
        .select('position')
        .where((eb) => eb.and(binding))
        .executeTakeFirst();
      await tx
        .insertInto('role_sources')
        .values({ ...role, instance_id: instanceId, held: Number(isHeld), ended: Number(!bound) })
        .execute();
      const spare = { device_ref, held: 0 };
      const newest = tx
        .selectFrom('role_sources')
        .select('id')
        .where((eb) => eb.and(spare))
        .orderBy('id', 'desc')
        .limit(KEPT);
      await tx
        .deleteFrom('role_sources')
        .where((eb) => eb.and(spare))
        .where('id', 'not in', newest)
        .execute();
    };
    await narrowWrite(this.#db, device_ref, work).catch((error) => this.#warn(error));
  }

  /** Reads the sources of the roles of the account's devices, or of one. */
  async of(accountId: string, deviceRef?: string): Promise<SourceFinder> {
    const rows = await this.#db
      .selectFrom('role_sources')
      .innerJoin('instances', 'instances.id', 'instance_id')
      .select(['device_ref', 'prompt_hash', 'held', 'instance_id', 'name'])
      .where((eb) => eb.and({ account_id: accountId, ended: 0, ...(deviceRef && { device_ref: deviceRef }) }))
      .execute();
    const byDevice = new Groups<(typeof rows)[number]>();
    for (const row of rows) byDevice.add(row.device_ref, row);
    return (ref, speaker) => {
      // `held` is written a moment after a device has reported its role, so it serves only while there is no report.
      const reported = speaker?.state && hash('sha256', speaker.state.role_prompt);
      const row = [...byDevice.of(ref)].find(({ prompt_hash, held }) => (reported ? prompt_hash === reported : held));
      return row && { mcp_id: row.instance_id, name: row.name };
    };
  }

  /** Called when a device has linked, or has reported another role. */
  reported(speaker: LinkedSpeaker): void {
    const ref = speaker.grant.device?.ref ?? '';
    this.#checks.run(ref, () => this.#check(speaker, ref)).catch((error) => this.#warn(error));
  }

  /** Ends the roles of instances that the agent, or any, no longer has. A device that is offline is told when it links. */
  async #unbound(agentId?: string): Promise<void> {
    const rows = await this.#db
      .selectFrom('role_sources')
      .innerJoin('devices', 'devices.id', 'device_ref')
      .select('device_ref')
      .distinct()
      .where((eb) => eb.and({ ...(agentId && { agent_id: agentId }), ended: 1 }))
      .execute();
    for (const { device_ref } of rows) {
      const speaker = this.#speakers.here(device_ref);
      if (speaker?.state) this.reported(speaker);
    }
  }

  async #check(speaker: LinkedSpeaker, ref: string): Promise<void> {
    const rows = await this.#db.selectFrom('role_sources').selectAll().where('device_ref', '=', ref).execute();
    if (rows.length === 0) return;
    const reported = hash('sha256', speaker.state?.role_prompt ?? '');
    const held = rows.find(({ prompt_hash }) => prompt_hash === reported);
    if (held?.ended) void speaker.push(funcsResult([END_ROLE])).catch(() => this.#retry(speaker, ref));
    if (rows.every((row) => row.held === Number(row === held))) return;
    await narrowWrite(this.#db, ref, (tx) =>
      tx
        .updateTable('role_sources')
        .set((eb) => ({ held: eb.case().when('prompt_hash', '=', reported).then(1).else(0).end() }))
        .where('device_ref', '=', ref)
        .execute(),
    );
  }

  /** Checks the device again later. A reset is sent again only if the device's state shows that it did not run. */
  #retry(speaker: LinkedSpeaker, ref: string): void {
    setTimeout(() => this.#speakers.here(ref) === speaker && this.reported(speaker), RETRY_MS).unref();
  }

  #warn(error: unknown): void {
    this.#log.warn(`The source of a device's role could not be kept: ${messageOf(error)}`);
  }
}

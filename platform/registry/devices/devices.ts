import { z } from 'zod';
import type { JsonObject } from '../../../src/base/json.ts';
import type { Diagnosis } from '../../../src/linx/doctor.ts';
import { type Playable, roleIn } from '../../../src/linx/funcs.ts';
import type { PairingOutcome } from '../../../src/linx/pairing.ts';
import { deviceState, type Report } from '../../../src/linx/protocol.ts';
import { plainMessage } from '../../../src/mcp/wire/errors.ts';
import { now } from '../../base/clock.ts';
import { ApiError, existing, noSuch, refuseIf } from '../../base/errors.ts';
import { timestamps } from '../../base/fields.ts';
import type { Changes } from '../../cluster/changes.ts';
import { isOnline, type LinkedSpeaker } from '../../cluster/connections.ts';
import type { Speakers } from '../../cluster/speakers.ts';
import { type Db, stamp, type Tables } from '../../db/schema.ts';
import { isUniqueViolation } from '../../db/violations.ts';
import { issueToken } from '../accounts/tokens.ts';
import { getAgent } from '../agents/agents.ts';
import { endUnboundRoles } from '../agents/bound.ts';
import type { Caps } from '../limits/caps.ts';
import type { RoleSource, RoleSources } from './role-sources.ts';

export const device = z.object({
  device_id: z.string(),
  agent_id: z.string(),
  name: z.string(),
  online: z.boolean(),
  board: z
    .object({ encrypted: z.boolean().describe('Whether it reaches the platform over TLS') })
    .nullable()
    .describe('Set for a Xiaozhi board, which is online only during a conversation'),
  /** As the device last reported it. Null while it is offline, unless it is a board. */
  state: deviceState.nullable(),
  role_set_by: z
    .object({ mcp_id: z.string(), name: z.string() })
    .nullable()
    .describe('The instance that gave the device its role. Null if it has none, or if its owner did'),
  ...timestamps,
});
export type Device = z.output<typeof device>;
export type PairedDevice = Device & { token: string };
export type AdoptedDevice = PairedDevice & PairingOutcome;
type DeviceFields = Pick<Device, 'device_id' | 'agent_id' | 'name'>;
type Row = Tables['devices'];

/** Stores a device's token, and gives it. */
export type TokenIssuer = (tx: Db, owner: { account_id: string; device_ref: string }) => Promise<string>;

export interface DeviceLink {
  ref: string;
  deviceId: string;
  name: string;
  speaker: LinkedSpeaker | undefined;
}

export interface DevicesOptions {
  db: Db;
  speakers: Speakers;
  roles: RoleSources;
  caps: Caps;
  changes: Changes;
}

export class Devices {
  readonly #db: Db;
  readonly #speakers: Speakers;
  readonly #roles: RoleSources;
  readonly #caps: Caps;
  readonly #changes: Changes;

  constructor({ db, speakers, roles, caps, changes }: DevicesOptions) {
    this.#roles = roles;
    this.#caps = caps;
    this.#db = db;
    this.#speakers = speakers;
    this.#changes = changes;
  }

  async list(accountId: string): Promise<Device[]> {
    const rows = await this.#db
      .selectFrom('devices')
      .selectAll()
      .where('account_id', '=', accountId)
      .orderBy('created_at')
      .execute();
    const [linked, sourceOf] = [await this.#speakers.find(rows.map(({ id }) => id)), await this.#roles.of(accountId)];
    return rows.map((row) => viewOf(row, linked.get(row.id), sourceOf(row.id, linked.get(row.id))));
  }

  /** The account's devices, each with its link if it is online. With `deviceId`, only that one. */
  async links(accountId: string, deviceId?: string): Promise<DeviceLink[]> {
    const rows = await this.#db
      .selectFrom('devices')
      .select(['id', 'device_id', 'name'])
      .where((eb) => eb.and({ account_id: accountId, ...(deviceId && { device_key: deviceId.toLowerCase() }) }))
      .orderBy('created_at')
      .execute();
    const linked = await this.#speakers.find(rows.map(({ id }) => id));
    return rows.map(({ id, device_id, name }) => ({ ref: id, deviceId: device_id, name, speaker: linked.get(id) }));
  }

  /** The device's link to this node, if it has one. */
  async speakerHere(accountId: string, deviceId: string): Promise<LinkedSpeaker | undefined> {
    return this.#speakers.here((await rowIfAny(this.#db, accountId, deviceId))?.id ?? '');
  }

  async get(accountId: string, deviceId: string): Promise<Device> {
    return this.#shown(await findRow(this.#db, accountId, deviceId));
  }

  create(accountId: string, fields: DeviceFields, issue: TokenIssuer = issueDeviceToken): Promise<PairedDevice> {
    const row = { ...stamp(), ...fields, account_id: accountId, device_key: fields.device_id.toLowerCase() };
    const taken = (): Error => existing('device', `this account has a device "${fields.device_id}"`);
    return this.#db.transaction().execute(async (tx) => {
      await getAgent(tx, accountId, fields.agent_id);
      await tx.insertInto('devices').values(row).execute().catch(refuseIf(isUniqueViolation, taken));
      await this.#caps.check(tx, 'devices', accountId);
      const token = await issue(tx, { account_id: accountId, device_ref: row.id });
      return { ...viewOf(row), token };
    });
  }

  /** Creates it, or gives a new token to one that was unpaired at its own end, as a card that is written anew is. */
  async adopt(
    accountId: string,
    fields: Omit<DeviceFields, 'name'> & { name?: string },
    issue?: TokenIssuer,
  ): Promise<AdoptedDevice> {
    const { device_id, ...change } = fields;
    const known = await rowIfAny(this.#db, accountId, device_id);
    if (!known)
      return {
        ...(await this.create(accountId, { ...fields, name: fields.name ?? device_id }, issue)),
        returning: false,
      };
    if (isOnline(await this.#speakers.of(known.id)))
      throw existing('device', `"${known.name}" is online with the same id, ${device_id}`);
    await this.update(accountId, device_id, change);
    return { ...(await this.replaceToken(accountId, device_id, issue)), returning: true };
  }

  async update(accountId: string, deviceId: string, change: Partial<Omit<DeviceFields, 'device_id'>>): Promise<Device> {
    const row = await this.#db.transaction().execute(async (tx) => {
      const { id } = await findRow(tx, accountId, deviceId);
      if (change.agent_id !== undefined) await getAgent(tx, accountId, change.agent_id);
      const changed = await tx
        .updateTable('devices')
        .set({ ...change, updated_at: now() })
        .where('id', '=', id)
        .returningAll()
        .executeTakeFirstOrThrow();
      await endUnboundRoles(tx, changed.agent_id);
      return changed;
    });
    await this.#changes.publish({ type: 'device.updated', deviceRef: row.id, agentId: row.agent_id });
    return this.#shown(row);
  }

  async replaceToken(
    accountId: string,
    deviceId: string,
    issue: TokenIssuer = issueDeviceToken,
  ): Promise<PairedDevice> {
    const { row, token } = await this.#db.transaction().execute(async (tx) => {
      const row = await findRow(tx, accountId, deviceId);
      await tx.deleteFrom('tokens').where('device_ref', '=', row.id).execute();
      return { row, token: await issue(tx, { account_id: accountId, device_ref: row.id }) };
    });
    await this.#changes.publish({ type: 'device.token-replaced', deviceRef: row.id });
    return { ...(await this.#shown(row)), token };
  }

  async delete(accountId: string, deviceId: string): Promise<void> {
    const { id } = await findRow(this.#db, accountId, deviceId);
    await this.#db.deleteFrom('devices').where('id', '=', id).execute();
    await this.#changes.publish({ type: 'device.deleted', deviceRef: id });
  }

  /** Sends a result once. With no acknowledgement nobody knows whether it ran, so it is never sent again. */
  push(
    accountId: string,
    deviceId: string,
    result: JsonObject | ((baseUrl: string) => Promise<JsonObject>),
  ): Promise<Report> {
    return this.#ask(accountId, deviceId, async (speaker) => {
      const sent = typeof result === 'function' ? await result(speaker.baseUrl) : result;
      const [role, { device, agentId }] = [roleIn(sent), speaker.grant];
      if (role) await this.#roles.note({ deviceRef: device?.ref, agentId }, undefined, role);
      return speaker.push(sent);
    });
  }

  /** `ofGroup` gives the tracks of the group in which a speaker plays, if it does. */
  queue(
    accountId: string,
    deviceId: string,
    ofGroup: (ref: string) => Promise<Playable[] | undefined>,
  ): Promise<Playable[]> {
    return this.#ask(
      accountId,
      deviceId,
      async (speaker) => (await ofGroup(speaker.grant.device?.ref ?? '')) ?? speaker.queue(),
    );
  }

  diagnose(accountId: string, deviceId: string): Promise<Diagnosis> {
    return this.#ask(accountId, deviceId, (speaker) => speaker.diagnose());
  }

  async #ask<Answer>(
    accountId: string,
    deviceId: string,
    ask: (speaker: LinkedSpeaker) => Promise<Answer>,
  ): Promise<Answer> {
    const speaker = await this.#speakers.of((await findRow(this.#db, accountId, deviceId)).id);
    if (!speaker)
      throw new ApiError(409, 'device offline', `"${deviceId}" has no link to the platform. Nothing was sent`);
    return ask(speaker).catch((error) => {
      if (speaker.board && error instanceof ApiError) throw error;
      throw new ApiError(
        504,
        'outcome unknown',
        `"${deviceId}" did not acknowledge (${plainMessage(error)}). It may have acted`,
      );
    });
  }

  async #shown(row: Row): Promise<Device> {
    const speaker = await this.#speakers.of(row.id);
    return viewOf(row, speaker, (await this.#roles.of(row.account_id, row.id))(row.id, speaker));
  }
}

function viewOf(
  { device_id, agent_id, name, created_at, updated_at }: Row,
  speaker?: LinkedSpeaker,
  roleSource?: RoleSource,
): Device {
  return {
    device_id,
    agent_id,
    name,
    online: isOnline(speaker),
    board: speaker?.board ? { encrypted: speaker.board.isEncrypted } : null,
    state: speaker?.state ?? null,
    role_set_by: roleSource ?? null,
    created_at,
    updated_at,
  };
}

async function issueDeviceToken(tx: Db, owner: Parameters<TokenIssuer>[1]): Promise<string> {
  if (await tx.selectFrom('boards').select('device_ref').where('device_ref', '=', owner.device_ref).executeTakeFirst())
    throw new ApiError(409, 'is a board', 'a board gets its token only by its code. Delete it, and pair it again');
  return (await issueToken(tx, { kind: 'device', ...owner })).token;
}

function rowIfAny(db: Db, accountId: string, deviceId: string): Promise<Row | undefined> {
  return db
    .selectFrom('devices')
    .selectAll()
    .where('account_id', '=', accountId)
    .where('device_key', '=', deviceId.toLowerCase())
    .executeTakeFirst();
}

async function findRow(db: Db, accountId: string, deviceId: string): Promise<Row> {
  const row = await rowIfAny(db, accountId, deviceId);
  if (!row) throw noSuch('device', deviceId);
  return row;
}

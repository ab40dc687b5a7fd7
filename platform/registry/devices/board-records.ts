import type { Language } from '../../../src/language/languages.ts';
import type { Grant } from '../../base/grant.ts';
import type { Changes } from '../../cluster/changes.ts';
import { type Db, stamp } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';
import { hashOf } from '../accounts/tokens.ts';
import type { AdoptedDevice, Devices } from './devices.ts';

/** What a board's last start told of it. */
export interface BoardLink {
  language: Language;
  baseUrl: string;
  isEncrypted: boolean;
}

export interface BoardRecord {
  grant: Required<Omit<Grant, 'expiresAt'>>;
  link: BoardLink;
  state: unknown;
}

export interface NewBoard {
  token: string;
  /** What it must show to be given its token again. Null if it has nothing secret to show. */
  clientHash: string | null;
  link: BoardLink;
}

/** What is stored of the devices that are boards. A board asks for its token at each start, so that is kept, sealed. */
export class BoardRecords {
  readonly #db: Db;
  readonly #vault: Vault;
  readonly #devices: Devices;
  readonly #changes: Changes;

  constructor(db: Db, vault: Vault, devices: Devices, changes: Changes) {
    this.#db = db;
    this.#vault = vault;
    this.#devices = devices;
    this.#changes = changes;
  }

  /** Every board, or with `deviceRef`, that one. */
  async list(deviceRef?: string): Promise<BoardRecord[]> {
    const rows = await this.#db
      .selectFrom('boards')
      .innerJoin('devices', 'devices.id', 'boards.device_ref')
      .innerJoin('tokens', 'tokens.device_ref', 'devices.id')
      .selectAll('boards')
      .select(['tokens.id as token_id', 'devices.account_id', 'devices.agent_id', 'device_id'])
      .where((eb) => eb.and(deviceRef ? { 'boards.device_ref': deviceRef } : {}))
      .execute();
    return rows.map((row) => ({
      grant: {
        kind: 'board',
        tokenId: row.token_id,
        accountId: row.account_id,
        agentId: row.agent_id,
        device: { ref: row.device_ref, id: row.device_id },
      },
      link: { language: row.language, baseUrl: row.base_url, isEncrypted: row.is_encrypted === 1 },
      state: JSON.parse(row.state),
    }));
  }

  /** The paired board that shows this proof, or else the one that has this token. */
  async find(clientHash: string, token: string = ''): Promise<{ deviceRef: string; token: string } | undefined> {
    const row = await this.#db
      .selectFrom('boards')
      .innerJoin('tokens', 'tokens.device_ref', 'boards.device_ref')
      .select(['boards.device_ref', 'sealed_token'])
      .where((eb) => eb.or({ client_hash: clientHash, hash: hashOf(token) }))
      .executeTakeFirst();
    return row && { deviceRef: row.device_ref, token: this.#vault.unseal(row.sealed_token ?? '') };
  }

  /** One that the account had before keeps its role and alarms. */
  async adopt(
    accountId: string,
    fields: Parameters<Devices['adopt']>[1],
    { token, clientHash, link }: NewBoard,
  ): Promise<AdoptedDevice> {
    let deviceRef = '';
    const adopted = await this.#devices.adopt(accountId, fields, async (tx, owner) => {
      const columns = { client_hash: clientHash, ...columnsOf(link) };
      deviceRef = owner.device_ref;
      await tx
        .insertInto('boards')
        .values({ device_ref: deviceRef, state: '{}', ...columns })
        .onConflict((conflict) => conflict.column('device_ref').doUpdateSet(columns))
        .execute();
      await tx
        .insertInto('tokens')
        .values({ ...stamp(), ...owner, kind: 'board', hash: hashOf(token), sealed_token: this.#vault.seal(token) })
        .execute();
      return token;
    });
    await this.#changes.publish({ type: 'board.paired', deviceRef });
    return { ...adopted, ...(await this.#devices.get(accountId, adopted.device_id)) };
  }

  async save(deviceRef: string, link: BoardLink, state: object): Promise<void> {
    await this.#db
      .updateTable('boards')
      .set({ ...columnsOf(link), state: JSON.stringify(state) })
      .where('device_ref', '=', deviceRef)
      .execute();
  }
}

function columnsOf({ language, baseUrl, isEncrypted }: BoardLink): {
  language: Language;
  base_url: string;
  is_encrypted: number;
} {
  return { language, base_url: baseUrl, is_encrypted: Number(isEncrypted) };
}

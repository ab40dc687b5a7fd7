import { z } from 'zod';
import { heapSize } from '../../../src/base/json.ts';
import { now } from '../../base/clock.ts';
import { type ApiError, existing, inUse, noSuch, refuseIf } from '../../base/errors.ts';
import { timestamps } from '../../base/fields.ts';
import type { Changes } from '../../cluster/changes.ts';
import { type Db, keyOf, type Tables } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';
import { isReferenceViolation, isUniqueViolation } from '../../db/violations.ts';
import type { Caps } from '../limits/caps.ts';
import { LOCAL } from '../store/builtins.ts';
import { templateOf } from '../store/servers.ts';
import { isShared, type Template } from '../store/template.ts';
import { config, type GivenConfig, readConfig } from './config.ts';
import { type InstanceRow, insertInstance, instanceRows, ownRow } from './rows.ts';
import { allowedFuncsOf, configOf, pinsOf, signInStateOf, toolConfigOf } from './spec.ts';
import { status } from './status.ts';
import { phrasesIn, type ToolConfig } from './tool-config.ts';
import type { ToolPins } from './tool-index.ts';

export const instance = z.object({
  id: z.string(),
  mcp_id: z.string().describe("The server's id"),
  name: z.string(),
  desc: z.string(),
  logo_url: z.string(),
  is_private: z.boolean(),
  is_shared: z.boolean().describe("It uses its server's own URL and keys, and not `config`"),
  server_moved_at: z
    .string()
    .nullable()
    .describe("When the publisher last changed its server's URL or keys, if that was since it subscribed"),
  config,
  name_prefix: z.string(),
  phrases: z.array(z.string()).describe('Those that its tool config maps to tools'),
  allowed_funcs: z.array(z.string()).readonly().nullable().describe('Null: every func'),
  refused_funcs: z
    .array(z.string())
    .describe('Funcs outside `allowed_funcs` that it has sent since the platform started'),
  status,
  sign_in: z
    .enum(['needed', 'active', 'expired'])
    .nullable()
    .describe('Of an OAuth sign-in at its server. Null if it has none, and has not been asked for one'),
  ...timestamps,
});
export type Instance = z.output<typeof instance>;
/** An instance without what only the gateway knows. */
export type StoredInstance = Omit<Instance, 'status' | 'refused_funcs'>;

export interface InstanceFields {
  name: string;
  desc: string;
  config?: GivenConfig;
  /** Null restores the default list. */
  allowed_funcs?: string[] | null;
}

/** An account's subscriptions to servers. The Linx API calls each one an "mcp". */
export class Instances {
  readonly #db: Db;
  readonly #vault: Vault;
  readonly #changes: Changes;
  readonly #caps: Caps;

  constructor(db: Db, vault: Vault, changes: Changes, caps: Caps) {
    this.#db = db;
    this.#vault = vault;
    this.#changes = changes;
    this.#caps = caps;
  }

  async list(accountId: string): Promise<StoredInstance[]> {
    return (await instanceRows(this.#db, { accountId })).map((row) => this.#view(row));
  }

  async get(accountId: string, id: string): Promise<StoredInstance> {
    return this.#view(await ownRow(this.#db, accountId, id));
  }

  async create(accountId: string, serverId: string, fields: InstanceFields): Promise<StoredInstance> {
    const id = await this.#db.transaction().execute(async (tx) => {
      const server = await tx
        .selectFrom('servers')
        .select('sealed_template')
        .where('id', '=', serverId)
        .where((eb) => eb('status', '=', 'published').or('account_id', '=', accountId))
        .executeTakeFirst();
      if (!server) throw noSuch('mcp server', serverId);
      const columns = {
        account_id: accountId,
        server_id: serverId,
        name: fields.name,
        description: fields.desc,
        sealed_config: this.#sealConfig(fields.config, templateOf(this.#vault, server)),
        allowed_funcs: fields.allowed_funcs && JSON.stringify(fields.allowed_funcs),
      };
      return this.#caps
        .sized(tx, accountId, () => insertInstance(tx, columns, this.#caps))
        .catch(refuseIf(isUniqueViolation, () => nameTaken(fields.name)));
    });
    return this.get(accountId, id);
  }

  async update(accountId: string, id: string, change: Partial<InstanceFields>): Promise<StoredInstance> {
    const { name, desc, config, allowed_funcs } = change;
    const row = await ownRow(this.#db, accountId, id);
    await this.#set(row, {
      name,
      name_key: name && keyOf(name),
      description: desc,
      sealed_config: config && this.#sealConfig(config, templateOf(this.#vault, row)),
      allowed_funcs: allowed_funcs && JSON.stringify(allowed_funcs),
    }).catch(refuseIf(isUniqueViolation, () => nameTaken(name ?? '')));
    return this.get(accountId, id);
  }

  async delete(accountId: string, id: string): Promise<void> {
    await ownRow(this.#db, accountId, id);
    await this.#db
      .deleteFrom('instances')
      .where('id', '=', id)
      .execute()
      .catch(refuseIf(isReferenceViolation, () => inUse('mcp', 'it is bound to an agent. Unbind it first')));
    await this.#changes.publish({ type: 'instance.changed', instanceId: id });
  }

  async toolConfig(accountId: string, id: string): Promise<{ config: ToolConfig; pins: ToolPins; isPiped: boolean }> {
    const row = await ownRow(this.#db, accountId, id);
    return { config: toolConfigOf(row, this.#vault), pins: pinsOf(row), isPiped: row.builtin === LOCAL.id };
  }

  async setToolConfig(accountId: string, id: string, config: ToolConfig, pins: ToolPins): Promise<void> {
    await this.#set(await ownRow(this.#db, accountId, id), {
      // Default arguments may hold a key too.
      sealed_tool_config: this.#vault.seal(config),
      tool_config_size: heapSize(config),
      tool_pins: JSON.stringify([...pins]),
    });
  }

  async #set({ id, account_id }: InstanceRow, columns: Partial<Tables['instances']>): Promise<void> {
    await this.#db.transaction().execute((tx) => {
      const update = tx
        .updateTable('instances')
        .set({ ...columns, updated_at: now() })
        .where('id', '=', id);
      return this.#caps.sized(tx, account_id, () => update.execute());
    });
    await this.#changes.publish({ type: 'instance.changed', instanceId: id });
  }

  #sealConfig(given: GivenConfig | undefined, template: Template): string | null {
    const read = readConfig(given, template);
    return read ? this.#vault.seal(read) : null;
  }

  #view(row: InstanceRow): StoredInstance {
    const { id, name, logo_url, name_prefix, created_at, updated_at } = row;
    return {
      id,
      mcp_id: row.server_id,
      name,
      desc: row.description,
      logo_url,
      is_private: row.is_private === 1,
      is_shared: isShared(templateOf(this.#vault, row)),
      server_moved_at:
        row.moved_at && row.moved_at > created_at && row.publisher !== row.account_id ? row.moved_at : null,
      config: configOf(row, this.#vault),
      name_prefix,
      phrases: phrasesIn(toolConfigOf(row, this.#vault)).map(({ text }) => text),
      allowed_funcs: allowedFuncsOf(row),
      sign_in: signInStateOf(row, this.#vault),
      created_at,
      updated_at,
    };
  }
}

function nameTaken(name: string): ApiError {
  return existing('mcp', `this account has an mcp named "${name}"`);
}

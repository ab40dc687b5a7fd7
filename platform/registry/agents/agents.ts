import { z } from 'zod';
import { now } from '../../base/clock.ts';
import { inUse, noSuch, refuseIf } from '../../base/errors.ts';
import { timestamps } from '../../base/fields.ts';
import type { Changes } from '../../cluster/changes.ts';
import { type Db, stamp, type Tables } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';
import { isReferenceViolation } from '../../db/violations.ts';
import { type IssuedToken, issueToken } from '../accounts/tokens.ts';
import type { Caps } from '../limits/caps.ts';
import { type ModelConfig, modelView, viewOfModel, withKeptKey } from '../models/apis.ts';
import { bindBuiltins } from './bound.ts';

export const agent = z.object({
  id: z.string(),
  name: z.string(),
  role_prompt: z.string(),
  home: z.string(),
  confirm: z.boolean(),
  transcripts: z.boolean(),
  llm: modelView.nullable(),
  voice: z.object({ en: z.string(), zh: z.string() }),
  ...timestamps,
});
export type Agent = z.output<typeof agent>;

export const agentToken = z.object({
  id: z.string(),
  name: z.string().optional(),
  created_at: z.string(),
  client: z.object({ name: z.string(), host: z.string() }).optional().describe('For one that a client got by OAuth'),
});
export type AgentToken = z.output<typeof agentToken>;

type AgentFields = Omit<Agent, 'id' | 'llm' | 'voice' | keyof typeof timestamps> & {
  llm: ModelConfig | null;
  voice: Partial<Agent['voice']>;
};
type Row = Tables['agents'];

export async function getAgent(db: Db, accountId: string, id: string): Promise<Row> {
  const found = await db
    .selectFrom('agents')
    .selectAll()
    .where('account_id', '=', accountId)
    .where('id', '=', id)
    .executeTakeFirst();
  if (!found) throw noSuch('agent', id);
  return found;
}

export class Agents {
  readonly #db: Db;
  readonly #vault: Vault;
  readonly #changes: Changes;
  readonly #caps: Caps;

  constructor(db: Db, vault: Vault, changes: Changes, caps: Caps) {
    this.#caps = caps;
    this.#vault = vault;
    this.#changes = changes;
    this.#db = db;
  }

  async list(accountId: string): Promise<Agent[]> {
    const rows = await this.#db
      .selectFrom('agents')
      .selectAll()
      .where('account_id', '=', accountId)
      .orderBy('created_at')
      .execute();
    return rows.map((row) => this.#view(row));
  }

  async get(accountId: string, id: string): Promise<Agent> {
    return this.#view(await getAgent(this.#db, accountId, id));
  }

  async create(
    accountId: string,
    fields: Pick<AgentFields, 'name'> & Partial<AgentFields>,
    builtins: boolean,
  ): Promise<Agent> {
    const defaults = {
      name: fields.name,
      role_prompt: '',
      home: '',
      voice_en: '',
      voice_zh: '',
      confirm: 0,
      transcripts: 1,
      sealed_llm: null,
    };
    const row = { ...stamp(), ...defaults, ...this.#columns(fields), account_id: accountId };
    await this.#db.transaction().execute(async (tx) => {
      await this.#caps.sized(tx, accountId, () => tx.insertInto('agents').values(row).execute());
      await this.#caps.check(tx, 'agents', accountId);
      if (builtins) await bindBuiltins(tx, accountId, row.id, this.#caps);
    });
    return this.#view(row);
  }

  async update(accountId: string, id: string, change: Partial<AgentFields>): Promise<Agent> {
    const before = this.#llmOf(await getAgent(this.#db, accountId, id));
    const kept = change.llm && { llm: withKeptKey(change.llm, before) };
    const columns = { ...this.#columns({ ...change, ...kept }), updated_at: now() };
    await this.#db
      .transaction()
      .execute((tx) =>
        this.#caps.sized(tx, accountId, () => tx.updateTable('agents').set(columns).where('id', '=', id).execute()),
      );
    return this.get(accountId, id);
  }

  /** Its own model, or with `typed`, what saving that would give it. */
  async modelOf(accountId: string, id: string, typed?: ModelConfig): Promise<ModelConfig | undefined> {
    const saved = this.#llmOf(await getAgent(this.#db, accountId, id));
    return typed ? withKeptKey(typed, saved) : saved;
  }

  async delete(accountId: string, id: string): Promise<void> {
    await this.get(accountId, id);
    const hasDevices = (): Error => inUse('agent', 'it has devices. Delete them, or give them another agent');
    await this.#db
      .deleteFrom('agents')
      .where('id', '=', id)
      .execute()
      .catch(refuseIf(isReferenceViolation, hasDevices));
    await this.#changes.publish({ type: 'agent.deleted', agentId: id });
  }

  addToken(accountId: string, id: string, name?: string): Promise<IssuedToken & { name?: string }> {
    return this.#db.transaction().execute(async (tx) => {
      await getAgent(tx, accountId, id);
      const issued = await issueToken(tx, { kind: 'agent', account_id: accountId, agent_id: id, name });
      await this.#caps.check(tx, 'tokens', accountId);
      return { ...issued, name };
    });
  }

  async tokens(accountId: string, id: string): Promise<AgentToken[]> {
    await this.get(accountId, id);
    const rows = await this.#db
      .selectFrom('tokens')
      .leftJoin('oauth_grants', 'oauth_grants.token_id', 'tokens.id')
      .select(['tokens.id', 'tokens.name', 'tokens.created_at', 'client_name', 'client_host'])
      .where('tokens.agent_id', '=', id)
      .orderBy('tokens.created_at')
      .execute();
    return rows.map(({ client_name: name, client_host: host, ...token }) => ({
      ...token,
      name: token.name ?? undefined,
      ...(name !== null && host !== null && { client: { name, host } }),
    }));
  }

  async revokeToken(accountId: string, id: string, tokenId: string): Promise<void> {
    await this.get(accountId, id);
    const { numDeletedRows } = await this.#db
      .deleteFrom('tokens')
      .where('agent_id', '=', id)
      .where('id', '=', tokenId)
      .executeTakeFirstOrThrow();
    if (numDeletedRows === 0n) throw noSuch('token', tokenId);
    await this.#changes.publish({ type: 'token.revoked', tokenId });
  }

  #columns({ confirm, transcripts, llm, voice, ...texts }: Partial<AgentFields>): Partial<Row> {
    return {
      ...texts,
      ...(voice?.en !== undefined && { voice_en: voice.en }),
      ...(voice?.zh !== undefined && { voice_zh: voice.zh }),
      ...(confirm !== undefined && { confirm: Number(confirm) }),
      ...(transcripts !== undefined && { transcripts: Number(transcripts) }),
      ...(llm !== undefined && { sealed_llm: llm && this.#vault.seal(llm) }),
    };
  }

  #llmOf({ sealed_llm }: Row): ModelConfig | undefined {
    return sealed_llm ? this.#vault.unseal(sealed_llm) : undefined;
  }

  #view(row: Row): Agent {
    const { id, name, role_prompt, home, created_at, updated_at } = row;
    const own = this.#llmOf(row);
    const llm = own ? viewOfModel(own) : null;
    return {
      id,
      name,
      role_prompt,
      home,
      confirm: row.confirm === 1,
      transcripts: row.transcripts === 1,
      llm,
      voice: { en: row.voice_en, zh: row.voice_zh },
      created_at,
      updated_at,
    };
  }
}

import { noSuch } from '../../base/errors.ts';
import type { Db } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';
import type { ModelConfig } from '../models/apis.ts';

/** An agent and its account, as a turn needs them. */
export interface Profile {
  id: string;
  accountId: string;
  admin: boolean;
  dailyTokens: number | null;
  rolePrompt: string;
  home: string;
  confirm: boolean;
  transcripts: boolean;
  llm: ModelConfig | undefined;
}

export async function profileOf(db: Db, vault: Vault, id: string): Promise<Profile> {
  const row = await db
    .selectFrom('agents')
    .innerJoin('accounts', 'accounts.id', 'agents.account_id')
    .selectAll('agents')
    .select(['admin', 'daily_tokens'])
    .where('agents.id', '=', id)
    .executeTakeFirst();
  if (!row) throw noSuch('agent', id);
  return {
    id,
    accountId: row.account_id,
    admin: row.admin === 1,
    dailyTokens: row.daily_tokens,
    rolePrompt: row.role_prompt,
    home: row.home,
    confirm: row.confirm === 1,
    transcripts: row.transcripts === 1,
    llm: row.sealed_llm ? vault.unseal(row.sealed_llm) : undefined,
  };
}

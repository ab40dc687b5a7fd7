import type { Changes } from '../../cluster/changes.ts';
import type { Db } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';
import { issueToken, keepNewest } from './tokens.ts';

const DAY_MS = 86_400_000;
const LIFE_MS = 30 * DAY_MS;
const RENEW_MS = 7 * DAY_MS;
const OLD_TOKENS_KEPT = 10;

export interface ProxyToken {
  token: string;
  created_at: string;
  expires_at: string;
}

/** An account's proxy tokens. Each lasts 30 days, and is handed out again until its last week. */
export class ProxyTokens {
  readonly #db: Db;
  readonly #vault: Vault;
  readonly #changes: Changes;

  constructor(db: Db, vault: Vault, changes: Changes) {
    this.#db = db;
    this.#vault = vault;
    this.#changes = changes;
  }

  current(account_id: string): Promise<ProxyToken> {
    const owner = { kind: 'proxy', account_id } as const;
    return this.#db.transaction().execute(async (tx) => {
      const live = await tx
        .selectFrom('tokens')
        .select('sealed_token')
        .where((eb) => eb.and(owner))
        .where('expires_at', '>', new Date(Date.now() + RENEW_MS).toISOString())
        .orderBy('expires_at', 'desc')
        .executeTakeFirst();
      if (live?.sealed_token) return this.#vault.unseal<ProxyToken>(live.sealed_token);

      await keepNewest(tx, owner, OLD_TOKENS_KEPT);
      const { id, token, created_at } = await issueToken(tx, owner);
      const issued = { token, created_at, expires_at: new Date(Date.parse(created_at) + LIFE_MS).toISOString() };
      await tx
        .updateTable('tokens')
        .set({ expires_at: issued.expires_at, sealed_token: this.#vault.seal(issued) })
        .where('id', '=', id)
        .execute();
      return issued;
    });
  }

  async revokeAll(accountId: string): Promise<void> {
    await this.#db.deleteFrom('tokens').where('account_id', '=', accountId).where('kind', '=', 'proxy').execute();
    await this.#changes.publish({ type: 'proxy-tokens.revoked', accountId });
  }
}

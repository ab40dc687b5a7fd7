import { now } from '../../base/clock.ts';
import type { Changes } from '../../cluster/changes.ts';
import { type Db, stamp, type Tables } from '../../db/schema.ts';
import type { Caps } from '../limits/caps.ts';
import { hashOf, issueToken, newSecret } from './tokens.ts';

export type OAuthGrant = Tables['oauth_grants'];
export type NewGrant = Pick<
  OAuthGrant,
  'account_id' | 'agent_id' | 'client_id' | 'client_name' | 'client_host' | 'code_request' | 'expires_at'
>;

/** A client may refresh twice at once. Later than this, a used secret must have been stolen. */
const REUSE_GRACE_MS = 30_000;

/** What users have allowed OAuth clients. A grant's access token is an agent token, whose value changes at each refresh. */
export class OAuthGrants {
  readonly #db: Db;
  readonly #changes: Changes;
  readonly #caps: Caps;

  constructor(db: Db, changes: Changes, caps: Caps) {
    this.#db = db;
    this.#changes = changes;
    this.#caps = caps;
  }

  /** It also erases the account's grants that have expired. */
  async add(fields: NewGrant, code: string): Promise<void> {
    await this.#db.transaction().execute(async (tx) => {
      const ended = tx
        .selectFrom('oauth_grants')
        .where('account_id', '=', fields.account_id)
        .where('expires_at', '<', now());
      await tx
        .deleteFrom('tokens')
        .where('id', 'in', ended.select('token_id').$castTo<{ token_id: string }>())
        .execute();
      await tx.deleteFrom('oauth_grants').where('id', 'in', ended.select('id')).execute();
      await this.#caps.check(tx, 'tokens', fields.account_id, 1);
      await tx
        .insertInto('oauth_grants')
        .values({ ...stamp(), ...fields, secret_hash: hashOf(code) })
        .execute();
    });
  }

  /** The grant whose code or refresh token this is. One that was already used revokes its grant. */
  async find(secret: string): Promise<OAuthGrant | undefined> {
    const hash = hashOf(secret);
    const grant = await this.#db
      .selectFrom('oauth_grants')
      .innerJoin('accounts', 'accounts.id', 'oauth_grants.account_id')
      .selectAll('oauth_grants')
      .where((eb) => eb('secret_hash', '=', hash).or('previous_hash', '=', hash))
      .where('disabled', '=', 0)
      .executeTakeFirst();
    if (!grant || grant.secret_hash === hash) return grant;
    if (Date.now() - Date.parse(grant.updated_at) > REUSE_GRACE_MS) await this.#revoke(grant.token_id);
    return undefined;
  }

  /** Uses the grant's code up. Gives false if it had been tried before. */
  async useCode({ id }: OAuthGrant): Promise<boolean> {
    const { numUpdatedRows } = await this.#db
      .updateTable('oauth_grants')
      .set({ code_request: null })
      .where('id', '=', id)
      .where('code_request', 'is not', null)
      .executeTakeFirstOrThrow();
    return numUpdatedRows > 0n;
  }

  /** Gives new tokens in the place of the grant's present secret. Undefined if another request was first. */
  rotate(
    grant: OAuthGrant,
    ends: { access: Date; refresh: Date },
  ): Promise<{ access: string; refresh: string } | undefined> {
    const { id, account_id, agent_id, secret_hash, client_name: name } = grant;
    return this.#db.transaction().execute(async (tx) => {
      const present = await tx
        .selectFrom('oauth_grants')
        .select('id')
        .where((eb) => eb.and({ id, secret_hash }))
        .executeTakeFirst();
      if (!present) return undefined;
      const [access, refresh, updated_at] = [newSecret('agent'), newSecret('refresh'), now()];
      const token_id = grant.token_id ?? (await issueToken(tx, { kind: 'agent', account_id, agent_id, name })).id;
      if (!grant.token_id) await this.#caps.check(tx, 'tokens', account_id);
      await tx
        .updateTable('tokens')
        .set({ hash: hashOf(access), expires_at: ends.access.toISOString(), updated_at })
        .where('id', '=', token_id)
        .execute();
      await tx
        .updateTable('oauth_grants')
        .set({
          token_id,
          secret_hash: hashOf(refresh),
          previous_hash: secret_hash,
          expires_at: ends.refresh.toISOString(),
          updated_at,
        })
        .where('id', '=', id)
        .execute();
      return { access, refresh };
    });
  }

  /** Ends the grant whose access token or refresh token this is, if there is one. */
  async revokeBy(secret: string): Promise<void> {
    const hash = hashOf(secret);
    const tokens = this.#db.selectFrom('tokens').select('id').where('hash', '=', hash);
    const grant = await this.#db
      .selectFrom('oauth_grants')
      .select('token_id')
      .where((eb) => eb('secret_hash', '=', hash).or('token_id', 'in', tokens))
      .executeTakeFirst();
    await this.#revoke(grant?.token_id);
  }

  async #revoke(tokenId: string | null | undefined): Promise<void> {
    if (!tokenId) return;
    await this.#db.deleteFrom('tokens').where('id', '=', tokenId).execute();
    await this.#changes.publish({ type: 'token.revoked', tokenId });
  }
}

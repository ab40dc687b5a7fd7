import { hash, randomBytes } from 'node:crypto';
import { now } from '../../base/clock.ts';
import { ApiError, unauthorized } from '../../base/errors.ts';
import type { Account } from '../../base/grant.ts';
import { accountAsAgent, type Grant, hasExpired } from '../../base/grant.ts';
import { type Db, stamp, type Tables } from '../../db/schema.ts';

type TokenRow = Tables['tokens'];
type TokenOwner = Pick<TokenRow, 'kind' | 'account_id'> &
  Partial<Pick<TokenRow, 'agent_id' | 'device_ref' | 'name' | 'expires_at'>>;

type GrantRow = Pick<TokenRow, 'id' | 'kind' | 'account_id' | 'agent_id' | 'device_ref' | 'expires_at'> & {
  disabled: number;
  device_id: string | null;
  device_agent_id: string | null;
};

const IDS_PER_QUERY = 1000;
const KIND_NAMES = {
  key: 'an API key',
  agent: 'an agent token',
  device: 'a device token',
  board: "a board's token",
  proxy: 'a proxy token',
  session: 'a session',
  link: 'a sign-in link',
};

export interface IssuedToken {
  id: string;
  token: string;
  created_at: string;
}

export function newSecret(kind: string): string {
  return `linx_${kind}_${randomBytes(24).toString('base64url')}`;
}

export async function issueToken(db: Db, owner: TokenOwner): Promise<IssuedToken> {
  const token = newSecret(owner.kind);
  const row = { ...stamp(), ...owner, hash: hashOf(token) };
  await db.insertInto('tokens').values(row).execute();
  return { id: row.id, token, created_at: row.created_at };
}

/** Ends all but the account's newest tokens of a kind that expires. They go by count, as the clock may be wrong. */
export async function keepNewest(db: Db, owner: Pick<TokenRow, 'kind' | 'account_id'>, kept: number): Promise<void> {
  const own = db
    .selectFrom('tokens')
    .select('id')
    .where((eb) => eb.and(owner));
  await db
    .deleteFrom('tokens')
    .where((eb) => eb.and(owner))
    .where('id', 'not in', own.orderBy('created_at', 'desc').limit(kept))
    .execute();
}

/** Checks tokens. It asks the database every time, so a token ends the moment that it is revoked. */
export class Tokens {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  async accountOf(token: string, kind: 'key' | 'session'): Promise<Account> {
    const row = await this.#db
      .selectFrom('tokens')
      .innerJoin('accounts', 'accounts.id', 'tokens.account_id')
      .select(['kind', 'expires_at', 'accounts.id', 'accounts.name', 'admin', 'disabled'])
      .where('hash', '=', hashOf(token))
      .executeTakeFirst();
    if (!row || (row.kind === 'session' && (row.expires_at ?? '') <= now())) {
      throw unauthorized(kind === 'key' ? 'the API key is wrong, or was revoked' : 'the session has ended');
    }
    if (row.kind !== kind) throw unauthorized(`this needs ${KIND_NAMES[kind]}, not ${KIND_NAMES[row.kind]}`);
    refuseDisabled(row);
    return { id: row.id, name: row.name, admin: row.admin === 1 };
  }

  async hashStartingWith(hex: string): Promise<string | undefined> {
    const found = this.#db.selectFrom('tokens').select('hash').where('hash', '>=', hex).where('hash', '<', `${hex}g`);
    return (await found.executeTakeFirst())?.hash;
  }

  async grantOf(token: string, kinds: readonly Grant['kind'][]): Promise<Grant> {
    const [row] = await this.#grantRows('hash', [hashOf(token)]);
    if (!row) throw unauthorized('the token is wrong, or was revoked');
    const kind = kinds.find((wanted) => wanted === row.kind);
    if (!kind) {
      const wanted = kinds.map((name) => KIND_NAMES[name]).join(' or ');
      throw unauthorized(`this needs ${wanted}, not ${KIND_NAMES[row.kind]}`);
    }
    refuseDisabled(row);
    const grant = {
      kind,
      tokenId: row.id,
      accountId: row.account_id,
      agentId: agentOf(row),
      device: row.device_ref && row.device_id ? { ref: row.device_ref, id: row.device_id } : undefined,
      expiresAt: row.expires_at ?? undefined,
    };
    if (hasExpired(grant)) throw unauthorized(`the token expired at ${grant.expiresAt}. Get a new one`);
    return grant;
  }

  /** Those of these grants that their tokens no longer give. */
  async lapsed(grants: readonly Grant[]): Promise<Set<Grant>> {
    const [ids, agents] = [[...new Set(grants.map(({ tokenId }) => tokenId))], new Map<string, string>()];
    for (let at = 0; at < ids.length; at += IDS_PER_QUERY)
      for (const row of await this.#grantRows('tokens.id', ids.slice(at, at + IDS_PER_QUERY)))
        if (!row.disabled) agents.set(row.id, agentOf(row));
    return new Set(grants.filter(({ tokenId, agentId }) => agents.get(tokenId) !== agentId));
  }

  #grantRows(column: 'hash' | 'tokens.id', values: string[]): Promise<GrantRow[]> {
    return this.#db
      .selectFrom('tokens')
      .innerJoin('accounts', 'accounts.id', 'tokens.account_id')
      .leftJoin('devices', 'devices.id', 'tokens.device_ref')
      .select(['tokens.id', 'kind', 'tokens.account_id', 'tokens.agent_id', 'device_ref', 'expires_at', 'disabled'])
      .select(['devices.device_id', 'devices.agent_id as device_agent_id'])
      .where(column, 'in', values)
      .execute();
  }
}

function agentOf({ agent_id, device_agent_id, account_id }: GrantRow): string {
  return agent_id ?? device_agent_id ?? accountAsAgent(account_id);
}

/** Throws for a disabled account. The status is not 401, which would tell a device that it was unpaired. */
export function refuseDisabled({ disabled }: { disabled: number }): void {
  if (disabled) throw new ApiError(403, 'account disabled', 'an admin has disabled this account');
}

/** Tokens are 192 random bits, so a fast hash is enough: there is nothing to guess. */
export function hashOf(token: string): string {
  return hash('sha256', token);
}

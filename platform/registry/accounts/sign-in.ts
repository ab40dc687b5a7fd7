import { randomBytes } from 'node:crypto';
import { now } from '../../base/clock.ts';
import { ApiError } from '../../base/errors.ts';
import { RateLimit } from '../../cluster/rate-limit.ts';
import { type Db, keyOf } from '../../db/schema.ts';
import { SESSION_SECONDS } from '../../http/cookie.ts';
import { isPassword } from './passwords.ts';
import { hashOf, issueToken, keepNewest, refuseDisabled } from './tokens.ts';

export const LINK_MINUTES = 30;
const TRIES_PER_MINUTE = 10;
/** For each account, and as many links. */
const MAX_SESSIONS = 100;

/** The ways into the console: a password, a link that signs its holder in, and the link that creates the first admin. */
export class SignIn {
  readonly #db: Db;
  readonly #tries = new RateLimit(TRIES_PER_MINUTE, 'tries');
  #setup: { hash: string; until: number } | undefined;

  constructor(db: Db) {
    this.#db = db;
  }

  /** It lives in memory, so a restart ends it. */
  newSetupToken(): string {
    const token = randomBytes(24).toString('base64url');
    this.#setup = { hash: hashOf(token), until: performance.now() + LINK_MINUTES * 60_000 };
    return token;
  }

  /** The token works once, unless `create` fails. */
  async setUp<Created>(token: string, create: () => Promise<Created>): Promise<Created> {
    const setup = this.#setup;
    if (setup?.hash !== hashOf(token) || performance.now() > setup.until) throw deadLink();
    this.#setup = undefined;
    return create().catch((error) => {
      this.#setup = setup;
      throw error;
    });
  }

  async newLinkToken(accountId: string): Promise<string> {
    return this.#issue('link', accountId, LINK_MINUTES * 60);
  }

  /** Gives the account's id. */
  async checkLink(token: string): Promise<string> {
    const link = await this.#db
      .deleteFrom('tokens')
      .where((eb) => eb.and({ hash: hashOf(token), kind: 'link' }))
      .where('expires_at', '>', now())
      .returning('account_id')
      .executeTakeFirst();
    if (!link) throw deadLink();
    return link.account_id;
  }

  /** Gives the account's id. Tries are counted by address and by name, so neither many names nor many machines help. */
  async checkPassword(name: string, password: string, address: string): Promise<string> {
    for (const key of [`from ${address}`, `as ${keyOf(name)}`]) this.#tries.take(key);
    const row = await this.#db
      .selectFrom('accounts')
      .select(['id', 'password_hash', 'disabled'])
      .where('name_key', '=', keyOf(name))
      .executeTakeFirst();
    const isRight = await isPassword(password, row?.password_hash);
    if (!row || !isRight) throw new ApiError(403, 'wrong password', 'the name or the password is wrong');
    refuseDisabled(row);
    return row.id;
  }

  /** Gives the cookie's value. */
  open(accountId: string): Promise<string> {
    return this.#issue('session', accountId, SESSION_SECONDS);
  }

  async close(token: string): Promise<void> {
    await this.#db
      .deleteFrom('tokens')
      .where((eb) => eb.and({ hash: hashOf(token), kind: 'session' }))
      .execute();
  }

  async #issue(kind: 'session' | 'link', account_id: string, seconds: number): Promise<string> {
    await keepNewest(this.#db, { kind, account_id }, MAX_SESSIONS - 1);
    const expires_at = new Date(Date.now() + seconds * 1000).toISOString();
    return (await issueToken(this.#db, { kind, account_id, expires_at })).token;
  }
}

export function deadLink(): ApiError {
  return new ApiError(403, 'dead link', `a link works once, for ${LINK_MINUTES} minutes`);
}

import { randomBytes } from 'node:crypto';
import { now } from '../../base/clock.ts';
import { ApiError } from '../../base/errors.ts';
import type { Cluster, Service } from '../../cluster/cluster.ts';
import { type Limit, limitOf } from '../../cluster/shared-limit.ts';
import { type Db, keyOf } from '../../db/schema.ts';
import { SESSION_SECONDS } from '../../http/cookie.ts';
import { isPassword } from './passwords.ts';
import { hashOf, issueToken, keepNewest, refuseDisabled } from './tokens.ts';

export const LINK_MINUTES = 30;
const TRIES_PER_MINUTE = 10;
/** The most sessions that an account keeps. It may have as many sign-in links. */
const MAX_SESSIONS = 100;

/** The ways into the console: a password, a link that signs its holder in, and the link that creates the first admin. */
export class SignIn {
  readonly #db: Db;
  readonly #tries: Limit;
  readonly #others: Service<{ useSetup(hash: string): number }>;
  #setup: { hash: string; until: number } | undefined;

  constructor(db: Db, cluster: Cluster) {
    this.#db = db;
    this.#tries = limitOf(cluster, TRIES_PER_MINUTE, 'tries');
    this.#others = cluster.offer('sign-in', { useSetup: (hash: string) => this.#useSetup(hash) });
  }

  /** Makes the token of the link that creates the first admin. It is kept in memory, so a restart ends it. */
  newSetupToken(): string {
    const token = randomBytes(24).toString('base64url');
    this.#setup = { hash: hashOf(token), until: performance.now() + LINK_MINUTES * 60_000 };
    return token;
  }

  /** Runs `create` if `token` is the setup token, which is then used up unless `create` fails. */
  async setUp<Created>(token: string, create: () => Promise<Created>): Promise<Created> {
    const hash = hashOf(token);
    const leftMs = this.#useSetup(hash) || (await this.#others.ask('useSetup', hash)).find(({ value }) => value)?.value;
    if (!leftMs) throw deadLink();
    return create().catch((error) => {
      this.#setup = { hash, until: performance.now() + leftMs };
      throw error;
    });
  }

  /** Uses up this node's setup token, if it is that one. Gives the milliseconds that it had left, or 0. */
  #useSetup(hash: string): number {
    if (this.#setup?.hash !== hash) return 0;
    const leftMs = Math.max(0, this.#setup.until - performance.now());
    this.#setup = undefined;
    return leftMs;
  }

  async newLinkToken(accountId: string): Promise<string> {
    return this.#issue('link', accountId, LINK_MINUTES * 60);
  }

  /** Returns the id of the account that a sign-in link's token is for. */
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

  /** Returns the id of the account with this name and password. */
  async checkPassword(name: string, password: string, address: string): Promise<string> {
    for (const key of [`from ${address}`, `as ${keyOf(name)}`]) await this.#tries.take(key);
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

  /** Opens a session, and returns the value of its cookie. */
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

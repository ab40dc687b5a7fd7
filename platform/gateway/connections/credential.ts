import type { OAuthSession } from '../../../src/mcp/client/oauth-types.ts';
import { LinkError } from '../../../src/mcp/wire/errors.ts';

/** After a renewal, a refused token is not renewed again for this long, so a server that refuses all starts no loop. */
const RENEWAL_GAP_MS = 10_000;

export const SIGN_IN_FIX = "Press Sign in on the service's page in the console";

/**
 * Gives the stored session, which is renewed first if it is due or its access token is `refused`. Undefined means
 * that the sign-in has ended.
 */
export type Renew = (refused: string | undefined) => Promise<OAuthSession | undefined>;

/** The access token with which one instance's connections are made. */
export class Credential {
  readonly #renew: Renew;
  readonly #onToken: (token: string) => void;
  #session: Pick<OAuthSession, 'accessToken' | 'renewAt'> | undefined;
  #refused: string | undefined;
  #loading: Promise<void> | undefined;
  #renewedAt = Number.NEGATIVE_INFINITY;

  constructor(renew: Renew, onToken: (token: string) => void) {
    this.#renew = renew;
    this.#onToken = onToken;
  }

  /** The token to send now. A connection that only pings gets its renewals started here. */
  get token(): string | undefined {
    this.ready()?.catch(() => {});
    return this.#session?.accessToken;
  }

  /** Undefined if the token is good. Otherwise it resolves once there is a good one, or rejects with a `LinkError`. */
  ready(): Promise<void> | undefined {
    const { accessToken, renewAt = Number.POSITIVE_INFINITY } = this.#session ?? {};
    const isDue = this.#refused !== undefined || renewAt <= Date.now();
    if (!this.#loading && accessToken && !(isDue && this.#mayRenew)) return undefined;
    this.#loading ??= this.#load().finally(() => {
      this.#loading = undefined;
    });
    return this.#loading;
  }

  /** Does `work` with a good token. What the server turned away with 401 has not run, so it is tried once more. */
  async use<Result>(work: () => Promise<Result>): Promise<Result> {
    await this.ready();
    const used = this.#session?.accessToken;
    try {
      return await work();
    } catch (error) {
      if (!(error instanceof LinkError) || error.status !== 401) throw error;
      if (used === this.#session?.accessToken) this.refuse();
      await this.ready();
      if (used === this.#session?.accessToken) throw error;
      return work();
    }
  }

  /** Notes that the server answered 401 to the present token. */
  refuse(): void {
    if (this.#mayRenew && !this.#loading) this.#refused = this.#session?.accessToken;
  }

  get #mayRenew(): boolean {
    return performance.now() - this.#renewedAt > RENEWAL_GAP_MS;
  }

  async #load(): Promise<void> {
    const [before, refused] = [this.#session, this.#refused];
    this.#refused = undefined;
    try {
      const session = await this.#renew(refused);
      this.#session = session && { accessToken: session.accessToken, renewAt: session.renewAt };
      if (refused !== undefined || before?.accessToken === session?.accessToken) this.#renewedAt = performance.now();
    } catch (error) {
      this.#renewedAt = performance.now();
      // A token is renewed before its end, so it may still work.
      if (before && refused === undefined) return;
      throw error;
    }
    if (!this.#session) throw new LinkError('unauthorized', `its sign-in has expired. ${SIGN_IN_FIX}`);
    if (this.#session.accessToken !== before?.accessToken) this.#onToken(this.#session.accessToken);
  }
}

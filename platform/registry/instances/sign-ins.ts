import type { OAuthClient, OAuthSession, PendingSignIn } from '../../../src/mcp/client/oauth-types.ts';
import type { Changes } from '../../cluster/changes.ts';
import type { Db } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';

/** An instance's OAuth sign-in at its server. */
export interface SignIn {
  /** The server that the owner saw. All the rest is void for any other. */
  server: string;
  /** A client that the owner registered themselves. It is for that one issuer. */
  preset?: { issuer: string; client: OAuthClient };
  pending?: PendingSignIn & { until: number };
  /** New with each completed sign-in, and the same across its refreshes. */
  id?: string;
  /** Absent, while there is an `id`, once the sign-in has expired. */
  session?: OAuthSession;
}

/** A server's URL without its login and its query, which may hold keys. */
export function serverOf(url: string): string {
  const { origin, pathname } = new URL(url);
  return `${origin}${pathname}`;
}

/** What a sealed column holds for the server at `url`. */
export function signInOf(sealed: string | null | undefined, url: string, vault: Vault): SignIn {
  const [stored, server] = [sealed ? vault.unseal<SignIn>(sealed) : undefined, serverOf(url)];
  return stored?.server === server ? stored : { server };
}

/** The stored sign-ins. `url` is always the instance's present URL. */
export class SignIns {
  readonly #db: Db;
  readonly #vault: Vault;
  readonly #changes: Changes;

  constructor(db: Db, vault: Vault, changes: Changes) {
    this.#db = db;
    this.#vault = vault;
    this.#changes = changes;
  }

  get(instanceId: string, url: string): Promise<SignIn> {
    return this.#read(this.#db, instanceId, url);
  }

  /** Stores what `change` makes of the sign-in, unless that is undefined. Gives the sign-in as it was before. */
  async update(instanceId: string, url: string, change: (stored: SignIn) => SignIn | undefined): Promise<SignIn> {
    const [before, after] = await this.#db.transaction().execute(async (tx) => {
      const stored = await this.#read(tx, instanceId, url);
      const changed = change(stored);
      if (changed)
        await tx
          .updateTable('instances')
          .set({ sealed_sign_in: this.#vault.seal(changed) })
          .where('id', '=', instanceId)
          .execute();
      return [stored, changed ?? stored];
    });
    if (before.id !== after.id) await this.#changes.publish({ type: 'instance.changed', instanceId });
    return before;
  }

  async #read(db: Db, instanceId: string, url: string): Promise<SignIn> {
    const row = await db
      .selectFrom('instances')
      .select('sealed_sign_in')
      .where('id', '=', instanceId)
      .executeTakeFirst();
    return signInOf(row?.sealed_sign_in, url, this.#vault);
  }
}

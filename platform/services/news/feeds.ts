import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { messageOf } from '../../../src/errors.ts';
import { VERSION } from '../../../src/version.ts';
import { isUniqueViolation } from '../../db/open.ts';
import { type Db, now, stamp, type Tables } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';
import { ApiError, existing, invalidBody, noSuch, refuseIf } from '../../http/errors.ts';
import type { Outbound } from '../../http/outbound.ts';
import { timestamps } from '../../http/route.ts';
import { nameKey } from '../fold.ts';
import { type Content, readFeed } from './read-feed.ts';

const MAX_FEEDS = 100;
const FETCH_MS = 15_000;
const MAX_FRESH = 500;
const FRESH_MS = 5 * 60_000;

export const feed = z.object({
  id: z.string(),
  name: z.string(),
  url: z.string(),
  podcast: z.boolean().describe('Whether it had audio when it was saved'),
  ...timestamps,
});
export type Feed = z.output<typeof feed>;
type Fields = Pick<Feed, 'name' | 'url'>;
/** It is sealed, as a private podcast's URL is its key. */
type Address = { url: string; trusted: boolean };

/** Each account's RSS and Atom feeds. */
export class Feeds {
  readonly #db: Db;
  readonly #vault: Vault;
  readonly #outbound: Outbound;
  /** By the sealed address, which is new whenever a URL is saved. */
  readonly #fresh = new LRUCache<string, Content>({
    max: MAX_FRESH,
    ttl: FRESH_MS,
    ttlAutopurge: true,
    // Whoever waits for a feed still gets it when it is pushed out.
    ignoreFetchAbort: true,
    fetchMethod: (sealed) => this.#fetch(this.#vault.unseal(sealed)),
  });

  constructor(db: Db, vault: Vault, outbound: Outbound) {
    this.#db = db;
    this.#vault = vault;
    this.#outbound = outbound;
  }

  async list(accountId: string): Promise<Feed[]> {
    const rows = await this.#db
      .selectFrom('feeds')
      .selectAll()
      .where('account_id', '=', accountId)
      .orderBy('created_at')
      .execute();
    return rows.map((row) => this.#view(row));
  }

  async get(accountId: string, id: string): Promise<Feed> {
    return this.#view(await this.#row(accountId, id));
  }

  /** It is fetched first, so that a wrong URL is told now. `trusted`: an admin gave it, and not a model or a guest. */
  async add(accountId: string, { name, url }: Fields, trusted: boolean): Promise<Feed> {
    const { held } = await this.#db
      .selectFrom('feeds')
      .select(({ fn }) => fn.countAll<number>().as('held'))
      .where('account_id', '=', accountId)
      .executeTakeFirstOrThrow();
    if (held >= MAX_FEEDS) throw invalidBody(`an account may have ${MAX_FEEDS} feeds`);
    const row = {
      ...stamp(),
      account_id: accountId,
      name,
      name_key: nameKey(name),
      ...(await this.#checked({ url, trusted })),
    };
    await this.#db
      .insertInto('feeds')
      .values(row)
      .execute()
      .catch(refuseIf(isUniqueViolation, () => nameTaken(name)));
    return this.get(accountId, row.id);
  }

  async update(accountId: string, id: string, { name, url }: Partial<Fields>, trusted: boolean): Promise<Feed> {
    await this.#row(accountId, id);
    await this.#db
      .updateTable('feeds')
      .set({
        name,
        name_key: name && nameKey(name),
        updated_at: now(),
        ...(url && (await this.#checked({ url, trusted }))),
      })
      .where('id', '=', id)
      .execute()
      .catch(refuseIf(isUniqueViolation, () => nameTaken(name ?? '')));
    return this.get(accountId, id);
  }

  async delete(accountId: string, id: string): Promise<void> {
    await this.#row(accountId, id);
    await this.#db.deleteFrom('feeds').where('id', '=', id).execute();
  }

  async content(accountId: string, id: string): Promise<Content> {
    return this.#fresh.forceFetch((await this.#row(accountId, id)).sealed_address);
  }

  async #row(account_id: string, id: string): Promise<Tables['feeds']> {
    const row = await this.#db
      .selectFrom('feeds')
      .selectAll()
      .where((eb) => eb.and({ id, account_id }))
      .executeTakeFirst();
    if (!row) throw noSuch('feed', id);
    return row;
  }

  #view({ id, name, sealed_address, podcast, created_at, updated_at }: Tables['feeds']): Feed {
    const { url } = this.#vault.unseal<Address>(sealed_address);
    return { id, name, url, podcast: podcast === 1, created_at, updated_at };
  }

  async #checked(address: Address): Promise<{ sealed_address: string; podcast: number }> {
    const { newestEpisode } = await this.#fetch(address);
    return { sealed_address: this.#vault.seal(address), podcast: Number(newestEpisode !== undefined) };
  }

  async #fetch({ url, trusted }: Address): Promise<Content> {
    try {
      const init = { headers: { 'User-Agent': `Linxbox/${VERSION}` }, signal: AbortSignal.timeout(FETCH_MS) };
      const response = await this.#outbound.fetch(url, init, trusted);
      const bytes = Buffer.from(await response.arrayBuffer());
      if (!response.ok) throw new Error(`it answered HTTP ${response.status}`);
      return await readFeed(bytes, response.headers.get('content-type') ?? '', response.url);
    } catch (error) {
      throw new ApiError(502, 'fetch feed failed', messageOf(error).replaceAll(url, 'its URL'));
    }
  }
}

function nameTaken(name: string): ApiError {
  return existing('feed', `this account has a feed named "${name}"`);
}

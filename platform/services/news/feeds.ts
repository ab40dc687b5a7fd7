import { LRUCache } from 'lru-cache';
import { z } from 'zod';
import { nameKey } from '../../../src/language/fold.ts';
import { now } from '../../base/clock.ts';
import { type ApiError, existing, noSuch, refuseIf } from '../../base/errors.ts';
import { timestamps } from '../../base/fields.ts';
import { type Db, stamp, type Tables } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';
import { isUniqueViolation } from '../../db/violations.ts';
import type { Outbound } from '../../http/outbound.ts';
import type { Caps } from '../../registry/limits/caps.ts';
import { type Content, charsOf } from './content.ts';
import { type Address, download } from './download.ts';
import { DownloadQueue } from './download-queue.ts';

const MAX_FRESH = 500;
const MAX_FRESH_BYTES = 16 * 1024 * 1024;
const FRESH_MS = 5 * 60_000;

export const feed = z.object({
  id: z.string(),
  name: z.string(),
  url: z.string(),
  podcast: z.boolean().describe('Whether it had an episode when it was last read'),
  ...timestamps,
});
export type Feed = z.output<typeof feed>;
type Fields = Pick<Feed, 'name' | 'url'>;
/** `isNews` is undefined for a feed that has not been read yet. */
export type KnownFeed = Feed & { isNews: boolean | undefined };
type Kind = Pick<Tables['feeds'], 'podcast' | 'is_news'>;

/** Each account's RSS and Atom feeds. Their addresses are sealed, as a private podcast's URL is its key. */
export class Feeds {
  readonly #db: Db;
  readonly #vault: Vault;
  readonly #caps: Caps;
  readonly #outbound: Outbound;
  readonly #queue = new DownloadQueue();
  /**
   * Feeds' contents, by the sealed address, which is new whenever a URL is saved. A fetch's context is the account's
   * id.
   */
  readonly #fresh = new LRUCache<string, Content, string>({
    max: MAX_FRESH,
    maxSize: MAX_FRESH_BYTES,
    // A character takes up to two bytes.
    sizeCalculation: ({ titles, episodes }, sealed) =>
      2 * episodes.reduce((sum, episode) => sum + charsOf(episode), sealed.length + titles.join().length),
    ttl: FRESH_MS,
    ttlAutopurge: true,
    // Whoever waits for a feed still gets it when it is evicted from the cache.
    ignoreFetchAbort: true,
    fetchMethod: (sealed, _stale, { context }) => this.#fetch(context, this.#vault.unseal(sealed)),
  });

  constructor(db: Db, vault: Vault, outbound: Outbound, caps: Caps) {
    this.#caps = caps;
    this.#db = db;
    this.#vault = vault;
    this.#outbound = outbound;
  }

  async list(accountId: string): Promise<Feed[]> {
    return (await this.known(accountId)).map(({ isNews: _, ...view }) => view);
  }

  async known(accountId: string): Promise<KnownFeed[]> {
    const rows = await this.#db
      .selectFrom('feeds')
      .selectAll()
      .where('account_id', '=', accountId)
      .orderBy('created_at')
      .execute();
    return rows.map((row) => ({ ...this.#view(row), isNews: row.is_news === null ? undefined : row.is_news === 1 }));
  }

  async get(accountId: string, id: string): Promise<Feed> {
    return this.#view(await this.#row(accountId, id));
  }

  /**
   * Fetches the feed first, so that a wrong URL is refused now. `trusted`: an admin gave it, not a model or a guest.
   */
  async add(accountId: string, { name, url }: Fields, trusted: boolean): Promise<Feed> {
    await this.#caps.check(this.#db, 'feeds', accountId, 1);
    return this.#insert(accountId, name, await this.#checked(accountId, { url, trusted }));
  }

  /** Adds a feed without fetching it, as an import of many does. */
  addUnread(accountId: string, { name, url }: Fields): Promise<Feed> {
    // A file that an admin imports was written by somebody else.
    return this.#insert(accountId, name, {
      sealed_address: this.#vault.seal({ url, trusted: false }),
      podcast: 0,
      is_news: null,
    });
  }

  async #insert(accountId: string, name: string, rest: Kind & { sealed_address: string }): Promise<Feed> {
    const row = { ...stamp(), account_id: accountId, name, name_key: nameKey(name), ...rest };
    await this.#db
      .transaction()
      .execute(async (tx) => {
        // Others may have been added during the fetch.
        await tx.insertInto('feeds').values(row).execute();
        await this.#caps.check(tx, 'feeds', accountId);
      })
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
        ...(url && (await this.#checked(accountId, { url, trusted }))),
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
    const { sealed_address, podcast, is_news } = await this.#row(accountId, id);
    const content = await this.#fresh.forceFetch(sealed_address, { context: accountId });
    const kind = kindOf(content);
    if (kind.podcast !== podcast || kind.is_news !== is_news)
      await this.#db
        .updateTable('feeds')
        .set(kind)
        .where((eb) => eb.and({ id, sealed_address }))
        .execute();
    return content;
  }

  async addressOf(accountId: string, id: string): Promise<Address> {
    return this.#vault.unseal<Address>((await this.#row(accountId, id)).sealed_address);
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

  async #checked(accountId: string, address: Address): Promise<Kind & { sealed_address: string }> {
    return { ...kindOf(await this.#fetch(accountId, address)), sealed_address: this.#vault.seal(address) };
  }

  #fetch(accountId: string, address: Address): Promise<Content> {
    return this.#queue.run(accountId, () => download(this.#outbound, address));
  }
}

function kindOf({ episodes, isNews }: Content): Kind {
  return { podcast: Number(episodes.length > 0), is_news: Number(isNews) };
}

function nameTaken(name: string): ApiError {
  return existing('feed', `this account has a feed named "${name}"`);
}

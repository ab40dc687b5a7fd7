import { isDeepStrictEqual } from 'node:util';
import { type Expression, type SqlBool, sql } from 'kysely';
import { z } from 'zod';
import { now } from '../../base/clock.ts';
import { ApiError, existing, forbidden, inUse, noSuch, refuseIf } from '../../base/errors.ts';
import { timestamps } from '../../base/fields.ts';
import type { Account } from '../../base/grant.ts';
import type { Changes } from '../../cluster/changes.ts';
import { type Db, keyOf, stamp, type Tables } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';
import { isReferenceViolation, isUniqueViolation } from '../../db/violations.ts';
import type { Caps } from '../limits/caps.ts';
import { sanitised } from './content.ts';
import { refuseRedirection } from './redirection.ts';
import { BUILTIN_TEMPLATE, type Template, template, withoutFormerKeys, withoutKeys } from './template.ts';

export const server = z.object({
  id: z.string(),
  is_private: z.boolean(),
  status: z.enum(['published', 'unpublished']),
  name: z.string(),
  logo_url: z.string(),
  document_url: z.string(),
  tags: z.array(z.string()),
  desc: z.string(),
  content: z.string(),
  config_schema: template,
  ...timestamps,
});
export type Server = z.output<typeof server>;
export type ServerFields = Omit<Server, 'id' | 'status' | 'created_at' | 'updated_at'>;
type Listing = Pick<Server, 'name' | 'desc' | 'tags' | 'logo_url' | 'document_url'>;
type Row = Tables['servers'];

export interface StoreQuery {
  q?: string;
  tag: string[];
  page?: number;
  page_size?: number;
}

const DEFAULT_PAGE_SIZE = 20;
const THING = 'mcp server';

export function templateOf(vault: Vault, { sealed_template }: Pick<Row, 'sealed_template'>): Template {
  return sealed_template ? vault.unseal<Template>(sealed_template) : BUILTIN_TEMPLATE;
}

/** The columns that show a server in the store, and those that find it there. */
export function listingColumns(
  { name, desc, tags, logo_url, document_url }: Listing,
  translations: string[] = [],
): Pick<Row, 'name' | 'name_key' | 'description' | 'tags' | 'tag_keys' | 'search_text' | 'logo_url' | 'document_url'> {
  return {
    name,
    name_key: keyOf(name),
    description: desc,
    tags: JSON.stringify(tags),
    tag_keys: `\n${tags.map(keyOf).join('\n')}\n`,
    search_text: keyOf([name, desc, ...tags, ...translations].join('\n')),
    logo_url,
    document_url,
  };
}

/** The store: everyone's view of the published servers, and each publisher's own. */
export class Servers {
  readonly #db: Db;
  readonly #vault: Vault;
  readonly #changes: Changes;
  readonly #caps: Caps;

  constructor(db: Db, vault: Vault, changes: Changes, caps: Caps) {
    this.#caps = caps;
    this.#db = db;
    this.#vault = vault;
    this.#changes = changes;
  }

  /** The published servers, or with `owner` all of that account's. They come whole unless a page is asked for. */
  async list(query: StoreQuery, owner?: Account): Promise<{ servers: Server[]; total: number }> {
    const { q = '', tag, page, page_size = page && DEFAULT_PAGE_SIZE } = query;
    const matching = this.#db.selectFrom('servers').where((eb) =>
      eb.and([
        owner ? eb('account_id', '=', owner.id) : eb('status', '=', 'published'),
        ...keyOf(q)
          .split(/\s+/)
          .filter(Boolean)
          .map((word) => holds('search_text', word)),
        ...tag.map((wanted) => holds('tag_keys', `\n${keyOf(wanted)}\n`)),
      ]),
    );
    const ordered = matching.selectAll().orderBy('created_at').orderBy('id');
    const rows = await (page_size ? ordered.limit(page_size).offset(((page ?? 1) - 1) * page_size) : ordered).execute();
    const { total } = await matching.select((eb) => eb.fn.countAll<number>().as('total')).executeTakeFirstOrThrow();
    return { servers: rows.map((row) => this.#view(row, owner)), total };
  }

  async get(id: string, owner?: Account): Promise<Server> {
    const row = await findRow(this.#db, id);
    if (!row || !(owner ? row.account_id === owner.id : row.status === 'published')) throw noSuch(THING, id);
    return this.#view(row, owner);
  }

  async create(owner: Account, fields: ServerFields): Promise<Server> {
    const columns = {
      ...stamp(),
      ...this.#columns(owner, fields),
      account_id: owner.id,
      status: 'unpublished' as const,
    };
    const row = await this.#db.transaction().execute(async (tx) => {
      const insert = (): Promise<Row> =>
        tx.insertInto('servers').values(columns).returningAll().executeTakeFirstOrThrow();
      const added = await this.#caps
        .sized(tx, owner.id, insert)
        .catch(refuseIf(isUniqueViolation, () => nameTaken(fields.name)));
      await this.#caps.check(tx, 'servers', owner.id);
      return added;
    });
    return this.#view(row, owner);
  }

  async update(owner: Account, id: string, change: Partial<ServerFields>): Promise<Server> {
    const row = await this.#db.transaction().execute(async (tx) => {
      const before = this.#view(await rowToChange(tx, id, owner), owner);
      const config_schema = withoutFormerKeys(before.config_schema, change.config_schema ?? before.config_schema);
      const fields = { ...before, ...change, config_schema };
      if (change.config_schema)
        await refuseRedirection(
          tx,
          this.#vault,
          { id, publisher: owner.id },
          before.config_schema,
          change.config_schema,
        );
      const addressOf = ({ sse }: Template): unknown[] => [sse.url, sse.params, sse.header];
      const columns = {
        ...this.#columns(owner, fields),
        ...(fields.is_private && { status: 'unpublished' as const }),
        ...(!isDeepStrictEqual(addressOf(before.config_schema), addressOf(config_schema)) && { moved_at: now() }),
      };
      return this.#caps
        .sized(tx, owner.id, () => setColumns(tx, id, columns))
        .catch(refuseIf(isUniqueViolation, () => nameTaken(fields.name)));
    });
    await this.#changes.publish({ type: 'server.changed', serverId: id });
    return this.#view(row, owner);
  }

  /** Unpublishing stops new subscriptions, and leaves those that exist working. */
  setStatus(owner: Account, id: string, status: Server['status']): Promise<Server> {
    return this.#db.transaction().execute(async (tx) => {
      const { is_private } = await rowToChange(tx, id, owner);
      if ((is_private || !owner.admin) && status === 'published') throw wrongPrivacy(owner);
      return this.#view(await setColumns(tx, id, { status }), owner);
    });
  }

  /** The names of the other accounts that subscribe to the owner's server. */
  async subscribers(owner: Account, id: string): Promise<string[]> {
    const rows = await this.#db
      .selectFrom('instances')
      .innerJoin('accounts', 'accounts.id', 'instances.account_id')
      .select('accounts.name')
      .distinct()
      .where('server_id', '=', (await this.get(id, owner)).id)
      .where('accounts.id', '!=', owner.id)
      .orderBy('accounts.name')
      .execute();
    return rows.map(({ name }) => name);
  }

  async delete(owner: Account, id: string): Promise<void> {
    await rowToChange(this.#db, id, owner);
    await this.#db
      .deleteFrom('servers')
      .where('id', '=', id)
      .execute()
      .catch(refuseIf(isReferenceViolation, () => inUse(THING, 'it has subscriptions. Unpublish it, or delete them')));
  }

  #columns(
    owner: Account,
    fields: ServerFields,
  ): Omit<Row, 'builtin' | 'account_id' | 'status' | 'moved_at' | keyof ReturnType<typeof stamp>> {
    if (fields.is_private === owner.admin) throw wrongPrivacy(owner);
    return {
      ...listingColumns(fields),
      is_private: Number(fields.is_private),
      name_scope: fields.is_private ? owner.id : '',
      content: sanitised(fields.content),
      sealed_template: this.#vault.seal(fields.config_schema),
    };
  }

  #view(row: Row, owner: Account | undefined): Server {
    const { id, status, name, logo_url, document_url, content, created_at, updated_at } = row;
    const whole = templateOf(this.#vault, row);
    return {
      id,
      is_private: row.is_private === 1,
      status,
      name,
      logo_url,
      document_url,
      tags: JSON.parse(row.tags),
      desc: row.description,
      content,
      config_schema: owner ? whole : withoutKeys(whole),
      created_at,
      updated_at,
    };
  }
}

function findRow(db: Db, id: string): Promise<Row | undefined> {
  return db.selectFrom('servers').selectAll().where('id', '=', id).executeTakeFirst();
}

async function rowToChange(db: Db, id: string, owner: Account): Promise<Row> {
  const row = await findRow(db, id);
  if (row?.account_id === owner.id) return row;
  throw row?.is_private === 0 ? forbidden('only its publisher can change a public server') : noSuch(THING, id);
}

function setColumns(db: Db, id: string, columns: Partial<Row>): Promise<Row> {
  return db
    .updateTable('servers')
    .set({ ...columns, updated_at: now() })
    .where('id', '=', id)
    .returningAll()
    .executeTakeFirstOrThrow();
}

function holds(column: 'search_text' | 'tag_keys', text: string): Expression<SqlBool> {
  return sql`${sql.ref(column)} like ${`%${text.replace(/[%_!]/g, '!$&')}%`} escape '!'`;
}

function nameTaken(name: string): ApiError {
  return existing(THING, `there is a server named "${name}"`);
}

function wrongPrivacy({ admin }: Account): ApiError {
  return admin
    ? new ApiError(
        403,
        'admin user only create public mcp server',
        'send is_private: false. It stays unpublished, and you can subscribe to it',
      )
    : new ApiError(403, 'normal user only create private mcp server', 'only an admin can offer a server to others');
}

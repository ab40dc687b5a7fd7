import pLimit, { type LimitFunction } from 'p-limit';
import { LIST_NAMES, type ListName } from '../../../src/mcp/client/paging.ts';
import type { Holding } from '../../base/budget.ts';
import { longKey } from '../../db/migrations/long-keys.ts';
import type { Db, Tables } from '../../db/schema.ts';
import { ResourceLinks } from './resource-links.ts';

const ROWS_PER_INSERT = 1000;

/** A name that was given out, and what it stands for. */
export interface Claim {
  name: string;
  member: string;
  original: string;
}

interface Page {
  byName: Map<string, Claim>;
  /** By member, then by the original name. */
  byMember: Map<string, Map<string, Claim>>;
}

/** How a book is kept the same on all nodes. */
export interface Sharing {
  exclusively<Result>(work: () => Promise<Result>): Promise<Result>;
  tellOthers(): Promise<void>;
  findLink(uri: string): Promise<string | undefined>;
}

/** The names that one merged server has given out. They are stored, so that a restart moves none. */
export class NameBook {
  /** Rises whenever a name is given up. */
  releases = 0;
  /** These are kept only in memory. */
  readonly links: ResourceLinks;
  readonly #db: Db;
  readonly #scope: string;
  readonly #holding: Holding;
  readonly #pages = Object.fromEntries(
    LIST_NAMES.map((list) => [list, { byName: new Map(), byMember: new Map() }]),
  ) as Record<ListName, Page>;
  /** The changes still to write, by list and name. An entry with no claim erases the name. */
  readonly #unsaved = new Map<string, { list: ListName; name: string; claim?: Claim }>();
  readonly #sharing: (Sharing & { inTurn: LimitFunction }) | undefined;

  constructor(db: Db, scope: string, holding: Holding, sharing?: Sharing) {
    this.links = new ResourceLinks(sharing?.findLink);
    this.#holding = holding;
    this.#db = db;
    this.#scope = scope;
    this.#sharing = sharing && { ...sharing, inTurn: pLimit(1) };
  }

  /** Takes the names that are stored. */
  async load(): Promise<this> {
    const read = async (): Promise<void> => this.#replace(await this.#stored());
    await (this.#sharing ? this.#sharing.inTurn(read) : read());
    return this;
  }

  /** Every `add` and `release` happens in `work`. Among nodes, it sees what is stored, and holds only once it is saved. */
  async change(work: () => void): Promise<void> {
    if (!this.#sharing) {
      work();
      return this.save();
    }
    const { exclusively, inTurn, tellOthers } = this.#sharing;
    const step = async (): Promise<boolean> => {
      const rows = await this.#stored();
      this.#replace(rows);
      work();
      if (this.#unsaved.size === 0) return false;
      await this.#write().catch((error) => {
        this.#replace(rows);
        throw error;
      });
      return true;
    };
    if (await exclusively(() => inTurn(step))) await tellOthers();
  }

  get size(): number {
    return LIST_NAMES.reduce((sum, list) => sum + this.#pages[list].byName.size, 0);
  }

  named(list: ListName, name: string): Claim | undefined {
    return this.#pages[list].byName.get(name);
  }

  all(list: ListName): Iterable<Claim> {
    return this.#pages[list].byName.values();
  }

  /** A member's claims, by their original names. */
  of(list: ListName, member: string): ReadonlyMap<string, Claim> | undefined {
    return this.#pages[list].byMember.get(member);
  }

  /** Why these names cannot be added, if their account has no memory left for them. */
  refusalOf(originals: readonly string[]): string | undefined {
    const bytes = originals.reduce((sum, original) => sum + sizeOf({ original }), 0);
    if (!this.#holding.tryGrow(bytes)) return this.#holding.budget.refusal;
    this.#holding.tryGrow(-bytes);
    return undefined;
  }

  add(list: ListName, claim: Claim): void {
    this.#holding.tryGrow(sizeOf(claim), Number.POSITIVE_INFINITY);
    const { byName, byMember } = this.#pages[list];
    byName.set(claim.name, claim);
    byMember.set(claim.member, (byMember.get(claim.member) ?? new Map()).set(claim.original, claim));
    this.#unsaved.set(`${list} ${claim.name}`, { list, name: claim.name, claim });
  }

  release(isOver: (claim: Claim, list: ListName) => boolean): void {
    for (const list of LIST_NAMES) {
      const { byName, byMember } = this.#pages[list];
      for (const claim of byName.values()) {
        if (!isOver(claim, list)) continue;
        this.releases++;
        this.#holding.tryGrow(-sizeOf(claim));
        byName.delete(claim.name);
        const siblings = byMember.get(claim.member);
        siblings?.delete(claim.original);
        if (siblings?.size === 0) byMember.delete(claim.member);
        this.#unsaved.set(`${list} ${claim.name}`, { list, name: claim.name });
      }
    }
  }

  /** Writes the changed names. It never rejects: with a full disk, tools still work, and the next save tries again. */
  async save(): Promise<void> {
    if (this.#unsaved.size > 0 && !this.#sharing) await this.#write().catch(() => {});
  }

  #stored(): Promise<Tables['names'][]> {
    return this.#db.selectFrom('names').selectAll().where('scope', '=', this.#scope).execute();
  }

  #replace(rows: Tables['names'][]): void {
    const keyOf = (list: string, { name, member, original }: Claim): string =>
      JSON.stringify([list, name, member, original]);
    const stored = new Set(this.size > 0 ? rows.map((row) => keyOf(row.list, row)) : []);
    this.release((claim, list) => !stored.has(keyOf(list, claim)));
    for (const { list, name, member, original } of rows)
      if (!this.named(list as ListName, name)) this.add(list as ListName, { name, member, original });
    this.#unsaved.clear();
  }

  async #write(): Promise<void> {
    const changes = new Map(this.#unsaved);
    const scope = this.#scope;
    await this.#db.transaction().execute(async (tx) => {
      const rows: Tables['names'][] = [];
      for (const { list, name, claim } of changes.values()) {
        if (claim) rows.push({ scope, list, ...claim });
        else
          await tx
            .deleteFrom('names')
            .where((eb) => eb.and({ scope, list, name }))
            .execute();
      }
      while (rows.length > 0) {
        await tx
          .insertInto('names')
          .values(rows.splice(0, ROWS_PER_INSERT))
          .onConflict((conflict) =>
            conflict.expression(longKey(tx, 'scope', 'list', 'name')).doUpdateSet((eb) => ({
              member: eb.ref('excluded.member'),
              original: eb.ref('excluded.original'),
            })),
          )
          .execute();
      }
    });
    for (const [key, change] of changes) if (this.#unsaved.get(key) === change) this.#unsaved.delete(key);
  }
}

/** The bytes that a claim costs: itself, its entries in two maps, and its item's entry in the merged list. */
function sizeOf({ original }: Pick<Claim, 'original'>): number {
  return 250 + 2 * original.length;
}

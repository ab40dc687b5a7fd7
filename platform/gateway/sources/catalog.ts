import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import { backoffMs } from '../../../src/base/backoff.ts';
import { heapSize } from '../../../src/base/json.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';
import { LinkError } from '../../../src/mcp/wire/errors.ts';
import type { Holding } from '../../base/budget.ts';
import { type Call, type Freshness, type Items, NO_ITEMS } from '../core/source.ts';

/** Past `cached`, a list is still served while the next is fetched: not every server announces its changes. */
const MAX_AGE_MS = { cached: 60_000, recent: 2000 };
/**
 * How long one server may hold up a merged list. What comes later is announced by `list_changed`. As the reply may be
 * lost, whoever wants the list after that has it asked for again.
 */
const WAIT_MS = 5000;
/** For a server that failed last time, and for a gateway that asks, which may be this one waiting for itself. */
const BRIEF_WAIT_MS = 500;

/** What an item costs beside its own text: its place in the list, and its repairs. */
const ITEM_BYTES = 150;

interface Entry {
  /** The cached list. Undefined until it has first been asked for. */
  items?: Items;
  held?: Holding | undefined;
  /** When the fetch that gave `items` began, and when the latest background fetch did. */
  fetchedAt: number;
  askedAt: number;
  failed: boolean;
  /** A change was announced since the last fetch began. */
  outdated: boolean;
  /** Announcements in a row that changed nothing. Some servers send one whenever they are listed. */
  fruitless: number;
  pending?: Promise<void>;
  next?: NodeJS.Timeout;
}

export interface CatalogOptions {
  /** Must call `onPage` with each page as it comes, and fail if that throws. */
  fetch(list: ListName, onPage: (entries: unknown[]) => void): Promise<Items>;
  /** A new holding in the account's memory budget for lists. Absent for built-in services, which are not counted. */
  holding?(): Holding;
  onChange(list: ListName): void;
  /** Whether anybody would hear of a change. If not, an outdated list waits to be asked for. */
  isWatched(): boolean;
}

/** One server's lists, cached. */
export class Catalog {
  readonly #options: CatalogOptions;
  readonly #entries = new Map<ListName, Entry>();

  #closed = false;

  constructor(options: CatalogOptions) {
    this.#options = options;
  }

  async get(list: ListName, { hops }: Pick<Call, 'hops'>, freshness: Freshness = 'cached'): Promise<Items> {
    const entry = this.#entries.get(list) ?? { fetchedAt: 0, askedAt: 0, failed: false, outdated: true, fruitless: 0 };
    this.#entries.set(list, entry);
    if (freshness === 'live') return this.#load(list, entry);

    const isOld = performance.now() - entry.fetchedAt > MAX_AGE_MS[freshness];
    const mustWait = !entry.items || entry.outdated || entry.failed || (isOld && freshness === 'recent');
    if (isOld || mustWait) this.#refresh(list, entry);
    if (mustWait) {
      const late = sleep(entry.failed || hops ? BRIEF_WAIT_MS : WAIT_MS, true, { ref: false });
      if ((await Promise.race([entry.pending, late])) && !hops) entry.failed = true;
    }
    entry.items ??= NO_ITEMS;
    return entry.items;
  }

  /** The server announced a change, or came back. Only lists that were asked for are fetched again. */
  outdate(lists: readonly ListName[]): void {
    for (const list of lists) {
      const entry = this.#entries.get(list);
      if (!entry) continue;
      entry.outdated = true;
      this.#schedule(list, entry);
    }
  }

  /** Releases the lists from the account's memory budget. */
  close(): void {
    this.#closed = true;
    for (const { held, next } of this.#entries.values()) {
      held?.release();
      clearTimeout(next);
    }
    this.#entries.clear();
  }

  #schedule(list: ListName, entry: Entry): void {
    if (!entry.outdated || entry.pending || this.#closed) return;
    entry.next ??= setTimeout(
      () => {
        entry.next = undefined;
        if (!entry.outdated || !this.#options.isWatched()) return;
        entry.fruitless++;
        this.#refresh(list, entry);
      },
      backoffMs(entry.fruitless, MAX_AGE_MS.cached),
    ).unref();
  }

  #refresh(list: ListName, entry: Entry): void {
    if (entry.pending && performance.now() - entry.askedAt < WAIT_MS) return;
    const done = (): void => {
      if (entry.pending === pending) entry.pending = undefined;
      this.#schedule(list, entry);
    };
    // A failure is dropped here, as it shows in the server's status.
    const pending = this.#load(list, entry).then(done, done);
    Object.assign(entry, { pending, askedAt: performance.now() });
  }

  async #load(list: ListName, entry: Entry): Promise<Items> {
    entry.outdated = false;
    const begunAt = performance.now();
    const isOvertaken = (): boolean => entry.fetchedAt > begunAt;
    const holding = this.#options.holding?.();
    const onPage = (entries: unknown[]): void => {
      // The bytes of the list being replaced are allowed on top of the budget.
      if (holding && !holding.tryGrow(heapSize(entries) + entries.length * ITEM_BYTES, entry.held?.bytes))
        throw new LinkError('protocol', `its ${list} do not fit: ${holding.budget.refusal}`);
    };
    let items: Items;
    try {
      items = await this.#options.fetch(list, onPage);
    } catch (error) {
      holding?.release();
      entry.failed ||= !isOvertaken();
      throw error;
    }
    if (isOvertaken() || this.#closed) {
      holding?.release();
      return items;
    }
    entry.held?.release();
    entry.held = holding;
    const before = entry.items;
    Object.assign(entry, { items, fetchedAt: begunAt, failed: false });
    if (before && !isDeepStrictEqual(before, items)) {
      entry.fruitless = 0;
      this.#options.onChange(list);
    }
    return items;
  }
}

import { LIST_NAMES, type ListName } from '../../../src/mcp/client/paging.ts';
import type { Budget } from '../../base/budget.ts';
import type { Caller } from '../../base/caller.ts';
import type { Grant } from '../../base/grant.ts';
import { Groups } from '../../base/groups.ts';
import { LazyMap } from '../../base/lazy-map.ts';
import type { Changes } from '../../cluster/changes.ts';
import type { Connections } from '../../cluster/connections.ts';
import type { Db } from '../../db/schema.ts';
import { prefixOf } from '../../registry/instances/prefix.ts';
import type { Status } from '../../registry/instances/status.ts';
import { Health } from '../core/health.ts';
import { type Source, sourceBy } from '../core/source.ts';
import { NameBook } from '../naming/name-book.ts';
import { Merged } from '../sources/merged.ts';
import { type Dialled, Pipe } from './pipe.ts';
import { type PipedKeys, PipedNames, pipedKey, pipedKeys, predecessorOf, SHARED } from './piped-names.ts';

/**
 * When a server dials under a name in use, the holder has this long to answer a ping. If not, it was a half-open
 * socket.
 */
const CONFIRM_MS = 2000;
/** Past this many names, those of servers that are not connected are given up. */
const MAX_NAMES = 10_000;
/** An id that no device has, for a caller that is not a device. */
const NO_DEVICE = '';

/** The merged servers of one account, or of one device. Each has its own names, so no room takes another's. */
interface Hub {
  book: NameBook;
  own: Merged;
  /** For a device: its own pipes, and its account's. */
  withShared: Merged;
}

/** Pipes as one server, which can tell what tool each of its names leads to. */
export interface PipedSource extends Source {
  keysFor(caller: Caller): Promise<PipedKeys>;
}

/** The servers connected through the proxy. This is the one place that knows which socket serves whom. */
export class Pipes {
  /** The caller's account's pipes, and its device's, as one server. */
  readonly all: PipedSource = {
    ...sourceBy(async (caller) => (await this.#ownHub(caller))?.withShared ?? (await this.#hub(caller.accountId)).own),
    keysFor: async (caller) => {
      const [account, device] = [await this.#hub(caller.accountId), await this.#ownHub(caller)];
      return pipedKeys(account.book, device?.book);
    },
  };

  readonly ofDevice: PipedSource = {
    ...sourceBy(async ({ deviceRef = NO_DEVICE }) => (await this.#hub(deviceRef)).own),
    keysFor: async ({ deviceRef = NO_DEVICE }) => {
      const { book } = await this.#hub(deviceRef);
      return pipedKeys(undefined, book);
    },
  };

  /** Called when a server was renamed, with its tools' new keys by their old ones. */
  onRenamed: ((accountId: string, keys: ReadonlyMap<string, string>) => Promise<void>) | undefined;

  readonly #db: Db;
  readonly #connections: Connections;
  readonly #names: Budget;
  readonly #byAccount = new Groups<Pipe>();
  /** By the id of the device or the account that they serve. */
  readonly #byAudience = new Groups<Pipe>();
  readonly #hubs = new LazyMap((audience) => this.#load(audience));
  readonly #lastErrors = new Map<string, Status['last_error']>();

  constructor(db: Db, connections: Connections, changes: Changes, names: Budget) {
    changes.on('device.deleted', ({ deviceRef }) => this.#forgetDevice(deviceRef));
    this.#names = names;
    this.#db = db;
    this.#connections = connections;
  }

  of(accountId: string): Pipe[] {
    return [...this.#byAccount.of(accountId)];
  }

  statusOf(accountId: string): Status {
    const statuses = this.of(accountId).map(({ status }) => status);
    const last_error = this.#lastErrors.get(accountId) ?? null;
    const worst = statuses.find(({ state }) => state === 'error') ?? statuses[0];
    if (worst) return { ...worst, last_error: worst.last_error ?? last_error };
    // With no pipe and no fault, nothing has been tried yet.
    return last_error ? { state: 'error', checked_at: last_error.at, last_error } : new Health().status;
  }

  async namesOf(accountId: string): Promise<PipedNames> {
    const devices = this.#db.selectFrom('devices').select('id').where('account_id', '=', accountId);
    const stored = await this.#db
      .selectFrom('names')
      .select('scope')
      .distinct()
      .where('scope', 'in', devices)
      .execute();
    const connected = this.of(accountId).flatMap(({ dialled }) => dialled.grant.device?.ref ?? []);
    const refs = new Set([...stored.map(({ scope }) => scope), ...connected]);
    const hubs = await Promise.all([...refs].map((ref) => this.#hub(ref)));
    return new PipedNames(
      (await this.#hub(accountId)).book,
      hubs.map(({ book }) => book),
    );
  }

  /**
   * Frees all of the account's tool names, so that the connected servers choose again. It helps after one was renamed
   * or retired.
   */
  async forgetNames(accountId: string): Promise<void> {
    const devices = await this.#db.selectFrom('devices').select('id').where('account_id', '=', accountId).execute();
    for (const id of [accountId, ...devices.map((device) => device.id)]) await this.#releaseNames(id);
    this.#connections.announce(LIST_NAMES, accountId);
  }

  /** Erases a deleted device's tool names. Its ref is never given out again. */
  async #forgetDevice(ref: string): Promise<void> {
    await this.#releaseNames(ref);
    this.#hubs.forget(ref);
  }

  /** A server is known again by its name, so that its tools keep their names across its reconnections. */
  async add(dialled: Dialled): Promise<void> {
    const { grant, name, server, socket } = dialled;
    const audience = audienceOf(grant);
    const namesakes = [...this.#byAudience.of(audience)].filter((other) => other.dialled.name === name);
    const [{ book }] = await Promise.all([
      this.#hub(audience),
      ...namesakes.map((other) => other.dialled.socket.confirm(CONFIRM_MS)),
    ]);
    await this.#noticeRenaming(dialled, book);
    if (socket.failure) return;

    const siblings = [...this.#byAudience.of(audience)];
    let id = `1 ${name}`;
    for (let n = 2; siblings.some((other) => other.id === id); n++) id = `${n} ${name}`;
    const prefix = prefixOf(name, (taken) => taken === SHARED || siblings.some((other) => other.prefix === taken));
    const pipe = new Pipe(dialled, id, prefix);
    this.#byAccount.add(grant.accountId, pipe);
    this.#byAudience.add(audience, pipe);
    server.link.once('down', () => {
      this.#byAccount.delete(grant.accountId, pipe);
      this.#byAudience.delete(audience, pipe);
      this.announce(grant, LIST_NAMES);
    });
    if (book.size > MAX_NAMES) {
      const connected = new Set([SHARED, id, ...siblings.map((other) => other.id)]);
      book.release(({ member }) => !connected.has(member));
    }
    this.announce(grant, LIST_NAMES);
  }

  announce(grant: Grant, lists: readonly ListName[]): void {
    this.#connections.announce(lists, audienceOf(grant));
  }

  noteFault({ accountId }: Grant, message: string): void {
    this.#lastErrors.set(accountId, new Health().fail(message).status.last_error);
  }

  /** Renaming a server must not turn its hidden tools on again. So this is settled before its tools are offered. */
  async #noticeRenaming({ grant, name, server }: Dialled, book: NameBook): Promise<void> {
    const id = `1 ${name}`;
    const isConnected = (pipeId: string): boolean =>
      [...this.#byAudience.of(audienceOf(grant))].some((pipe) => pipe.id === pipeId);
    const hasAbsent = [...book.all('tools')].some(({ member }) => member !== SHARED && !isConnected(member));
    if (!hasAbsent || book.of('tools', id) || isConnected(id)) return;
    const tools = await server.list('tools', {});
    const before = predecessorOf(tools, book, isConnected);
    if (!before) return;
    const isDevices = grant.device !== undefined;
    const keys = [...tools.keys()].map(
      (tool) => [pipedKey(isDevices, before, tool), pipedKey(isDevices, id, tool)] as const,
    );
    await this.onRenamed?.(grant.accountId, new Map(keys));
  }

  async #releaseNames(audience: string): Promise<void> {
    const { book } = await this.#hub(audience);
    book.release(() => true);
    await book.save();
  }

  /** A device that never had a server of its own needs no names of its own. */
  async #ownHub({ deviceRef }: Caller): Promise<Hub | undefined> {
    if (!deviceRef) return undefined;
    const hub = await this.#hub(deviceRef);
    return hub.book.size > 0 || this.#byAudience.of(deviceRef).size > 0 ? hub : undefined;
  }

  async #hub(audience: string): Promise<Hub> {
    return (await this.#hubs.get(audience)) as Hub;
  }

  async #load(audience: string): Promise<Hub> {
    const device = await this.#db
      .selectFrom('devices')
      .select('account_id')
      .where('id', '=', audience)
      .executeTakeFirst();
    const book = await NameBook.load(this.#db, audience, this.#names.holding(device?.account_id ?? audience));
    const own = (): Pipe[] => [...this.#byAudience.of(audience)];
    const shared = {
      id: SHARED,
      prefix: SHARED,
      ...sourceBy(async ({ accountId }) => (await this.#hub(accountId)).own),
    };
    return { book, own: new Merged(book, own), withShared: new Merged(book, () => [...own(), shared]) };
  }
}

function audienceOf({ device, accountId }: Grant): string {
  return device?.ref ?? accountId;
}

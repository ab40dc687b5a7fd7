import { randomUUID } from 'node:crypto';
import { LIST_NAMES, type ListName } from '../../../src/mcp/client/paging.ts';
import type { Caller } from '../../base/caller.ts';
import { now } from '../../base/clock.ts';
import type { Grant } from '../../base/grant.ts';
import { Groups } from '../../base/groups.ts';
import { LazyMap } from '../../base/lazy-map.ts';
import type { Memory } from '../../base/memory.ts';
import type { Changes } from '../../cluster/changes.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import type { Connections } from '../../cluster/connections.ts';
import type { Db } from '../../db/schema.ts';
import type { InFlight } from '../../http/in-flight.ts';
import { prefixOf } from '../../registry/instances/prefix.ts';
import type { Status } from '../../registry/instances/status.ts';
import { Health } from '../core/health.ts';
import { type Source, sourceBy } from '../core/source.ts';
import type { NameBook } from '../naming/name-book.ts';
import type { NameBooks } from '../naming/name-books.ts';
import { Merged } from '../sources/merged.ts';
import type { SingleLink } from '../sources/single.ts';
import { FarPipes } from './far-pipes.ts';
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

export interface PipesOptions {
  db: Db;
  connections: Connections;
  changes: Changes;
  cluster: Cluster;
  inFlight: InFlight;
  books: NameBooks;
  memory: Memory;
}

/** The servers connected through the proxy, at any node. This is the one place that knows which socket serves whom. */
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

  readonly #options: Omit<PipesOptions, 'inFlight' | 'memory'>;
  readonly #far: FarPipes;
  readonly #byAccount = new Groups<Pipe>();
  /** By the id of the device or the account that they serve. */
  readonly #byAudience = new Groups<Pipe>();
  readonly #hubs = new LazyMap((audience) => this.#load(audience));
  readonly #lastErrors = new Map<string, Status['last_error']>();

  constructor({ db, connections, changes, cluster, inFlight, books, memory }: PipesOptions) {
    changes.on('device.deleted', ({ deviceRef }, isOwn) => this.#forgetDevice(deviceRef, isOwn));
    changes.on('piped-names.freed', ({ accountId }) => connections.announce(LIST_NAMES, accountId));
    this.#options = { db, connections, changes, cluster, books };
    this.#far = new FarPipes({
      ...{ cluster, inFlight, lists: memory.lists },
      onAdded: (pipe) => this.#addFar(pipe),
      onRemoved: (pipe) => this.#remove(pipe),
      onListChanged: (grant, list) => this.#announce(grant, [list]),
    });
  }

  of(accountId: string): Pipe[] {
    return [...this.#byAccount.of(accountId)];
  }

  /** The status of the account's pipes on this node. */
  statusOf(accountId: string): Status & { isConnected: boolean } {
    const statuses = this.of(accountId).flatMap(({ status }) => status ?? []);
    const last_error = this.#lastErrors.get(accountId) ?? null;
    const worst = statuses.find(({ state }) => state === 'error') ?? statuses[0];
    if (worst) return { ...worst, last_error: worst.last_error ?? last_error, isConnected: true };
    // With no pipe and no fault, nothing has been tried yet.
    const status: Status = last_error ? { state: 'error', checked_at: last_error.at, last_error } : new Health().status;
    return { ...status, isConnected: false };
  }

  async namesOf(accountId: string): Promise<PipedNames> {
    const devices = this.#options.db.selectFrom('devices').select('id').where('account_id', '=', accountId);
    const stored = await this.#options.db
      .selectFrom('names')
      .select('scope')
      .distinct()
      .where('scope', 'in', devices)
      .execute();
    const connected = this.of(accountId).flatMap(({ facts }) => facts.grant.device?.ref ?? []);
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
    const devices = await this.#options.db
      .selectFrom('devices')
      .select('id')
      .where('account_id', '=', accountId)
      .execute();
    for (const id of [accountId, ...devices.map((device) => device.id)]) await this.#releaseNames(id);
    await this.#options.changes.publish({ type: 'piped-names.freed', accountId });
  }

  /** Erases a deleted device's tool names. Its ref is never given out again. */
  async #forgetDevice(ref: string, isOwn: boolean): Promise<void> {
    if (isOwn || (await this.#hubs.known(ref))) await this.#releaseNames(ref);
    this.#options.books.forget(ref);
    this.#hubs.forget(ref);
  }

  /** A server is known again by its name, so that its tools keep their names across its reconnections. */
  async add(dialled: Dialled): Promise<void> {
    const { grant, name } = dialled;
    const audience = audienceOf(grant);
    const namesakes = [...this.#byAudience.of(audience)].filter((other) => other.facts.name === name);
    const [{ book }] = await Promise.all([
      this.#hub(audience),
      ...namesakes.map((other) => other.end.confirm(CONFIRM_MS)),
    ]);
    await this.#noticeRenaming(dialled, book);
    await this.#options.cluster.exclusively(`pipes ${audience}`, () => this.#addOwn(dialled));
    if (book.size <= MAX_NAMES) return;
    const isConnected = (id: string): boolean => [...this.#byAudience.of(audience)].some((pipe) => pipe.id === id);
    await book.change(() => book.release(({ member }) => member !== SHARED && !isConnected(member)));
  }

  /** A server that has dialled this node has another list now. */
  listChanged(grant: Grant, server: SingleLink, list: ListName): void {
    this.#announce(grant, [list]);
    for (const pipe of this.#byAudience.of(audienceOf(grant)))
      if (pipe.end.server === server) this.#far.outdate(pipe, list);
  }

  noteFault({ accountId }: Grant, message: string): void {
    this.#lastErrors.set(accountId, new Health().fail(message).status.last_error);
  }

  async #addOwn({ grant, name, server, socket, instructions }: Dialled): Promise<void> {
    if (socket.failure) return;
    const siblings = [...this.#byAudience.of(audienceOf(grant))];
    let id = `1 ${name}`;
    for (let n = 2; siblings.some((other) => other.id === id); n++) id = `${n} ${name}`;
    const prefix = prefixOf(name, (taken) => taken === SHARED || siblings.some((other) => other.prefix === taken));
    const facts = { key: randomUUID(), id, prefix, grant, name, connectedAt: now(), instructions };
    const pipe = new Pipe(facts, { server, confirm: (ms) => socket.confirm(ms), close: () => void socket.close() });
    server.link.once('down', () => {
      this.#remove(pipe);
      this.#far.withdraw(pipe);
    });
    this.#insert(pipe);
    await this.#far.publish(pipe);
  }

  /** Nodes that were out of touch may have given two pipes one id. The older is then closed, and dials again. */
  #addFar(pipe: Pipe): void {
    const { id, prefix, grant, connectedAt } = pipe.facts;
    for (const { facts, end } of this.#byAudience.of(audienceOf(grant)))
      if ((facts.id === id || facts.prefix === prefix) && facts.connectedAt <= connectedAt) end.close?.();
    this.#insert(pipe);
  }

  #insert(pipe: Pipe): void {
    const { grant } = pipe.facts;
    this.#byAccount.add(grant.accountId, pipe);
    this.#byAudience.add(audienceOf(grant), pipe);
    this.#announce(grant, LIST_NAMES);
  }

  #remove(pipe: Pipe): void {
    const { grant } = pipe.facts;
    this.#byAccount.delete(grant.accountId, pipe);
    this.#byAudience.delete(audienceOf(grant), pipe);
    this.#announce(grant, LIST_NAMES);
  }

  #announce(grant: Grant, lists: readonly ListName[]): void {
    this.#options.connections.announce(lists, audienceOf(grant));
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
    await book.change(() => book.release(() => true));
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
    const device = await this.#options.db
      .selectFrom('devices')
      .select('account_id')
      .where('id', '=', audience)
      .executeTakeFirst();
    const book = await this.#options.books.open(audience, device?.account_id ?? audience);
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

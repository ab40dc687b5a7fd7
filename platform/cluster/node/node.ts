import { createHmac } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../../src/base/errors.ts';
import { readJson } from '../../../src/base/json.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { Allowance, Share } from '../../base/allowance.ts';
import { ApiError, nodeLost } from '../../base/errors.ts';
import { Coordination } from '../../db/postgres/coordination.ts';
import { type Answer, Cluster, remote, type Service } from '../cluster.ts';
import { Bus } from './bus.ts';
import { Calls, type Frame } from './calls.ts';
import { type Beat, LEASE_MS, Presence } from './presence.ts';

/** How long a request waits for this node to become current. */
const CURRENT_MS = 2000;
/** How long a node that attaches waits to hear those that the database knows of. A start waits longer. */
const [SETTLE_MS, FIRST_SETTLE_MS] = [1000, 6000];
const RETRY_MS = 500;

export interface NodeOptions {
  natsUrls: readonly string[];
  databaseUrl: string;
  key: Buffer;
  log: Logger;
}

/** One node of several. NATS carries what is live, and PostgreSQL has the locks and the counts. */
export class ClusterNode extends Cluster {
  override readonly id: string;
  readonly #bus: Bus;
  readonly #database: Coordination;
  readonly #presence: Presence;
  readonly #calls: Calls;
  readonly #log: Logger;
  readonly #roles = new Set<string>();
  readonly #own: Service<{ holds(role: string): boolean }>;
  readonly #progress = new EventEmitter().setMaxListeners(0);
  /** Counts the times that it may have missed a change. It serves only when it has reloaded since the last. */
  #missed = 1;
  #reloadedAfter = 0;
  #isReloadDue = false;
  #reloading: Promise<void> | undefined;
  #hasStarted = false;
  #isClosed = false;

  static async open({ natsUrls, databaseUrl, key, log }: NodeOptions): Promise<ClusterNode> {
    const database = await Coordination.open(databaseUrl);
    try {
      // A copy of the database has the same secret, but is another platform.
      const ownKey = createHmac('sha256', key).update(database.identity).digest();
      return new ClusterNode(await Bus.open(natsUrls, ownKey), database, log);
    } catch (error) {
      await database.close();
      throw error;
    }
  }

  private constructor(bus: Bus, database: Coordination, log: Logger) {
    super();
    this.id = bus.id;
    this.#bus = bus;
    this.#database = database;
    this.#log = log;
    this.#calls = new Calls(bus, (node) => this.peers.includes(node));
    this.#presence = new Presence(bus, {
      onJoined: (node) => this.#onPeer('joined', node),
      onLeft: (node) => this.#onPeer('left', node),
      onAttached: () => this.#reloadSoon(),
      onDetached: () => this.#onDetached(),
      onEcho: () => this.#progress.emit('change'),
    });
    this.#own = this.offer('node', { holds: (role: string) => this.#roles.has(role) });
  }

  override get peers(): readonly string[] {
    return this.#presence.peers;
  }

  override async start(): Promise<void> {
    this.#bus.listen({
      onText: (from, epoch, text) => this.#onText(from, epoch, text),
      onLink: (isUp) => (isUp ? this.#presence.beat() : this.#presence.detach()),
    });
    this.#presence.start();
    if (!(await this.#until(() => this.#presence.isAttached, FIRST_SETTLE_MS)))
      throw new UserError(
        '--nats-url passes no messages. Let its user publish and subscribe to "linx.>" and "_INBOX.>".',
      );
    if (!(await this.#settle(FIRST_SETTLE_MS)))
      throw new UserError(
        'Other nodes serve this --database-url, but none is on this --nats-url. Give all the same NATS.',
      );
    await this.reload();
    this.#reloadedAfter = 1;
    this.#hasStarted = true;
    if (this.#missed > 1) this.#reloadSoon();
  }

  override async close(): Promise<void> {
    this.#isClosed = true;
    this.#presence.stop();
    await this.#bus.close();
    await this.#reloading;
    await this.#database.close();
  }

  override whenCurrent(): Promise<void> | undefined {
    const isCurrent = (): boolean => this.#presence.hasLease && this.#reloadedAfter === this.#missed;
    if (isCurrent()) return undefined;
    if (this.#progress.listenerCount('change') === 0) this.#presence.beat();
    return this.#until(isCurrent, CURRENT_MS).then((isSo) => {
      if (!isSo)
        throw new ApiError(503, 'node unavailable', 'this node is out of touch with the others. Nothing was done');
    });
  }

  override fallBehind(): void {
    this.#missed++;
    this.#reloadSoon();
  }

  override offer<Api extends object>(service: string, api: Api): Service<Api> {
    this.#calls.services.set(service, api);
    const ask = async (method: string, ...args: unknown[]): Promise<Answer<never>[]> => {
      if (!this.#presence.isAttached) throw nodeLost();
      const answers = await this.#calls.callAll(this.peers, { service, method }, args);
      if (!this.#presence.isAttached) throw nodeLost();
      return answers as Answer<never>[];
    };
    return {
      at: (node) => remote((method, args) => this.#calls.call(node, { service, method }, args)),
      ask,
      tell: (method, ...args) => this.#told(ask(method, ...args)),
    };
  }

  override holds(role: string): boolean {
    return this.#roles.has(role);
  }

  override async holderOf(role: string): Promise<string | undefined> {
    if (this.#roles.has(role)) return undefined;
    return (await this.#own.ask('holds', role)).find(({ value }) => value)?.node;
  }

  override async claim(role: string): Promise<string | undefined> {
    const holder = await this.holderOf(role);
    if (holder || this.#roles.has(role)) return holder;
    return this.exclusively(`role ${role}`, async () => {
      const earlier = await this.holderOf(role);
      if (!earlier) this.#roles.add(role);
      return earlier;
    });
  }

  override exclusively<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    return this.#database.exclusively(key, work);
  }

  override share(share: Share): Promise<Allowance> {
    return this.#database.share(share);
  }

  /**
   * A node that is slow to answer is not waited for. Once a later beat of ours is back, NATS has the message, and a
   * lease after that, every node has either heard it or stopped serving.
   */
  async #told(answered: Promise<unknown>): Promise<void> {
    const sentAt = performance.now();
    let [isAnswered, timer] = [false, undefined as NodeJS.Timeout | undefined];
    const isAlone = this.peers.length === 0;
    const late = new Promise((resolve) => (timer = setTimeout(resolve, LEASE_MS)));
    await Promise.race([answered.then(() => (isAnswered = true)), late]).finally(() => clearTimeout(timer));
    if (isAnswered && !isAlone) return;
    this.#presence.beat();
    if (!(await this.#until(() => this.#presence.confirmedAt >= sentAt, CURRENT_MS))) throw nodeLost();
  }

  #onText(from: string, epoch: number, text: string): void {
    let frame: Frame & Partial<Beat>;
    try {
      frame = readJson(text) as typeof frame;
    } catch {
      return; // The first pieces of a long message were sent before this node listened.
    }
    if (this.#presence.hear(from, epoch, frame)) this.#calls.receive(from, frame);
  }

  /** A node that comes or goes may have committed a change that it could not publish. */
  #onPeer(event: 'joined' | 'left', node: string): void {
    if (event === 'left') this.#calls.forget(node);
    if (!this.#isClosed) this.#log.info({ node, nodes: this.peers.length + 1 }, `Node ${node} has ${event}`);
    this.emit(event, node);
    this.#progress.emit('change');
    this.#reloadSoon();
  }

  #onDetached(): void {
    if (!this.#isClosed) this.#log.warn('This node is out of touch with NATS, and serves nothing until it is back.');
    this.#missed++;
    this.#roles.clear();
    this.emit('detached');
  }

  #reloadSoon(): void {
    if (!this.#hasStarted) return;
    this.#isReloadDue = true;
    this.#reloading ??= this.#reloadWhileDue();
  }

  async #reloadWhileDue(): Promise<void> {
    let hasWarned = false;
    await sleep(0);
    while (this.#isReloadDue && this.#presence.isAttached) {
      const missed = this.#missed;
      this.#isReloadDue = false;
      try {
        if (this.#reloadedAfter !== missed) await this.#settle(SETTLE_MS);
        await this.reload();
        this.#reloadedAfter = missed;
        this.#progress.emit('change');
      } catch (error) {
        if (!hasWarned && !this.#isClosed) this.#log.warn(`This node cannot reload yet: ${messageOf(error)}`);
        hasWarned = this.#isReloadDue = true;
        await sleep(RETRY_MS);
      }
    }
    this.#reloading = undefined;
  }

  /** Waits to hear the other nodes, and what they hold. Gives false if there are some, and none was heard. */
  async #settle(ms: number): Promise<boolean> {
    const end = performance.now() + ms;
    let others = await this.#database.otherNodes();
    while (!(await this.#until(() => this.peers.length >= others, RETRY_MS)) && performance.now() < end)
      others = await this.#database.otherNodes();
    await this.#own.ask('holds', '');
    return others === 0 || this.peers.length > 0;
  }

  async #until(isSo: () => boolean, ms: number): Promise<boolean> {
    const signal = AbortSignal.timeout(ms);
    while (!isSo() && !signal.aborted) await once(this.#progress, 'change', { signal }).catch(() => {});
    return isSo();
  }
}

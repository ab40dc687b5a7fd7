import { createHmac } from 'node:crypto';
import { EventEmitter, once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../../../src/base/errors.ts';
import { readJson } from '../../../src/base/json.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { Allowance, Share } from '../../base/allowance.ts';
import { ApiError, nodeLost } from '../../base/errors.ts';
import { Coordination, type Survey } from '../../db/postgres/coordination.ts';
import { type Answer, Cluster, remote, type Service } from '../cluster.ts';
import { Bus } from './bus.ts';
import { Calls, type Frame } from './calls.ts';
import { type Beat, LEASE_MS, Presence } from './presence.ts';
import { Reloads } from './reloads.ts';

/** How long a request waits for this node to become current. */
const CURRENT_MS = 2000;
/** How long a node that attaches waits to hear those that the database knows of. A start waits longer. */
const [SETTLE_MS, FIRST_SETTLE_MS] = [1000, 6000];
const SURVEY_MS = 400;
/** A rate limit, or a lock that work can do without, waits no longer for the database. */
const BRIEF_MS = 1000;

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
  readonly #reloads: Reloads;
  /** What the database said when it was last asked. Undefined while it does not answer. */
  #survey: Survey | undefined;
  #unheard: number | undefined;
  #surveying: NodeJS.Timeout | undefined;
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
      onAttached: () => {
        log.info({ node: this.id }, `This is node ${this.id}, and it is in touch with NATS`);
        this.#reloads.request();
      },
      onDetached: () => this.#onDetached(),
      onEcho: () => this.#progress.emit('change'),
    });
    this.#reloads = new Reloads({
      reload: async (isBehind) => {
        if (isBehind) await this.#settle(SETTLE_MS);
        await this.reload();
      },
      canReload: () => this.#presence.isAttached,
      onDone: () => this.#progress.emit('change'),
      onFailure: (error) => this.#isClosed || log.warn(`This node cannot reload yet: ${messageOf(error)}`),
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
    await this.#reloads.first(this.reload);
    this.#surveyAgain();
  }

  override async close(): Promise<void> {
    this.#isClosed = true;
    clearTimeout(this.#surveying);
    this.#presence.stop();
    await this.#bus.close();
    await this.#reloads.idle;
    await this.#database.close();
  }

  override get isCurrent(): boolean {
    return this.#presence.hasLease && !this.#reloads.isBehind;
  }

  override get hasDatabase(): boolean {
    return this.#survey !== undefined;
  }

  override whenCurrent(): Promise<void> | undefined {
    if (this.isCurrent) return undefined;
    if (this.#progress.listenerCount('change') === 0) this.#presence.beat();
    return this.#until(() => this.isCurrent, CURRENT_MS).then((isSo) => {
      if (!isSo)
        throw new ApiError(503, 'node unavailable', 'this node is out of touch with the others. Nothing was done');
    });
  }

  override fallBehind(): void {
    this.#reloads.fallBehind();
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

  override inTurn<Result>(key: string, work: () => Promise<Result>): Promise<Result> {
    let begun: Promise<Result> | undefined;
    const begin = (): Promise<Result> => (begun ??= work());
    return Promise.race([this.exclusively(key, begin).catch(begin), sleep(BRIEF_MS, 0, { ref: false }).then(begin)]);
  }

  override async share(share: Share): Promise<Allowance | undefined> {
    if (!this.hasDatabase) return undefined;
    return Promise.race([
      this.#database.share(share).catch(() => undefined),
      sleep(BRIEF_MS, undefined, { ref: false }),
    ]);
  }

  /**
   * A node that is slow to answer is not waited for: after a lease, it has either heard or stopped serving. One on
   * the far side of a split in NATS has done neither, and so the database tells it to reload.
   */
  async #told(answered: Promise<unknown[]>): Promise<void> {
    const [sentAt, others] = [performance.now(), Math.max(this.peers.length, (this.#survey?.nodes ?? 1) - 1)];
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<[]>((resolve) => (timer = setTimeout(resolve, LEASE_MS, [])));
    const answers = await Promise.race([answered, late])
      .catch(async (error) => {
        // This node is cut off, but what it had to tell is committed.
        await this.#database.noteUnheard().catch(() => {});
        throw error;
      })
      .finally(() => clearTimeout(timer));
    if (answers.length > 0 && answers.length >= others) return;
    if (others > 0) await this.#database.noteUnheard().catch(() => {});
    // Once a later beat is back, NATS has the message.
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
    else if (node < this.id) for (const role of this.#roles) this.#yieldTo(node, role).catch(() => {});
    if (!this.#isClosed) this.#log.info({ node, nodes: this.peers.length + 1 }, `Node ${node} has ${event}`);
    this.emit(event, node);
    this.#progress.emit('change');
    this.#reloads.request();
  }

  /** During a split in NATS, each side gave the role to a node of its own. */
  async #yieldTo(node: string, role: string): Promise<void> {
    if ((await this.#own.at(node).holds(role)) && this.#roles.delete(role)) this.#reloads.request();
  }

  #onDetached(): void {
    if (!this.#isClosed) this.#log.warn('This node is out of touch with NATS, and serves nothing until it is back.');
    this.#reloads.fallBehind();
    this.#roles.clear();
    this.emit('detached');
  }

  /** Gives the number of other nodes. A node that twice finds no database gives up its roles, which it could not serve. */
  async #takeSurvey(): Promise<number> {
    const wasLost = !this.#survey && this.#unheard !== undefined;
    this.#survey = await this.#database.survey().catch((error) => {
      if (!this.#survey) this.#roles.clear();
      else if (!this.#isClosed) this.#log.warn('This node has lost the database.');
      this.#survey = undefined;
      throw error;
    });
    if (wasLost) this.#log.info('This node has the database again.');
    if (this.#survey.unheard !== (this.#unheard ?? this.#survey.unheard)) this.#reloads.request();
    this.#unheard = this.#survey.unheard;
    return Math.max(0, this.#survey.nodes - 1);
  }

  #surveyAgain(): void {
    const again = (): void => this.#surveyAgain();
    if (!this.#isClosed) this.#surveying = setTimeout(() => this.#takeSurvey().then(again, again), SURVEY_MS);
  }

  /** Waits to hear the other nodes, and what they hold. Gives false if there are some, and none was heard. */
  async #settle(ms: number): Promise<boolean> {
    const end = performance.now() + ms;
    let others = await this.#takeSurvey();
    while (!(await this.#until(() => this.peers.length >= others, SURVEY_MS)) && performance.now() < end)
      others = await this.#takeSurvey();
    await this.#own.ask('holds', '');
    return others === 0 || this.peers.length > 0;
  }

  async #until(isSo: () => boolean, ms: number): Promise<boolean> {
    const signal = AbortSignal.timeout(ms);
    while (!isSo() && !signal.aborted) await once(this.#progress, 'change', { signal }).catch(() => {});
    return isSo();
  }
}

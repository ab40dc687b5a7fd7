import { setImmediate as breathe, setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '../src/base/log.ts';
import { consoleLink } from '../src/linx/console.ts';
import { ApiError, databaseUnavailable, isDiskFault } from './base/errors.ts';
import { untilIdle } from './base/idle.ts';
import { checkTogether, isLoopback, type PlatformSettings } from './base/settings.ts';
import { compose, type Parts } from './compose.ts';
import { ownCertificate } from './db/certificate.ts';
import type { Route } from './entries/rest/route.ts';
import { addMetrics } from './entries/web/metrics.ts';
import { advertise } from './http/advertise.ts';
import { stopping } from './http/in-flight.ts';
import { listen, localUrl, urlForPeople } from './http/listen.ts';
import type { Accounts } from './registry/accounts/accounts.ts';
import type { Keys } from './registry/accounts/keys.ts';
import type { Agents } from './registry/agents/agents.ts';
import type { Devices } from './registry/devices/devices.ts';
import { LOCAL, listOwnEntries } from './registry/store/builtins.ts';
import type { Library } from './services/music/library.ts';
import { openStorage, type Storage } from './storage.ts';

const NOTICE_MS = 1500;

/** The platform's life: `start` opens what is stored and sets the parts running, and `close` stops them. */
export class Platform {
  readonly accounts: Accounts;
  readonly keys: Keys;
  readonly agents: Agents;
  readonly devices: Devices;
  readonly library: Library;
  readonly routes: readonly Route[];
  readonly #settings: PlatformSettings;
  readonly #storage: Storage;
  readonly #parts: Parts;
  #stopAdvertising: (() => void) | undefined;
  #isStopping = false;

  /** Resolves once the platform serves. The music is indexed in the background. */
  static async start(settings: PlatformSettings, log: Logger): Promise<Platform> {
    checkTogether(settings);
    const storage = await openStorage(settings, log);
    let platform: Platform | undefined;
    try {
      platform = new Platform(storage, settings, log);
      await platform.#serve(log);
      return platform;
    } catch (error) {
      await (platform ?? storage).close();
      throw error;
    }
  }

  private constructor(storage: Storage, settings: PlatformSettings, log: Logger) {
    const parts = compose(storage, settings, log, () => this.#checkReady());
    this.#settings = settings;
    this.#storage = storage;
    this.#parts = parts;
    this.accounts = parts.accounts;
    this.keys = parts.keys;
    this.agents = parts.agents;
    this.devices = parts.devices;
    this.library = parts.library;
    this.routes = parts.routes;
  }

  async #serve(log: Logger): Promise<void> {
    const [settings, app, { db, vault, cluster }] = [this.#settings, this.#parts.app, this.#storage];
    await listOwnEntries(db, vault, [...this.#parts.services, LOCAL]).catch((error) => {
      // What is stored can still be served.
      if (!isDiskFault(error)) throw error;
      log.error(`The disk of ${settings.dataDir} is full or failing, so nothing can be saved.`);
    });
    if (settings.metricsToken) await addMetrics(app, settings.metricsToken, this.#parts);
    void this.lost.then(() => log.error('Another Linxbox has taken over this --database-url, so this one stops.'));
    await this.#parts.upkeep.start(async () => !(await cluster.claim('upkeep')));
    await app.ready();
    // The others serve meanwhile. A node that warmed up while it held the lock on writes would hold them all up.
    if (!cluster.isAlone) await this.#parts.engine.warmUp(breathe);
    await cluster.start();

    // TLS starts before plain HTTP, or a speaker that came at once would be told that there is no TLS.
    const certificate = (): ReturnType<typeof ownCertificate> =>
      cluster.exclusively('certificate', () => ownCertificate(db, settings));
    await this.#parts.tls.start(certificate, app.server, log);
    await listen(app, settings);
    if (settings.mdns === 'on' && !isLoopback(settings))
      this.#stopAdvertising = await advertise(Number(new URL(this.url).port || 80), settings.publicUrl, log);

    // These go on in the background.
    this.library.start();
    this.#parts.recogniser.start();
    this.#parts.synthesiser.start();
    this.#parts.routineClock.start();
    // After a restart, every speaker links again at once. They go first.
    if (cluster.isAlone) void this.#parts.engine.warmUp(untilIdle);
  }

  /** Where a client on this machine reaches it. */
  get url(): string {
    return localUrl(this.#parts.app);
  }

  /** Where a browser reaches it, which may be on another machine. */
  get consoleUrl(): string {
    const url = urlForPeople(this.#parts.app, this.#settings);
    return url.startsWith('https:') ? url : (this.#parts.tls.urlAt(url) ?? url);
  }

  /** The HTTPS address, or undefined with no TLS. `isOwn`: the certificate is self-signed, so browsers warn of it. */
  get https(): { url: string; fingerprint: string; isOwn: boolean } | undefined {
    const url = this.#parts.tls.urlAt(urlForPeople(this.#parts.app, { ...this.#settings, publicUrl: undefined }));
    const fingerprint = this.#parts.tls.certificate?.fingerprint256;
    return url && fingerprint ? { url, fingerprint, isOwn: !this.#settings.tlsCert } : undefined;
  }

  /** A new link that creates the first admin, unless there is one. */
  async setupLink(): Promise<string | undefined> {
    if (await this.accounts.hasAdmin()) return undefined;
    return consoleLink(this.consoleUrl, 'setup', this.#parts.signIn.newSetupToken());
  }

  async signInLink(accountId: string): Promise<string> {
    return consoleLink(this.consoleUrl, 'link', await this.#parts.signIn.newLinkToken(accountId));
  }

  get understandsSpeech(): boolean {
    return this.#parts.recogniser.isSetUp;
  }

  /** Resolves if another platform has taken over its database. It must then be closed. */
  get lost(): Promise<void> {
    return this.#storage.lost;
  }

  /** A full disk, or a database server that is down, is no reason to restart. */
  async checkHealth(): Promise<void> {
    await this.#readDatabase().catch((error) => {
      if (!(error instanceof ApiError)) throw error;
    });
  }

  async #checkReady(): Promise<void> {
    if (this.#isStopping) throw stopping();
    const { cluster } = this.#storage;
    // A node's read could wait behind another node's hung write, and then all would be unready at once.
    if (cluster.isAlone) await this.#readDatabase();
    else if (!cluster.hasDatabase) throw databaseUnavailable();
  }

  /** It waits behind any transaction, and so hangs if one does. */
  async #readDatabase(): Promise<void> {
    await this.#storage.db.selectFrom('schema_version').select('version').executeTakeFirstOrThrow();
  }

  /** Before a stop, a node is unready for a moment while it still serves, so that a balancer can turn away from it. */
  async giveNotice(): Promise<void> {
    this.#isStopping = true;
    if (!this.#storage.cluster.isAlone) await sleep(NOTICE_MS);
  }

  /** Calls that are under way get `drainMs` to finish. */
  async close(drainMs: number = 0): Promise<void> {
    this.#stopAdvertising?.();
    await this.#parts.inFlight.drain(drainMs);
    this.#parts.routineClock.stop();
    await Promise.all([this.#parts.groupSessions.close(), this.#parts.boards.close()]);
    this.#parts.connections.close();
    this.#parts.engine.close();
    this.#parts.tls.close();
    await Promise.all([
      this.#parts.app.close(),
      this.library.stop(),
      this.#parts.upkeep.stop(),
      this.#parts.outbound.close(),
      this.#parts.recogniser.close(),
      this.#parts.synthesiser.close(),
      this.#parts.embedder.close(),
    ]);
    this.#parts.gateway.close();
    for (const journal of this.#parts.journals) await journal.close();
    await this.#storage.close();
  }
}

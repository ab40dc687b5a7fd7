import type { FastifyInstance } from 'fastify';
import { removeLeftovers } from '../src/base/leftovers.ts';
import type { Logger } from '../src/base/log.ts';
import { consoleLink } from '../src/linx/console.ts';
import { isDiskFault } from './base/errors.ts';
import { Memory } from './base/memory.ts';
import { checkTogether, isLoopback, type PlatformSettings } from './base/settings.ts';
import { Changes } from './cluster/changes.ts';
import { Connections } from './cluster/connections.ts';
import { RateLimit } from './cluster/rate-limit.ts';
import { Engine } from './conversation/engine.ts';
import { ownCertificate } from './db/certificate.ts';
import { Journal } from './db/journal.ts';
import { lockDataDir } from './db/lock.ts';
import { openDatabase } from './db/open.ts';
import type { Db } from './db/schema.ts';
import { secretKey } from './db/secret.ts';
import { Upkeep } from './db/upkeep.ts';
import { Vault } from './db/vault.ts';
import { McpAuth } from './entries/mcp/auth.ts';
import { withChatTool } from './entries/mcp/chat-tool.ts';
import { addMcpRoutes } from './entries/mcp/routes.ts';
import { Sessions } from './entries/mcp/sessions.ts';
import { withSpeakMethod } from './entries/mcp/speak-method.ts';
import { addConnectRoute } from './entries/proxy/connect.ts';
import { addDocsRoutes } from './entries/rest/docs.ts';
import { addRoutes, type Route } from './entries/rest/route.ts';
import { apiRoutes } from './entries/rest/routes.ts';
import { addConsoleRoutes } from './entries/web/console.ts';
import { addMetrics, type Measured } from './entries/web/metrics.ts';
import { Gateway } from './gateway/gateway.ts';
import { Pipes } from './gateway/pipes/pipes.ts';
import { ToolConfigs } from './gateway/tool-configs.ts';
import { advertise } from './http/advertise.ts';
import { createApp } from './http/app.ts';
import { InFlight } from './http/in-flight.ts';
import { listen, localUrl, urlForPeople } from './http/listen.ts';
import { Outbound } from './http/outbound.ts';
import { TlsListener } from './http/tls.ts';
import { meterUploads } from './http/uploads.ts';
import { Models } from './providers/chat/models.ts';
import { Recogniser } from './providers/speech/recogniser.ts';
import { Synthesiser } from './providers/speech/synthesiser.ts';
import { Accounts } from './registry/accounts/accounts.ts';
import { Keys } from './registry/accounts/keys.ts';
import { ProxyTokens } from './registry/accounts/proxy-tokens.ts';
import { SignIn } from './registry/accounts/sign-in.ts';
import { Tokens } from './registry/accounts/tokens.ts';
import { ActivityLog } from './registry/activity/log.ts';
import { Agents } from './registry/agents/agents.ts';
import { Bindings } from './registry/agents/bindings.ts';
import { Devices } from './registry/devices/devices.ts';
import { Pairings } from './registry/devices/pairings.ts';
import { RoleSources } from './registry/devices/role-sources.ts';
import { Instances } from './registry/instances/instances.ts';
import { Caps } from './registry/limits/caps.ts';
import { Apis } from './registry/models/apis.ts';
import { Usage } from './registry/models/usage.ts';
import { type Builtin, LOCAL, listOwnEntries } from './registry/store/builtins.ts';
import { Servers } from './registry/store/servers.ts';
import { setUpServices } from './services/builtins.ts';
import { Jukebox } from './services/music/jukebox.ts';
import { Library } from './services/music/library.ts';
import { Media } from './services/music/media.ts';
import { Playlists } from './services/music/playlists.ts';
import { Radios } from './services/music/radios.ts';
import { writeDemoTunes } from './services/music/tunes.ts';
import { Feeds } from './services/news/feeds.ts';

/** The composition root. */
export class Platform {
  readonly accounts: Accounts;
  readonly keys: Keys;
  readonly agents: Agents;
  readonly devices: Devices;
  readonly library: Library;
  readonly routes: readonly Route[];
  readonly #settings: PlatformSettings;
  readonly #tls: TlsListener;
  readonly #signIn: SignIn;
  readonly #inFlight = new InFlight();
  readonly #measured: Measured;
  readonly #db: Db;
  readonly #app: FastifyInstance;
  readonly #connections: Connections;
  readonly #services: readonly Builtin[];
  readonly #journals: readonly (Journal<'activity'> | Journal<'transcripts'>)[];
  readonly #upkeep: Upkeep;
  readonly #outbound: Outbound;
  readonly #engine: Engine;
  readonly #gateway: Gateway;
  readonly #speech: readonly [Recogniser, Synthesiser];
  #unlock: (() => void) | undefined;
  #withdraw: (() => void) | undefined;

  /** Resolves once it serves. The music is indexed in the background. */
  static async start(settings: PlatformSettings, log: Logger): Promise<Platform> {
    checkTogether(settings);
    // First, or a newer Linxbox would migrate the database under one that still serves it.
    const unlock = lockDataDir(settings.dataDir);
    removeLeftovers(settings.dataDir);
    let db: Db | undefined;
    let platform: Platform | undefined;
    try {
      db = await openDatabase(settings.dataDir);
      const vault = await Vault.open(db, settings.dataDir);
      const apis = new Apis(db, vault, settings);
      await apis.load();
      platform = new Platform(db, vault, apis, settings, log);
      platform.#unlock = unlock;
      await listOwnEntries(db, vault, [...platform.#services, LOCAL]).catch((error) => {
        // What is stored can still be served.
        if (!isDiskFault(error)) throw error;
        log.error(`The disk of ${settings.dataDir} is full or failing, so nothing can be saved.`);
      });
      if (settings.metricsToken) await addMetrics(platform.#app, settings.metricsToken, platform.#measured);
      await platform.#upkeep.start();
      // First, or a speaker that came at once would be told that there is no TLS.
      await platform.#app.ready();
      await platform.#tls.start(ownCertificate.bind(null, db, settings), platform.#app.server, log);
      await listen(platform.#app, settings);
      if (settings.mdns === 'on' && !isLoopback(settings))
        platform.#withdraw = await advertise(Number(new URL(platform.url).port || 80), settings.publicUrl, log);
      platform.library.start();
      for (const half of platform.#speech) half.start();
      void platform.#engine.warmUp();
      return platform;
    } catch (error) {
      await (platform?.close() ?? db?.destroy());
      unlock();
      throw error;
    }
  }

  private constructor(db: Db, vault: Vault, apis: Apis, settings: PlatformSettings, log: Logger) {
    const { dataDir, musicDir = writeDemoTunes(dataDir), tagEncoding, rescanMinutes } = settings;
    const library = new Library(db, { root: musicDir, isDemo: !settings.musicDir, tagEncoding, rescanMinutes }, log);
    const media = new Media(library, secretKey(dataDir, 'media'));
    const [caps, memory] = [new Caps(Object.assign({}, ...settings.cap)), new Memory(settings.accountMemory)];
    const music = {
      jukebox: new Jukebox(library, media),
      playlists: new Playlists(db, caps),
      radios: new Radios(db, caps),
    };
    const changes = new Changes();
    // The first listener, so that a revoked token stops working before anything else is done about it.
    const connections = new Connections(changes);
    const sessions = new Sessions(connections, settings.streamsPerToken);
    const pipes = new Pipes(db, connections, changes, memory.names);
    const roles = new RoleSources(db, connections, changes, log);
    const devices = new Devices({ db, connections, changes, roles, caps });
    const outbound = new Outbound(settings.allowPrivateUpstreams);
    const feeds = new Feeds(db, vault, outbound, caps);
    const services = setUpServices({
      settings,
      log,
      db,
      caps,
      outbound,
      devices,
      music,
      feeds,
      gateway: () => this.#gateway,
    });
    const callLog = new Journal(db, 'activity', settings.activityDays, log);
    const transcripts = new Journal(db, 'transcripts', settings.transcriptDays, log);
    const activity = new ActivityLog(callLog);
    const usage = new Usage(db);
    const gateway = new Gateway({
      db,
      vault,
      settings,
      services,
      connections,
      changes,
      pipes,
      activity,
      roles,
      memory,
    });
    const models = new Models(settings, apis, outbound, usage, log);
    const engine = new Engine({ db, vault, gateway, transcripts, models, memory });
    const calls = new RateLimit(settings.callsPerMinute);
    const tokens = new Tokens(db);
    const speech = { settings, apis, outbound, log };
    const [recogniser, synthesiser] = [new Recogniser(speech), new Synthesiser(speech)];
    const agents = new Agents(db, vault, changes, caps);
    const served = withSpeakMethod(withChatTool(gateway.agents, engine, recogniser), agents, synthesiser);
    const auth = new McpAuth({
      settings,
      tokens,
      sessions,
      calls,
      memory,
      roles,
      connections,
      inFlight: this.#inFlight,
      agents: served,
      pipes: gateway.pipes,
    });
    const [accounts, keys, signIn] = [new Accounts(db, caps, changes), new Keys(db, caps), new SignIn(db)];

    const tls = new TlsListener(settings);
    this.#settings = settings;
    this.#tls = tls;
    this.#signIn = signIn;
    this.#measured = { activity, sessions, connections, library };
    this.#db = db;
    this.#connections = connections;
    this.#services = services;
    this.#journals = [callLog, transcripts];
    this.#upkeep = new Upkeep(db, this.#journals, settings, log);
    this.#outbound = outbound;
    this.#engine = engine;
    this.#gateway = gateway;
    this.#speech = [recogniser, synthesiser];
    this.library = library;
    this.accounts = accounts;
    this.keys = keys;
    this.agents = agents;
    this.devices = devices;
    const instances = new Instances(db, vault, changes, caps);
    this.routes = apiRoutes({
      servers: new Servers(db, vault, changes, caps),
      toolConfigs: new ToolConfigs(instances, gateway, pipes),
      bindings: new Bindings(db, changes),
      pairings: new Pairings(devices, tls),
      proxyTokens: new ProxyTokens(db, vault, changes),
      ...{ db, instances, accounts, keys, tokens, signIn, agents, devices, gateway, pipes, calls, callLog },
      ...{ engine, transcripts, apis, models, recogniser, synthesiser, usage, music, feeds, tls },
      defaultCap: settings.llmDailyTokens,
    });

    const app = createApp(settings, log);
    this.#app = app;
    meterUploads(app, memory.requests);
    app.route({
      method: ['GET', 'HEAD'],
      url: '/healthz',
      handler: () => this.#inFlight.track(async () => ({ code: 0, msg: 'success', data: {} })),
    });
    addRoutes(app, this.routes, { tokens, settings, inFlight: this.#inFlight, tls, memory });
    addDocsRoutes(app, this.routes, settings);
    addConsoleRoutes(app, settings, tls);
    addMcpRoutes(app, auth);
    addConnectRoute(app, auth, pipes);
    media.addRoute(app);
  }

  /** Where a client on this machine reaches it. */
  get url(): string {
    return localUrl(this.#app);
  }

  /** Where a browser reaches it, which may be on another machine. */
  get consoleUrl(): string {
    const url = urlForPeople(this.#app, this.#settings);
    return url.startsWith('https:') ? url : (this.#tls.urlAt(url) ?? url);
  }

  /** Undefined with no TLS. `isOwn`: the certificate is self-signed, so browsers warn of it. */
  get https(): { url: string; fingerprint: string; isOwn: boolean } | undefined {
    const url = this.#tls.urlAt(urlForPeople(this.#app, { ...this.#settings, publicUrl: undefined }));
    const fingerprint = this.#tls.certificate?.fingerprint256;
    return url && fingerprint ? { url, fingerprint, isOwn: !this.#settings.tlsCert } : undefined;
  }

  /** A new link that creates the first admin, unless there is one. */
  async setupLink(): Promise<string | undefined> {
    if (await this.accounts.hasAdmin()) return undefined;
    return consoleLink(this.consoleUrl, 'setup', this.#signIn.newSetupToken());
  }

  async signInLink(accountId: string): Promise<string> {
    return consoleLink(this.consoleUrl, 'link', await this.#signIn.newLinkToken(accountId));
  }

  get understandsSpeech(): boolean {
    return this.#speech[0].isSetUp;
  }

  /** It waits behind any transaction, so it hangs if one does. A full disk is no reason to restart. */
  async checkHealth(): Promise<void> {
    await this.#db.selectFrom('schema_version').select('version').executeTakeFirstOrThrow();
  }

  /** Calls that are under way get `drainMs` to finish. */
  async close(drainMs: number = 0): Promise<void> {
    this.#withdraw?.();
    await this.#inFlight.drain(drainMs);
    this.#connections.close();
    this.#engine.close();
    this.#tls.close();
    await Promise.all([
      this.#app.close(),
      this.library.stop(),
      this.#upkeep.stop(),
      this.#outbound.close(),
      ...this.#speech.map((half) => half.close()),
    ]);
    this.#gateway.close();
    for (const journal of this.#journals) await journal.close();
    await this.#db.destroy();
    this.#unlock?.();
  }
}

import type { FastifyInstance } from 'fastify';
import type { Logger } from '../src/base/log.ts';
import { consoleLink } from '../src/linx/console.ts';
import { ApiError, isDiskFault } from './base/errors.ts';
import { Memory } from './base/memory.ts';
import { checkTogether, isLoopback, type PlatformSettings } from './base/settings.ts';
import { Signer } from './base/signer.ts';
import { Changes } from './cluster/changes.ts';
import { Connections } from './cluster/connections.ts';
import { RateLimit } from './cluster/rate-limit.ts';
import { Engine } from './conversation/engine.ts';
import { RoutineClock } from './conversation/routine-clock.ts';
import { ToolSets } from './conversation/tools/tool-sets.ts';
import { ownCertificate } from './db/certificate.ts';
import { Journal } from './db/journal.ts';
import { secretKey } from './db/secret.ts';
import { Upkeep } from './db/upkeep.ts';
import { addMemberRoute } from './entries/groups/member-route.ts';
import { McpAuth } from './entries/mcp/auth.ts';
import { withChatTool } from './entries/mcp/chat-tool.ts';
import { withHearMethod } from './entries/mcp/hear-method.ts';
import { addMcpRoutes } from './entries/mcp/routes.ts';
import { Sessions } from './entries/mcp/sessions.ts';
import { withSpeakMethod } from './entries/mcp/speak-method.ts';
import { AuthorizationServer } from './entries/oauth/authorization-server.ts';
import { OAuthClients } from './entries/oauth/clients.ts';
import { addOAuthRoutes } from './entries/oauth/routes.ts';
import { addConnectRoute } from './entries/proxy/connect.ts';
import { addDocsRoutes } from './entries/rest/docs.ts';
import { addRoutes, type Route } from './entries/rest/route.ts';
import { apiRoutes } from './entries/rest/routes.ts';
import { addConsoleRoutes } from './entries/web/console.ts';
import { addMetrics, type Measured } from './entries/web/metrics.ts';
import type { Boards } from './entries/xiaozhi/boards.ts';
import { addXiaozhiEntry } from './entries/xiaozhi/entry.ts';
import { Gateway } from './gateway/gateway.ts';
import { Pipes } from './gateway/pipes/pipes.ts';
import { SignInFlow } from './gateway/sign-in/flow.ts';
import { Renewals } from './gateway/sign-in/renewals.ts';
import { ToolConfigs } from './gateway/tool-configs.ts';
import { advertise } from './http/advertise.ts';
import { createApp } from './http/app.ts';
import { InFlight } from './http/in-flight.ts';
import { listen, localUrl, urlForPeople } from './http/listen.ts';
import { Outbound } from './http/outbound.ts';
import { SignedUrls } from './http/signed-urls.ts';
import { TlsListener } from './http/tls.ts';
import { routeUpgrades } from './http/upgrades.ts';
import { meterUploads } from './http/uploads.ts';
import { BoardAudio } from './providers/board-audio/board-audio.ts';
import { Models } from './providers/chat/models.ts';
import { Embedder } from './providers/embedding/embedder.ts';
import { Recogniser } from './providers/speech/recogniser.ts';
import { Synthesiser } from './providers/speech/synthesiser.ts';
import { Accounts } from './registry/accounts/accounts.ts';
import { Keys } from './registry/accounts/keys.ts';
import { OAuthGrants } from './registry/accounts/oauth-grants.ts';
import { ProxyTokens } from './registry/accounts/proxy-tokens.ts';
import { SignIn } from './registry/accounts/sign-in.ts';
import { Tokens } from './registry/accounts/tokens.ts';
import { ActivityLog } from './registry/activity/log.ts';
import { Agents } from './registry/agents/agents.ts';
import { Bindings } from './registry/agents/bindings.ts';
import { BoardRecords } from './registry/devices/board-records.ts';
import { Devices } from './registry/devices/devices.ts';
import { SpeakerGroups } from './registry/devices/groups.ts';
import { Pairings } from './registry/devices/pairings.ts';
import { Places } from './registry/devices/places.ts';
import { RoleSources } from './registry/devices/role-sources.ts';
import { Instances } from './registry/instances/instances.ts';
import { SignIns } from './registry/instances/sign-ins.ts';
import { Caps } from './registry/limits/caps.ts';
import { Apis } from './registry/models/apis.ts';
import { Usage } from './registry/models/usage.ts';
import { Routines } from './registry/routines/routines.ts';
import { type Builtin, LOCAL, listOwnEntries } from './registry/store/builtins.ts';
import { Servers } from './registry/store/servers.ts';
import { setUpServices } from './services/builtins.ts';
import { OpenMeteo } from './services/common/open-meteo.ts';
import { GroupSessions } from './services/groups/sessions.ts';
import { Memories } from './services/memory/memories.ts';
import { Jukebox } from './services/music/jukebox.ts';
import { Library } from './services/music/library.ts';
import { Media } from './services/music/media.ts';
import { Playlists } from './services/music/playlists.ts';
import { RadioDirectory } from './services/music/radio-directory.ts';
import { Radios } from './services/music/radios.ts';
import { writeDemoTunes } from './services/music/tunes.ts';
import { EpisodeUrls } from './services/news/episode-urls.ts';
import { Feeds } from './services/news/feeds.ts';
import { Lists } from './services/schedule/lists.ts';
import { openStorage, type Storage } from './storage.ts';

/**
 * The composition root. `start` opens the data folder, the constructor builds the layers from the bottom up, `#serve`
 * sets them running, and `close` stops them.
 */
export class Platform {
  readonly accounts: Accounts;
  readonly keys: Keys;
  readonly agents: Agents;
  readonly devices: Devices;
  readonly library: Library;
  readonly routes: readonly Route[];
  readonly #settings: PlatformSettings;
  readonly #storage: Storage;
  readonly #journals: readonly (Journal<'activity'> | Journal<'transcripts'>)[];
  readonly #upkeep: Upkeep;
  readonly #outbound: Outbound;
  readonly #tls: TlsListener;
  readonly #inFlight = new InFlight();
  readonly #connections: Connections;
  readonly #signIn: SignIn;
  readonly #recogniser: Recogniser;
  readonly #synthesiser: Synthesiser;
  readonly #embedder: Embedder;
  readonly #services: readonly Builtin[];
  readonly #groupSessions: GroupSessions;
  readonly #gateway: Gateway;
  readonly #engine: Engine;
  readonly #routineClock: RoutineClock;
  readonly #boards: Boards;
  readonly #app: FastifyInstance;
  readonly #measured: Measured;
  #stopAdvertising: (() => void) | undefined;

  /** Resolves once the platform serves. The music is indexed in the background. */
  static async start(settings: PlatformSettings, log: Logger): Promise<Platform> {
    checkTogether(settings);
    const storage = await openStorage(settings);
    let platform: Platform | undefined;
    try {
      const apis = new Apis(storage.db, storage.vault, settings);
      await apis.load();
      platform = new Platform(storage, apis, settings, log);
      await platform.#serve(log);
      return platform;
    } catch (error) {
      await (platform ?? storage).close();
      throw error;
    }
  }

  private constructor(storage: Storage, apis: Apis, settings: PlatformSettings, log: Logger) {
    const { db, vault } = storage;
    this.#settings = settings;
    this.#storage = storage;

    // Plumbing, which knows no feature.
    const memory = new Memory(settings.accountMemory);
    const callLog = new Journal(db, 'activity', settings.activityDays, log);
    const transcripts = new Journal(db, 'transcripts', settings.transcriptDays, log);
    const outbound = new Outbound(settings.allowPrivateUpstreams);
    const tls = new TlsListener(settings);
    const signer = new Signer(secretKey(settings, 'signer'));
    const inFlight = this.#inFlight;
    this.#journals = [callLog, transcripts];
    this.#upkeep = new Upkeep(db, this.#journals, settings, log);
    this.#outbound = outbound;
    this.#tls = tls;

    // The cluster. Listeners hear of a change in the order in which they were made. `Connections` is the first, so
    // that a revoked token stops working before anything else is done about it.
    const changes = new Changes();
    const connections = new Connections(changes);
    const calls = new RateLimit(settings.callsPerMinute);
    for (const journal of this.#journals) changes.on('account.deleted', ({ accountId }) => journal.forget(accountId));
    this.#connections = connections;

    // The registry: what is stored.
    const caps = new Caps(Object.assign({}, ...settings.cap));
    const roles = new RoleSources(db, connections, changes, log);
    const devices = new Devices({ db, connections, changes, roles, caps });
    const places = new Places(db, log);
    const activity = new ActivityLog(callLog);
    const signIns = new SignIns(db, vault, changes);
    const grants = new OAuthGrants(db, changes, caps);
    const registry = {
      accounts: new Accounts(db, caps, changes),
      keys: new Keys(db, caps),
      signIn: new SignIn(db),
      tokens: new Tokens(db),
      proxyTokens: new ProxyTokens(db, vault, changes),
      servers: new Servers(db, vault, changes, caps),
      instances: new Instances(db, vault, changes, caps),
      agents: new Agents(db, vault, changes, caps),
      bindings: new Bindings(db, changes),
      devices,
      pairings: new Pairings(devices, tls),
      apis,
      usage: new Usage(db),
      routines: new Routines(db, caps),
      groups: new SpeakerGroups(db, caps),
    };
    const { tokens, agents, routines, groups } = registry;
    this.accounts = registry.accounts;
    this.keys = registry.keys;
    this.agents = agents;
    this.devices = devices;
    this.#signIn = registry.signIn;

    // Providers of chat and speech.
    const models = new Models(settings, apis, outbound, registry.usage, log);
    const recogniser = new Recogniser({ settings, apis, outbound, log });
    const synthesiser = new Synthesiser({ settings, apis, outbound, log });
    this.#recogniser = recogniser;
    this.#synthesiser = synthesiser;
    this.#embedder = new Embedder(settings, log);

    // The built-in services, which `services/builtins.ts` lists. The REST API shares what they store.
    const { dataDir, musicDir = writeDemoTunes(dataDir), tagEncoding, rescanMinutes, radioDirectoryUrl } = settings;
    const library = new Library(db, { root: musicDir, isDemo: !settings.musicDir, tagEncoding, rescanMinutes }, log);
    const urls = new SignedUrls(secretKey(settings, 'media'));
    const media = new Media(library, urls);
    const music = {
      jukebox: new Jukebox(library, media, places),
      playlists: new Playlists(db, caps, library),
      radios: new Radios(db, caps),
      directory: new RadioDirectory(radioDirectoryUrl === 'off' ? undefined : radioDirectoryUrl, outbound),
    };
    const feeds = new Feeds(db, vault, outbound, caps);
    const episodeUrls = new EpisodeUrls(feeds, urls, outbound);
    const ownUrl = (url: string): string | undefined => urls.at(this.url, url);
    const groupSessions = new GroupSessions({ connections, places, outbound, log, ownUrl });
    const lists = new Lists(db, caps);
    const memories = new Memories(db, vault, caps);
    const services = setUpServices({
      ...{ settings, log, db, caps, outbound, devices, places, urls },
      ...{ music, feeds, episodeUrls, lists, memories, groups, groupSessions },
      gateway: () => this.#gateway,
    });
    this.library = library;
    this.#services = services;
    this.#groupSessions = groupSessions;

    // The gateway, which serves the built-in services as it does any other server, and the conversation over it.
    const pipes = new Pipes(db, connections, changes, memory.names);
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
      renewals: new Renewals(signIns, outbound),
    });
    const signInFlow = new SignInFlow(signIns, outbound, settings.publicUrl);
    const toolConfigs = new ToolConfigs(registry.instances, gateway, pipes);
    const toolSets = new ToolSets(this.#embedder);
    const engine = new Engine({ db, vault, gateway, transcripts, models, toolSets, memory, devices, routines });
    this.#routineClock = new RoutineClock({ routines, devices, engine, log });
    this.#gateway = gateway;
    this.#engine = engine;

    // The entries: MCP, REST, the boards and the web pages, on one HTTP server.
    const sessions = new Sessions(connections, settings.streamsPerToken);
    const auth = new McpAuth({
      ...{ settings, tokens, sessions, calls, memory, signer, roles, places, connections, inFlight },
      agents: withSpeakMethod(
        withHearMethod(withChatTool(gateway.agents, engine, recogniser), engine, recogniser),
        agents,
        synthesiser,
      ),
      pipes: gateway.pipes,
    });
    const clients = new OAuthClients(signer, outbound);
    const authorization = new AuthorizationServer(clients, grants);
    this.routes = apiRoutes({
      ...registry,
      ...{ db, callLog, transcripts, tls, calls, models, recogniser, synthesiser },
      ...{
        music,
        feeds,
        lists,
        memories,
        groupSessions,
        gateway,
        pipes,
        toolConfigs,
        engine,
        signInFlow,
        authorization,
      },
      settings,
      plainUrl: () => urlForPeople(this.#app, settings),
      meteo: new OpenMeteo(outbound, settings),
      defaultCap: settings.llmDailyTokens,
    });
    const app = createApp(settings, log);
    meterUploads(app, memory.requests);
    app.route({
      method: ['GET', 'HEAD'],
      url: '/healthz',
      handler: () => inFlight.track(async () => ({ code: 0, msg: 'success', data: {} })),
    });
    app.route({
      method: ['GET', 'HEAD'],
      url: '/readyz',
      handler: () => inFlight.track(() => this.#readDatabase().then(() => ({ code: 0, msg: 'success', data: {} }))),
    });
    addRoutes(app, this.routes, { tokens, settings, inFlight, tls, memory });
    addDocsRoutes(app, this.routes, settings);
    addConsoleRoutes(app, settings, tls);
    addMcpRoutes(app, auth);
    addOAuthRoutes(app, { settings, clients, grants, authorization });
    routeUpgrades(app);
    addConnectRoute(app, auth, pipes);
    addMemberRoute(app, auth, groupSessions);
    this.#boards = addXiaozhiEntry(app, {
      ...registry,
      ...{ settings, log, memory, outbound, inFlight, changes, connections, calls, roles, places, ownUrl },
      ...{ recogniser, synthesiser, gateway, pipes, engine },
      records: new BoardRecords(db, vault, devices, changes),
      audio: new BoardAudio(settings, log),
    });
    media.addRoute(app);
    episodeUrls.addRoute(app);
    this.#app = app;
    this.#measured = { activity, sessions, connections, library };
  }

  async #serve(log: Logger): Promise<void> {
    const [settings, app, { db, vault }] = [this.#settings, this.#app, this.#storage];
    await listOwnEntries(db, vault, [...this.#services, LOCAL]).catch((error) => {
      // What is stored can still be served.
      if (!isDiskFault(error)) throw error;
      log.error(`The disk of ${settings.dataDir} is full or failing, so nothing can be saved.`);
    });
    if (settings.metricsToken) await addMetrics(app, settings.metricsToken, this.#measured);
    void this.lost.then(() => log.error('Another Linxbox has taken over this --database-url, so this one stops.'));
    await this.#upkeep.start();
    await this.#boards.load();

    await app.ready();
    // TLS starts before plain HTTP, or a speaker that came at once would be told that there is no TLS.
    await this.#tls.start(ownCertificate.bind(null, db, settings), app.server, log);
    await listen(app, settings);
    if (settings.mdns === 'on' && !isLoopback(settings))
      this.#stopAdvertising = await advertise(Number(new URL(this.url).port || 80), settings.publicUrl, log);

    // These go on in the background.
    this.library.start();
    this.#recogniser.start();
    this.#synthesiser.start();
    this.#routineClock.start();
    void this.#engine.warmUp();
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

  /** The HTTPS address, or undefined with no TLS. `isOwn`: the certificate is self-signed, so browsers warn of it. */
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
    return this.#recogniser.isSetUp;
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

  /** It waits behind any transaction, and so hangs if one does. */
  async #readDatabase(): Promise<void> {
    await this.#storage.db.selectFrom('schema_version').select('version').executeTakeFirstOrThrow();
  }

  /** Calls that are under way get `drainMs` to finish. */
  async close(drainMs: number = 0): Promise<void> {
    this.#stopAdvertising?.();
    await this.#inFlight.drain(drainMs);
    this.#routineClock.stop();
    await Promise.all([this.#groupSessions.close(), this.#boards.close()]);
    this.#connections.close();
    this.#engine.close();
    this.#tls.close();
    await Promise.all([
      this.#app.close(),
      this.library.stop(),
      this.#upkeep.stop(),
      this.#outbound.close(),
      this.#recogniser.close(),
      this.#synthesiser.close(),
      this.#embedder.close(),
    ]);
    this.#gateway.close();
    for (const journal of this.#journals) await journal.close();
    await this.#storage.close();
  }
}

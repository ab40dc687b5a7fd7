import type { FastifyInstance } from 'fastify';
import type { Logger } from '../src/base/log.ts';
import { Memory } from './base/memory.ts';
import type { PlatformSettings } from './base/settings.ts';
import { Signer } from './base/signer.ts';
import { Changes } from './cluster/changes.ts';
import { Connections } from './cluster/connections.ts';
import { Relay } from './cluster/relay.ts';
import { limitOf } from './cluster/shared-limit.ts';
import { Speakers } from './cluster/speakers.ts';
import { Engine } from './conversation/engine.ts';
import { NodeEngine } from './conversation/node-engine.ts';
import { RoutineClock } from './conversation/routine-clock.ts';
import { ToolSets } from './conversation/tools/tool-sets.ts';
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
import { addHealthRoutes } from './entries/web/health.ts';
import type { Measured } from './entries/web/metrics.ts';
import type { Boards } from './entries/xiaozhi/boards.ts';
import { addXiaozhiEntry } from './entries/xiaozhi/entry.ts';
import { Gateway } from './gateway/gateway.ts';
import { InstanceStates } from './gateway/instance-states.ts';
import { NameBooks } from './gateway/naming/name-books.ts';
import { Pipes } from './gateway/pipes/pipes.ts';
import { SignInFlow } from './gateway/sign-in/flow.ts';
import { Renewals } from './gateway/sign-in/renewals.ts';
import { ToolConfigs } from './gateway/tool-configs.ts';
import { createApp } from './http/app.ts';
import { InFlight } from './http/in-flight.ts';
import { localUrl, urlForPeople } from './http/listen.ts';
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
import { Activations } from './registry/devices/activations.ts';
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
import type { Builtin } from './registry/store/builtins.ts';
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
import type { Storage } from './storage.ts';

/** The parts that must be started or stopped, and those that the launcher uses. */
export interface Parts extends Measured {
  app: FastifyInstance;
  routes: readonly Route[];
  journals: readonly (Journal<'activity'> | Journal<'transcripts'>)[];
  upkeep: Upkeep;
  outbound: Outbound;
  tls: TlsListener;
  inFlight: InFlight;
  accounts: Accounts;
  keys: Keys;
  signIn: SignIn;
  agents: Agents;
  devices: Devices;
  recogniser: Recogniser;
  synthesiser: Synthesiser;
  embedder: Embedder;
  services: readonly Builtin[];
  groupSessions: GroupSessions;
  gateway: Gateway;
  engine: Engine;
  routineClock: RoutineClock;
  boards: Boards;
}

/** The composition root. It builds the layers from the bottom up, and starts nothing. */
export function compose(
  storage: Storage,
  settings: PlatformSettings,
  log: Logger,
  checkReady: () => Promise<void>,
): Parts {
  const { db, vault, cluster } = storage;

  // Plumbing, which knows no feature.
  const memory = new Memory(settings.accountMemory);
  const callLog = new Journal(db, 'activity', settings.activityDays, log);
  const transcripts = new Journal(db, 'transcripts', settings.transcriptDays, log);
  const outbound = new Outbound(settings.allowPrivateUpstreams);
  const tls = new TlsListener(settings);
  const signer = new Signer(secretKey(settings, 'signer'));
  const inFlight = new InFlight();
  const app = createApp(settings, log);
  const journals = [callLog, transcripts];
  const upkeep = new Upkeep(db, journals, settings, log);

  // The cluster. Listeners hear of a change in the order in which they were made. `Connections` is the first, so
  // that a revoked token stops working before anything else is done about it.
  const changes = new Changes(cluster);
  const connections = new Connections(changes);
  const tokens = new Tokens(db);
  changes.on('missed', async () => {
    const lapsed = await tokens.lapsed(connections.grants);
    connections.end((grant) => lapsed.has(grant));
  });
  const speakers = new Speakers(connections, cluster);
  const relay = new Relay(cluster, app.server);
  const calls = limitOf(cluster, settings.callsPerMinute);
  for (const [at, journal] of journals.entries()) {
    const others = cluster.offer(`journal ${at}`, { flush: () => journal.flush() });
    journal.flushOthers = () => others.tell('flush');
    changes.on('account.deleted', ({ accountId }) => journal.forget(accountId));
  }

  // The registry: what is stored.
  const caps = new Caps(Object.assign({}, ...settings.cap));
  const roles = new RoleSources(db, speakers, changes, log);
  const devices = new Devices({ db, speakers, changes, roles, caps });
  const places = new Places(db, log);
  const activity = new ActivityLog(callLog);
  const signIns = new SignIns(db, vault, changes);
  const grants = new OAuthGrants(db, changes, caps);
  const apis = new Apis(db, vault, settings, changes);
  const pairings = new Pairings(devices, tls);
  const records = new BoardRecords(db, vault, devices, changes);
  const registry = {
    accounts: new Accounts(db, caps, changes),
    keys: new Keys(db, caps),
    signIn: new SignIn(db, cluster),
    tokens,
    proxyTokens: new ProxyTokens(db, vault, changes),
    servers: new Servers(db, vault, changes, caps),
    instances: new Instances(db, vault, changes, caps),
    agents: new Agents(db, vault, changes, caps),
    bindings: new Bindings(db, changes),
    devices,
    pairings: cluster.offerOnce('pairings', pairings),
    activations: cluster.offerOnce('activations', new Activations(records, pairings), 'pairings'),
    apis,
    usage: new Usage(db),
    routines: new Routines(db, caps),
    groups: new SpeakerGroups(db, caps),
  };
  const { agents, routines, groups } = registry;

  // Providers of chat and speech.
  const models = new Models(settings, apis, outbound, registry.usage, log);
  const recogniser = new Recogniser({ settings, apis, outbound, log });
  const synthesiser = new Synthesiser({ settings, apis, outbound, log });
  const embedder = new Embedder(settings, log);

  // The built-in services, which `services/builtins.ts` lists. The REST API shares what they store.
  const { dataDir, musicDir = writeDemoTunes(dataDir), tagEncoding, rescanMinutes, radioDirectoryUrl } = settings;
  const library = new Library(
    db,
    { root: musicDir, isDemo: !settings.musicDir, tagEncoding, rescanMinutes },
    log,
    cluster,
  );
  changes.on('missed', () => library.follow());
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
  const ownUrl = (url: string): string | undefined => urls.at(localUrl(app), url);
  const groupSessions = new GroupSessions({ cluster, speakers, places, outbound, log, ownUrl });
  const lists = new Lists(db, caps);
  const memories = new Memories(db, vault, caps);
  const services = setUpServices({
    ...{ settings, log, db, caps, outbound, devices, places, urls, cluster },
    ...{ music, feeds, episodeUrls, lists, memories, groups, groupSessions },
    gateway: (): Gateway => gateway,
  });

  // The gateway, which serves the built-in services as it does any other server, and the conversation over it.
  const books = new NameBooks(db, memory.names, cluster, changes);
  const pipes = new Pipes({ db, connections, changes, cluster, inFlight, books, memory });
  const gateway: Gateway = new Gateway({
    ...{ db, vault, settings, services, connections, changes, pipes, books, activity, roles, memory },
    ...{ cluster, inFlight },
    renewals: new Renewals(signIns, outbound, cluster, inFlight),
  });
  const signInFlow = new SignInFlow(signIns, outbound, settings.publicUrl);
  const toolConfigs = new ToolConfigs(registry.instances, gateway, pipes);
  const states = new InstanceStates(gateway, pipes, services, cluster);
  const toolSets = new ToolSets(embedder);
  const forEngine = { db, vault, gateway, transcripts, models, toolSets, memory, devices, routines };
  const engine = cluster.isAlone ? new Engine(forEngine) : new NodeEngine(forEngine, cluster, inFlight);
  const routineClock = new RoutineClock({ routines, devices, engine, log });

  // The entries: MCP, REST, the boards and the web pages, on one HTTP server.
  const sessions = new Sessions(connections, settings.streamsPerToken, cluster);
  const auth = new McpAuth({
    ...{ settings, tokens, sessions, calls, memory, signer, roles, places, cluster, connections, inFlight },
    agents: withSpeakMethod(
      withHearMethod(withChatTool(gateway.agents, engine, recogniser), engine, recogniser),
      agents,
      synthesiser,
    ),
    pipes: gateway.pipes,
  });
  const clients = new OAuthClients(signer, outbound);
  const authorization = new AuthorizationServer(clients, grants);
  const routes = apiRoutes({
    ...registry,
    ...{ db, callLog, transcripts, tls, calls, models, recogniser, synthesiser },
    ...{ music, feeds, lists, memories, groupSessions },
    ...{ gateway, states, pipes, toolConfigs, engine, signInFlow, authorization },
    settings,
    plainUrl: () => urlForPeople(app, settings),
    meteo: new OpenMeteo(outbound, settings),
    defaultCap: settings.llmDailyTokens,
  });
  meterUploads(app, memory.requests);
  addHealthRoutes(app, { cluster, inFlight, checkReady });
  addRoutes(app, routes, { tokens, settings, inFlight, tls, memory });
  addDocsRoutes(app, routes, settings);
  addConsoleRoutes(app, settings, tls);
  addMcpRoutes(app, { auth, relay, inFlight });
  addOAuthRoutes(app, { settings, clients, grants, authorization });
  routeUpgrades(app);
  addConnectRoute(app, auth, pipes);
  addMemberRoute(app, auth, groupSessions, relay);
  const boards = addXiaozhiEntry(app, {
    ...registry,
    ...{
      settings,
      log,
      memory,
      outbound,
      inFlight,
      cluster,
      relay,
      changes,
      connections,
      calls,
      roles,
      places,
      ownUrl,
    },
    ...{ recogniser, synthesiser, gateway, pipes, engine, records },
    audio: new BoardAudio(settings, log),
  });
  media.addRoute(app, relay);
  episodeUrls.addRoute(app);
  return {
    ...registry,
    ...{ app, routes, journals, upkeep, outbound, tls, inFlight, cluster, connections, activity, sessions },
    ...{ recogniser, synthesiser, embedder, library, services, groupSessions, gateway, engine, routineClock, boards },
  };
}

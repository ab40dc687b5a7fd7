import { type Keys, keyRoutes } from './accounts/keys.ts';
import { type AccountOptions, accountRoutes } from './accounts/routes.ts';
import { type SessionOptions, sessionRoutes } from './accounts/session-routes.ts';
import { activityRoutes } from './activity/routes.ts';
import { agentRoutes } from './agents/routes.ts';
import { chatRoute } from './conversation/chat-route.ts';
import type { Engine } from './conversation/engine.ts';
import { agentToolsRoute } from './conversation/tools-route.ts';
import { transcriptRoutes } from './conversation/transcript-routes.ts';
import type { Journal } from './db/journal.ts';
import type { Db } from './db/schema.ts';
import type { Vault } from './db/vault.ts';
import type { Devices } from './devices/devices.ts';
import { pairingRoutes } from './devices/pairing-routes.ts';
import { Pairings } from './devices/pairings.ts';
import { deviceRoutes } from './devices/routes.ts';
import type { Gateway } from './gateway/gateway.ts';
import type { RateLimit } from './gateway/rate-limit.ts';
import type { Route } from './http/route.ts';
import type { TlsListener } from './http/tls.ts';
import { tlsRoute } from './http/tls-route.ts';
import { Bindings } from './instances/bindings.ts';
import { Instances } from './instances/instances.ts';
import { reachBy } from './instances/reach.ts';
import { resourceRoutes } from './instances/resource-routes.ts';
import { instanceRoutes } from './instances/routes.ts';
import { toolRoutes } from './instances/tool-routes.ts';
import type { Caps } from './limits/caps.ts';
import { type ModelParts, modelRoutes } from './models/routes.ts';
import type { Pipes } from './proxy/pipes.ts';
import { proxyRoutes } from './proxy/routes.ts';
import { ProxyTokens } from './proxy/tokens.ts';
import { playlistRoutes } from './services/music/playlist-routes.ts';
import { radioRoutes } from './services/music/radio-routes.ts';
import { type Music, musicRoutes } from './services/music/routes.ts';
import type { Feeds } from './services/news/feeds.ts';
import { feedRoutes } from './services/news/routes.ts';
import { speakRoute } from './speech/speak-method.ts';
import { storeRoutes } from './store/routes.ts';
import { Servers } from './store/servers.ts';

export interface ApiParts extends AccountOptions, SessionOptions, ModelParts {
  db: Db;
  vault: Vault;
  keys: Keys;
  devices: Devices;
  gateway: Gateway;
  engine: Engine;
  pipes: Pipes;
  music: Music;
  feeds: Feeds;
  tls: TlsListener;
  caps: Caps;
  calls: RateLimit;
  callLog: Journal<'activity'>;
  transcripts: Journal<'transcripts'>;
}

/** Every REST route, in the order that the API's page shows. */
export function apiRoutes(parts: ApiParts): Route[] {
  const { db, vault, agents, devices, gateway, music, calls } = parts;
  const reach = reachBy(gateway, calls);
  return [
    ...storeRoutes(new Servers(db, vault, gateway, parts.caps)),
    ...instanceRoutes(new Instances(parts), new Bindings(db, gateway)),
    ...toolRoutes(reach),
    ...resourceRoutes(reach),
    ...agentRoutes(agents),
    agentToolsRoute(agents, gateway, calls),
    chatRoute(agents, parts.engine, parts.recogniser, calls),
    speakRoute(agents, parts.synthesiser, calls),
    ...deviceRoutes(devices),
    ...pairingRoutes(new Pairings(devices, parts.tls)),
    tlsRoute(parts.tls, parts.tokens),
    ...proxyRoutes(new ProxyTokens(db, vault, parts.sessions), parts.pipes, gateway),
    ...activityRoutes(db, parts.callLog),
    ...transcriptRoutes(parts.transcripts),
    ...feedRoutes(parts.feeds, calls),
    ...musicRoutes(music, devices),
    ...playlistRoutes(music),
    ...radioRoutes(music),
    ...modelRoutes(parts),
    ...accountRoutes(parts),
    ...keyRoutes(parts.keys),
    ...sessionRoutes(parts),
  ];
}

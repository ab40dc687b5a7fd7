import type { Remote } from '../../cluster/cluster.ts';
import type { Limit } from '../../cluster/shared-limit.ts';
import type { Engine } from '../../conversation/engine.ts';
import type { Journal } from '../../db/journal.ts';
import type { Db } from '../../db/schema.ts';
import type { Gateway } from '../../gateway/gateway.ts';
import type { Pipes } from '../../gateway/pipes/pipes.ts';
import type { SignInFlow } from '../../gateway/sign-in/flow.ts';
import type { TlsListener } from '../../http/tls.ts';
import type { Keys } from '../../registry/accounts/keys.ts';
import type { ProxyTokens } from '../../registry/accounts/proxy-tokens.ts';
import type { Devices } from '../../registry/devices/devices.ts';
import type { Pairings } from '../../registry/devices/pairings.ts';
import type { Routines } from '../../registry/routines/routines.ts';
import type { Servers } from '../../registry/store/servers.ts';
import type { OpenMeteo } from '../../services/common/open-meteo.ts';
import type { Memories } from '../../services/memory/memories.ts';
import type { Music } from '../../services/music/service.ts';
import type { Feeds } from '../../services/news/feeds.ts';
import type { Lists } from '../../services/schedule/lists.ts';
import type { AuthorizationServer } from '../oauth/authorization-server.ts';
import { type AccountOptions, accountRoutes } from './accounts.ts';
import { activityRoutes } from './activity.ts';
import { agentToolsRoute } from './agent-tools.ts';
import { agentRoutes } from './agents.ts';
import { type BoardAddressParts, boardAddressRoute } from './board-address.ts';
import { chatRoute } from './chat.ts';
import { consentRoutes } from './consents.ts';
import { deviceCommandRoute } from './device-command.ts';
import { deviceRoutes } from './devices.ts';
import { feedRoutes } from './feeds.ts';
import { type GroupRouteParts, groupRoutes } from './groups.ts';
import { instanceResolver } from './instance-call.ts';
import { resourceRoutes } from './instance-resources.ts';
import { toolRoutes } from './instance-tools.ts';
import type { InstanceParts } from './instances.ts';
import { instanceRoutes } from './instances.ts';
import { keyRoutes } from './keys.ts';
import { listRoutes } from './lists.ts';
import { memoryRoutes } from './memories.ts';
import { type ModelParts, modelRoutes } from './models.ts';
import { musicRoutes } from './music.ts';
import { pairingRoutes } from './pairings.ts';
import { playlistRoutes } from './playlists.ts';
import { proxyRoutes } from './proxy.ts';
import { radioRoutes } from './radios.ts';
import type { Route } from './route.ts';
import { routineRoutes } from './routines.ts';
import { type SessionOptions, sessionRoutes } from './session.ts';
import { signInRoutes } from './sign-ins.ts';
import { speakRoute } from './speak.ts';
import { storeRoutes } from './store.ts';
import { tlsRoute } from './tls.ts';
import { townRoute } from './towns.ts';
import { transcriptRoutes } from './transcripts.ts';

export interface ApiParts
  extends AccountOptions,
    BoardAddressParts,
    SessionOptions,
    ModelParts,
    InstanceParts,
    GroupRouteParts {
  db: Db;
  servers: Servers;
  signInFlow: SignInFlow;
  authorization: AuthorizationServer;
  pairings: Remote<Pairings>;
  proxyTokens: ProxyTokens;
  keys: Keys;
  devices: Devices;
  gateway: Gateway;
  engine: Engine;
  pipes: Pipes;
  music: Music;
  feeds: Feeds;
  lists: Lists;
  memories: Memories;
  routines: Routines;
  tls: TlsListener;
  meteo: OpenMeteo;
  calls: Limit;
  callLog: Journal<'activity'>;
  transcripts: Journal<'transcripts'>;
}

/** Every REST route, in the order that the API's page shows. */
export function apiRoutes(parts: ApiParts): Route[] {
  const { db, agents, devices, gateway, music, calls } = parts;
  const resolveInstance = instanceResolver(gateway, calls);
  return [
    ...storeRoutes(parts.servers),
    ...instanceRoutes(parts),
    ...toolRoutes(resolveInstance),
    ...resourceRoutes(resolveInstance),
    ...signInRoutes(parts.signInFlow, resolveInstance),
    ...agentRoutes(agents),
    ...consentRoutes(parts.authorization, agents, calls),
    agentToolsRoute(agents, gateway, calls),
    chatRoute(agents, parts.engine, parts.recogniser, calls),
    speakRoute(agents, parts.synthesiser, calls),
    ...deviceRoutes(devices, parts.groupSessions),
    ...groupRoutes(parts),
    ...pairingRoutes(parts.pairings),
    tlsRoute(parts.tls, parts.tokens),
    ...proxyRoutes(parts.proxyTokens, parts.pipes, gateway),
    ...activityRoutes(db, parts.callLog),
    ...transcriptRoutes(parts.transcripts),
    townRoute(parts.meteo, calls),
    deviceCommandRoute(),
    boardAddressRoute(parts),
    ...feedRoutes(parts.feeds, calls),
    ...listRoutes(parts.lists),
    ...memoryRoutes(parts.memories),
    ...routineRoutes(parts.routines),
    ...musicRoutes(music, devices),
    ...playlistRoutes(music),
    ...radioRoutes(music, calls),
    ...modelRoutes(parts),
    ...accountRoutes(parts),
    ...keyRoutes(parts.keys),
    ...sessionRoutes(parts),
  ];
}

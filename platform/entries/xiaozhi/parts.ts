import type { Logger } from '../../../src/base/log.ts';
import type { Memory } from '../../base/memory.ts';
import type { PlatformSettings } from '../../base/settings.ts';
import type { Cluster } from '../../cluster/cluster.ts';
import type { Connections } from '../../cluster/connections.ts';
import type { Limit } from '../../cluster/shared-limit.ts';
import type { Engine } from '../../conversation/engine.ts';
import type { Gateway } from '../../gateway/gateway.ts';
import type { Pipes } from '../../gateway/pipes/pipes.ts';
import type { InFlight } from '../../http/in-flight.ts';
import type { Outbound } from '../../http/outbound.ts';
import type { BoardAudio } from '../../providers/board-audio/board-audio.ts';
import type { Recogniser } from '../../providers/speech/recogniser.ts';
import type { Synthesiser } from '../../providers/speech/synthesiser.ts';
import type { Agents } from '../../registry/agents/agents.ts';
import type { BoardRecords } from '../../registry/devices/board-records.ts';
import type { Places } from '../../registry/devices/places.ts';
import type { RoleSources } from '../../registry/devices/role-sources.ts';

/** What every board shares of the platform. */
export interface BoardParts {
  settings: PlatformSettings;
  log: Logger;
  memory: Memory;
  outbound: Outbound;
  inFlight: InFlight;
  cluster: Cluster;
  connections: Connections;
  calls: Limit;
  records: BoardRecords;
  agents: Agents;
  roles: RoleSources;
  places: Places;
  audio: BoardAudio;
  recogniser: Recogniser;
  synthesiser: Synthesiser;
  gateway: Gateway;
  pipes: Pipes;
  engine: Engine;
  /** Where a URL of the platform's own is reached from this machine. Undefined for any other URL. */
  ownUrl(url: string): string | undefined;
}

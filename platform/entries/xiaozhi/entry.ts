import type { FastifyInstance } from 'fastify';
import type { Changes } from '../../cluster/changes.ts';
import type { Remote } from '../../cluster/cluster.ts';
import type { Relay } from '../../cluster/relay.ts';
import type { Tokens } from '../../registry/accounts/tokens.ts';
import type { Activations } from '../../registry/devices/activations.ts';
import { addActivationRoutes } from './activation-routes.ts';
import { Boards } from './boards.ts';
import type { BoardParts } from './parts.ts';
import { addSocketRoute } from './socket-route.ts';

export interface XiaozhiParts extends BoardParts {
  changes: Changes;
  relay: Relay;
  tokens: Tokens;
  activations: Remote<Activations>;
}

/** The way in for ESP32 boards with the Xiaozhi firmware, or one like it. */
export function addXiaozhiEntry(app: FastifyInstance, parts: XiaozhiParts): Boards {
  const boards = new Boards(parts, parts.changes);
  addActivationRoutes(app, parts.activations, boards, parts.settings);
  addSocketRoute(app, parts.tokens, boards, parts.relay, parts);
  return boards;
}

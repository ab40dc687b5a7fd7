import type { FastifyInstance } from 'fastify';
import type { Changes } from '../../cluster/changes.ts';
import type { Tokens } from '../../registry/accounts/tokens.ts';
import { Activations } from '../../registry/devices/activations.ts';
import type { Pairings } from '../../registry/devices/pairings.ts';
import { addActivationRoutes } from './activation-routes.ts';
import { Boards } from './boards.ts';
import type { BoardParts } from './parts.ts';
import { addSocketRoute } from './socket-route.ts';

/** The way in for ESP32 boards with the Xiaozhi firmware, or one like it. */
export function addXiaozhiEntry(
  app: FastifyInstance,
  parts: BoardParts & { changes: Changes; tokens: Tokens; pairings: Pairings },
): Boards {
  const boards = new Boards(parts, parts.changes);
  addActivationRoutes(app, new Activations(parts.records, parts.pairings), boards, parts.settings);
  addSocketRoute(app, parts.tokens, boards, parts);
  return boards;
}

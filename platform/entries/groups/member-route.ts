import type { FastifyInstance } from 'fastify';
import { WebSocketServer } from 'ws';
import { CHANNELS, GROUP_PATH, OVER } from '../../../src/playback/group.ts';
import { noSuch } from '../../base/errors.ts';
import type { Relay } from '../../cluster/relay.ts';
import { bearerOf } from '../../http/bearer.ts';
import { requireUpgrade, upgrade } from '../../http/upgrades.ts';
import type { GroupSessions } from '../../services/groups/sessions.ts';
import type { McpAuth } from '../mcp/auth.ts';

/** One func with the longest URL. */
const MAX_MESSAGE_BYTES = 32 << 10;

/** The WebSockets of a group's members. Only a member's own token opens them. */
export function addMemberRoute(app: FastifyInstance, auth: McpAuth, sessions: GroupSessions, relay: Relay): void {
  const sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_MESSAGE_BYTES });
  app.get<{ Params: { id: string; channel: string } }>(`${GROUP_PATH}/:id/:channel`, async (request, reply) => {
    const { grant } = await auth.admit(request, bearerOf(request.headers.authorization), ['device']);
    const channel = CHANNELS.find((name) => name === request.params.channel);
    if (!channel) throw noSuch('channel', request.params.channel);
    requireUpgrade(request);
    const node = relay.mayRelay(request) && (await sessions.nodeOf(grant.accountId, request.params.id));
    if (node) return relay.upgrade(node, request, reply);
    upgrade(sockets, reply, (socket) => {
      socket.on('error', () => socket.terminate());
      socket.on('close', auth.connections.add({ grant, close: () => socket.terminate() }));
      const session = sessions.get(request.params.id);
      if (session) session.attach(grant.device?.ref ?? '', channel, socket);
      else socket.close(OVER);
    });
  });
}

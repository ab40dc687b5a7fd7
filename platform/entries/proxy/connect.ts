import type { Socket } from 'node:net';
import type { FastifyInstance } from 'fastify';
import { type WebSocket, WebSocketServer } from 'ws';
import { PROXY_CONNECT_PATH } from '../../../src/linx/protocol.ts';
import type { Meter } from '../../../src/mcp/wire/inflow.ts';
import { MAX_MESSAGE_BYTES } from '../../../src/mcp/wire/messages.ts';
import { SocketTransport } from '../../../src/mcp/wire/socket.ts';
import type { Pipes } from '../../gateway/pipes/pipes.ts';
import { proxyTokenOf } from '../../http/bearer.ts';
import { requireUpgrade, upgrade } from '../../http/upgrades.ts';
import type { McpAuth } from '../mcp/auth.ts';
import { serveDialer } from './dialer.ts';

/** The proxy's WebSocket. */
export function addConnectRoute(app: FastifyInstance, auth: McpAuth, pipes: Pipes): void {
  const sockets = new WebSocketServer({ noServer: true, clientTracking: false, maxPayload: MAX_MESSAGE_BYTES });

  app.get<{ Querystring: { name?: unknown } }>(PROXY_CONNECT_PATH, async (request, reply) => {
    const admission = await auth.admit(request, proxyTokenOf(request), ['proxy', 'device', 'agent']);
    requireUpgrade(request);
    auth.sessions.makeRoom(admission.grant, await auth.sessions.countElsewhere(admission.grant));
    const { name } = request.query;
    upgrade(sockets, reply, (socket) => {
      meterFrames(socket, request.raw.socket, auth.memory.inflowOf(admission.grant.accountId).meter());
      const given = typeof name === 'string' && name !== '' ? name.slice(0, 100).toWellFormed() : undefined;
      serveDialer({ ...admission, socket: new SocketTransport(socket), name: given }, auth, pipes);
    });
  });
}

/** A ping or a pong is a frame of its own, with a header and a mask. */
const CONTROL_HEADER_BYTES = 6;

/** `ws` buffers a fragmented message without telling us, so its bytes are counted on the socket. */
function meterFrames(socket: WebSocket, wire: Socket, meter: Meter): void {
  wire.prependListener('data', ({ length }: Buffer) => {
    const ready = meter.add(length);
    if (!ready) return;
    socket.pause();
    void ready.then(() => socket.resume());
  });
  const discount = ({ length }: Buffer): void => void meter.add(-length - CONTROL_HEADER_BYTES);
  socket.on('ping', discount).on('pong', discount).on('message', meter.reset).on('close', meter.reset);
}

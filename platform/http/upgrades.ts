import { type IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import type { FastifyInstance, FastifyReply, FastifyRequest } from 'fastify';
import type { WebSocket, WebSocketServer } from 'ws';
import { ApiError } from '../base/errors.ts';

const heads = new WeakMap<IncomingMessage, Buffer>();

/** Sends WebSocket handshakes through the router, so that they are admitted and refused like any other request. */
export function routeUpgrades(app: FastifyInstance): void {
  app.server.on('upgrade', (request, socket: Socket, head) => {
    heads.set(request, head);
    socket.on('error', () => socket.destroy());
    const response = new ServerResponse(request);
    response.shouldKeepAlive = false;
    try {
      response.assignSocket(socket);
    } catch {
      // The upgrade was pipelined behind another request, whose response still has the socket.
      socket.destroy();
      return;
    }
    response.on('finish', () => socket.destroySoon());
    app.routing(request, response);
  });
}

/** Throws unless the request is a handshake. */
export function requireUpgrade(request: FastifyRequest): void {
  if (!heads.has(request.raw))
    throw new ApiError(426, 'upgrade required', 'this is a WebSocket. A reverse proxy must pass the Upgrade header on');
}

/** What came after a handshake, in the same read. */
export function headOf({ raw }: FastifyRequest): Buffer {
  return heads.get(raw) ?? Buffer.alloc(0);
}

export function upgrade(sockets: WebSocketServer, reply: FastifyReply, onOpen: (socket: WebSocket) => void): void {
  const { raw } = reply.request;
  reply.hijack().raw.detachSocket(raw.socket);
  sockets.handleUpgrade(raw, raw.socket, headOf(reply.request), onOpen);
}

import { randomUUID } from 'node:crypto';
import { ErrorCode, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import pLimit from 'p-limit';
import { shorten } from '../../../src/base/text.ts';
import { AnyRevisionTransport } from '../../../src/mcp/client/any-revision.ts';
import type { LinkError } from '../../../src/mcp/wire/errors.ts';
import { isRequest } from '../../../src/mcp/wire/messages.ts';
import type { SocketTransport } from '../../../src/mcp/wire/socket.ts';
import type { LinkTransport } from '../../../src/mcp/wire/transport.ts';
import { identityOf } from '../../base/caller.ts';
import type { ApiError } from '../../base/errors.ts';
import { REFUSED } from '../../gateway/core/errors.ts';
import type { Pipes } from '../../gateway/pipes/pipes.ts';
import { SingleLink } from '../../gateway/sources/single.ts';
import type { Admission, McpAuth } from '../mcp/auth.ts';
import type { SessionTransport } from '../mcp/session.ts';

/** `npx` may first download the server, and a Pi is slow to start one. */
const HANDSHAKE_MS = 120_000;

export interface Dialer extends Admission {
  socket: SocketTransport;
  /** The name that the server asked for when it dialled. */
  name: string | undefined;
}

/**
 * Serves whoever dialled the proxy. That is normally an MCP server, so we start the handshake. One that sends its own
 * `initialize` is a client, and then ours is abandoned.
 */
export function serveDialer(dialer: Dialer, auth: McpAuth, pipes: Pipes): void {
  const { grant, socket } = dialer;
  if (grant.kind === 'agent') {
    serveClient(dialer, auth);
    return;
  }
  const untrack = auth.connections.add({ grant, close: () => void socket.close() });
  const { memory } = auth;
  const side = new ServerSide(
    socket,
    () => memory.wrote(grant.accountId, socket),
    (initialize) => {
      untrack();
      server.close();
      serveClient(dialer, auth);
      socket.onmessage?.(initialize);
    },
  );
  const server: SingleLink = new SingleLink(
    {
      createTransport: () => new AnyRevisionTransport(side),
      timings: { handshakeMs: HANDSHAKE_MS },
      metaOf: ({ caller }) => identityOf(caller),
    },
    {
      onChange: (list) => pipes.listChanged(grant, server, list),
      holding: () => memory.lists.holding(grant.accountId),
    },
  );
  let name = dialer.name;
  server.link.on('down', (cause) => {
    untrack();
    server.close();
    memory.closed(grant.accountId, socket);
    pipes.noteFault(grant, `${name ? `"${name}"` : 'a server'} disconnected: ${cause.message}`);
  });
  server.link
    .ready()
    .then(async ({ client }) => {
      name = dialer.name ?? shorten(client.getServerVersion()?.name || 'server', 100).toWellFormed();
      await Promise.all([
        pipes.add({ grant, name, server, socket, instructions: client.getInstructions() }),
        server.list('tools', {}),
      ]);
    })
    .catch(() => side.close());
}

function serveClient({ grant, envelope, socket }: Dialer, auth: McpAuth): void {
  const transport: SessionTransport = {
    sessionId: randomUUID(),
    get unreadBytes(): number {
      return socket.unreadBytes;
    },
    start: async () => {},
    send: (message) => socket.send(message),
    close: () => socket.close(),
  };
  socket.onclose = () => transport.onclose?.();
  const take = async (message: JSONRPCMessage): Promise<void> => {
    try {
      // Messages must not pile up while this node is out of touch.
      await auth.cluster.whenCurrent()?.catch(() => socket.close());
      if (socket.failure) return;
      await auth.count(grant, message);
      if (!socket.failure) transport.onmessage?.(message, envelope);
    } catch (error) {
      const refusal = { code: REFUSED, message: (error as ApiError).detail };
      if (isRequest(message)) socket.send({ jsonrpc: '2.0', id: message.id, error: refusal }).catch(() => {});
    }
  };
  // They keep their order, or a cancellation could pass its call.
  const inTurn = pLimit(1);
  socket.onmessage = (message) => void inTurn(take, message);
  void auth.open({ grant, envelope }, transport);
}

/** The socket as our MCP client sees it. It lets go, leaving the socket open, if the dialer turns out to be a client. */
class ServerSide implements LinkTransport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  onactivity?: () => void;
  readonly #onSent: () => void;
  #socket: SocketTransport | undefined;
  #isServer = false;

  constructor(socket: SocketTransport, onSent: () => void, onClient: (initialize: JSONRPCMessage) => void) {
    this.#socket = socket;
    this.#onSent = onSent;
    socket.onclose = () => this.onclose?.();
    socket.onactivity = () => this.onactivity?.();
    socket.onmessage = (message) => {
      if ('result' in message) this.#isServer = true;
      if (!this.#isServer && isRequest(message) && message.method === 'initialize') {
        this.#socket = undefined;
        socket.onactivity = undefined;
        onClient(message);
        return;
      }
      // A client answers our `initialize` with an error. Its own `initialize` may still be to come.
      const isClientsAnswer = !this.#isServer && 'error' in message && message.error.code === ErrorCode.MethodNotFound;
      if (!isClientsAnswer) this.onmessage?.(message);
    };
  }

  get failure(): LinkError | undefined {
    return this.#socket?.failure;
  }

  async start(): Promise<void> {
    await this.#socket?.start();
  }

  async send(message: JSONRPCMessage): Promise<void> {
    await this.#socket?.send(message);
    this.#onSent();
  }

  async close(): Promise<void> {
    if (this.#socket) await this.#socket.close();
    else this.onclose?.();
  }
}

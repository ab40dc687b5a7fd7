import { ErrorCode, type JSONRPCMessage, type RequestId } from '@modelcontextprotocol/sdk/types.js';
import { messageOf } from '../../src/base/errors.ts';
import { LinkError } from '../../src/mcp/wire/errors.ts';
import { isRequest, readMessage } from '../../src/mcp/wire/messages.ts';
import type { SocketTransport } from '../../src/mcp/wire/socket.ts';
import type { LinkTransport } from '../../src/mcp/wire/transport.ts';

export interface Handshake {
  asked(): void;
  answered(): void;
}

/**
 * Passes messages both ways, as they are, until the socket closes. The handshake is the platform's own, so when the
 * server is lost the socket is closed, and the next one starts afresh. Gives the cause.
 */
export function relay(socket: SocketTransport, local: LinkTransport, handshake: Handshake): Promise<LinkError> {
  let handshakeId: RequestId | undefined;
  /** A notification must arrive before what follows it. A request must hold nothing up. */
  let turn = Promise.resolve();

  const failed = (message: JSONRPCMessage, error: unknown): void => {
    const isLost = !(error instanceof LinkError) || error.fault === 'unreachable';
    if (isRequest(message)) {
      const refusal = { code: ErrorCode.InternalError, message: messageOf(error) };
      socket.send({ jsonrpc: '2.0', id: message.id, error: refusal }).catch(() => {});
    }
    if (isLost || (isRequest(message) && message.id === handshakeId))
      socket.end(new LinkError('dropped', `at the local end, ${messageOf(error)}`));
  };
  socket.onmessage = (message) => {
    if (isRequest(message) && message.method === 'initialize') {
      handshakeId = message.id;
      handshake.asked();
    }
    turn = turn.then(async () => {
      const sent = local.send(message).catch((error) => failed(message, error));
      if (!isRequest(message)) await sent;
    });
  };
  local.onmessage = (given) => {
    // A reply that is nested too deeply to be written again becomes an error, or its request would wait in vain.
    const message = readMessage(given);
    if (!message) return;
    if ('result' in message && message.id === handshakeId) {
      handshakeId = undefined;
      const { protocolVersion } = message.result;
      if (typeof protocolVersion === 'string') local.setProtocolVersion?.(protocolVersion);
      handshake.answered();
    }
    socket.send(message).catch(() => {}); // Its close tells of it.
  };
  return new Promise((resolve) => {
    socket.onclose = () => resolve(socket.failure as LinkError);
    socket.start().catch(resolve);
  });
}

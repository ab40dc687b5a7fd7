import type { Transport, TransportSendOptions } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import type { LinkError } from './errors.ts';

export interface SendOptions extends TransportSendOptions {
  /** More headers for this request, where the transport has headers. */
  headers?: Record<string, string>;
}

export interface LinkTransport extends Transport {
  /** Called for any bytes from the server, heartbeats included. */
  onactivity?: () => void;
  /** Why the transport closed. */
  failure?: LinkError;
  /** Whether the server behind it turned out to speak the modern revision. */
  readonly isModern?: boolean;
  send(message: JSONRPCMessage, options?: SendOptions): Promise<void>;
}

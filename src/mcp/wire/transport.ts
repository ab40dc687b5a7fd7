import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import type { LinkError } from './errors.ts';

export interface LinkTransport extends Transport {
  /** Called for any bytes from the server, heartbeats included. */
  onactivity?: () => void;
  /** Why the transport closed. */
  failure?: LinkError;
}

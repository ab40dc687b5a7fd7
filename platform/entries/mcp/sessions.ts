import { StreamableServerTransport } from '../../../src/mcp/server/streamable.ts';
import { tooMany } from '../../base/errors.ts';
import type { Grant } from '../../base/grant.ts';
import { Groups } from '../../base/groups.ts';
import type { Connections } from '../../cluster/connections.ts';
import { Session } from './session.ts';

/** An account keeps this many times `--streams-per-token` Streamable sessions, and then its oldest idle one ends. */
const TOKENS_WORTH = 5;

/** The open MCP sessions, by their ids, and the limits on their number. */
export class Sessions {
  readonly #connections: Connections;
  readonly #streamsPerToken: number;
  readonly #byId = new Map<string, Session>();
  /** Streamable HTTP sessions by account. They hold no socket, so only this count bounds them. */
  readonly #streamables = new Groups<StreamableServerTransport<unknown>>();

  constructor(connections: Connections, streamsPerToken: number) {
    this.#connections = connections;
    this.#streamsPerToken = streamsPerToken;
  }

  get size(): number {
    return this.#byId.size;
  }

  get(sessionId: string): Session | undefined {
    return this.#byId.get(sessionId);
  }

  /** Makes room for one more connection, or refuses. Streamable sessions are often abandoned, so an idle one may go. */
  makeRoom({ tokenId, accountId }: Grant): void {
    const streamables = this.#streamables.of(accountId);
    if (streamables.size >= TOKENS_WORTH * this.#streamsPerToken)
      void [...streamables].find(({ isIdle }) => isIdle)?.close();
    const open = [...this.#connections.ofToken(tokenId)].filter(({ isRequest }) => !isRequest);
    if (open.length < this.#streamsPerToken) return;
    const [oldest] = open
      .map((connection) => connection instanceof Session && connection.transport)
      .filter((transport) => transport instanceof StreamableServerTransport)
      .filter(({ isIdle }) => isIdle)
      .sort((a, b) => a.lastUsed - b.lastUsed);
    if (!oldest) throw tooMany('streams', `the limit is ${this.#streamsPerToken} open at once on one token`);
    void oldest.close();
  }

  async open(session: Session): Promise<void> {
    const { transport, grant } = session;
    const remove = this.#connections.addClient(session);
    const streamable = transport instanceof StreamableServerTransport && transport;
    this.#byId.set(transport.sessionId, session);
    if (streamable) this.#streamables.add(grant.accountId, streamable);
    await session.open(() => {
      remove();
      this.#byId.delete(transport.sessionId);
      if (streamable) this.#streamables.delete(grant.accountId, streamable);
    });
  }
}

import { StreamableServerTransport } from '../../../src/mcp/server/streamable.ts';
import { tooMany } from '../../base/errors.ts';
import type { Grant } from '../../base/grant.ts';
import { Groups } from '../../base/groups.ts';
import type { Cluster, Service } from '../../cluster/cluster.ts';
import type { Connection, Connections } from '../../cluster/connections.ts';
import { Session } from './session.ts';

/** An account keeps this many times `--streams-per-token` Streamable sessions, and then its oldest idle one ends. */
const TOKENS_WORTH = 5;

interface Count {
  open: number;
  hasIdle: boolean;
}

/** This node's open MCP sessions, by their ids, and the limits on their number. */
export class Sessions {
  readonly #connections: Connections;
  readonly #streamsPerToken: number;
  readonly #byId = new Map<string, Session>();
  /** Streamable HTTP sessions by account. They hold no socket, so only this count bounds them. */
  readonly #streamables = new Groups<StreamableServerTransport<unknown>>();
  /** By token: those that are about to open. Other nodes count them, so that two cannot take the last place. */
  readonly #opening = new Groups<object>();
  readonly #others: Service<{ count(tokenId: string): Count; endIdle(tokenId: string): boolean }>;

  constructor(connections: Connections, streamsPerToken: number, cluster: Cluster) {
    this.#others = cluster.offer('streams', {
      count: (tokenId: string) => this.#count(tokenId, this.#opening.of(tokenId).size),
      endIdle: (tokenId: string) => this.#endIdle(tokenId),
    });
    this.#connections = connections;
    this.#streamsPerToken = streamsPerToken;
  }

  get size(): number {
    return this.#byId.size;
  }

  get(sessionId: string): Session | undefined {
    return this.#byId.get(sessionId);
  }

  /** For `makeRoom`: the token's streams on the other nodes. At the limit, an idle one there may go. */
  async countElsewhere({ tokenId }: Grant): Promise<number> {
    const attempt = {};
    this.#opening.add(tokenId, attempt);
    return this.#countElsewhere(tokenId).finally(() => this.#opening.delete(tokenId, attempt));
  }

  async #countElsewhere(tokenId: string): Promise<number> {
    const answers = await this.#others.ask('count', tokenId);
    const elsewhere = answers.reduce((sum, { value }) => sum + value.open, 0);
    const [here, node] = [this.#count(tokenId), answers.find(({ value }) => value.hasIdle)?.node];
    if (!node || here.hasIdle || elsewhere + here.open < this.#streamsPerToken) return elsewhere;
    return elsewhere - Number(await this.#others.at(node).endIdle(tokenId));
  }

  /** Makes room for one more connection, or refuses. Streamable sessions are often abandoned, so an idle one may go. */
  makeRoom({ tokenId, accountId }: Grant, elsewhere: number): void {
    const streamables = this.#streamables.of(accountId);
    if (streamables.size >= TOKENS_WORTH * this.#streamsPerToken)
      void [...streamables].find(({ isIdle }) => isIdle)?.close();
    if (elsewhere + this.#streamsOf(tokenId).length >= this.#streamsPerToken && !this.#endIdle(tokenId))
      throw tooMany('streams', `the limit is ${this.#streamsPerToken} open at once on one token`);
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

  #streamsOf(tokenId: string): Connection[] {
    return [...this.#connections.ofToken(tokenId)].filter(({ isRequest }) => !isRequest);
  }

  #idleOf(tokenId: string): StreamableServerTransport<unknown>[] {
    return this.#streamsOf(tokenId)
      .map((connection) => connection instanceof Session && connection.transport)
      .filter((transport) => transport instanceof StreamableServerTransport)
      .filter(({ isIdle }) => isIdle);
  }

  #count(tokenId: string, opening: number = 0): Count {
    return { open: opening + this.#streamsOf(tokenId).length, hasIdle: this.#idleOf(tokenId).length > 0 };
  }

  /** Ends the token's oldest idle session, and tells whether it had one. */
  #endIdle(tokenId: string): boolean {
    const [oldest] = this.#idleOf(tokenId).sort((a, b) => a.lastUsed - b.lastUsed);
    void oldest?.close();
    return oldest !== undefined;
  }
}

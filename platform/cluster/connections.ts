import type { ListName } from '../../src/mcp/client/paging.ts';
import { StreamableServerTransport } from '../../src/mcp/server/streamable.ts';
import { tooMany } from '../base/errors.ts';
import { Groups } from '../base/groups.ts';
import type { Session } from '../entries/mcp/session.ts';
import { type Grant, hasExpired } from '../registry/accounts/tokens.ts';

const EXPIRY_CHECK_MS = 60_000;
/** An account keeps this many times `--streams-per-token` Streamable sessions, and then its oldest idle one ends. */
const TOKENS_WORTH = 5;

/** Anything that holds a token's connection open. */
export interface Stream {
  grant: Grant;
  close(): void;
}

/** The live connections. This is the one place that knows which one serves a device. */
export class Sessions {
  readonly #streamsPerToken: number;
  readonly #streams = new Groups<Stream>();
  readonly #byId = new Map<string, Session>();
  /** By the id of a device, of an agent, and of an account. */
  readonly #audiences = new Groups<Session>();
  /** By account. They need no socket, so nothing else bounds them. */
  readonly #streamables = new Groups<StreamableServerTransport<unknown>>();
  /** By the wall clock, as a 30-day timer would neither fit nor survive the clock being set. */
  readonly #expiry = setInterval(() => this.end(hasExpired), EXPIRY_CHECK_MS).unref();

  constructor(streamsPerToken: number) {
    this.#streamsPerToken = streamsPerToken;
  }

  /** Makes room for one more stream, or refuses. Streamable sessions are often abandoned, so an idle one may go. */
  makeRoom({ tokenId, accountId }: Grant): void {
    const streamables = this.#streamables.of(accountId);
    if (streamables.size >= TOKENS_WORTH * this.#streamsPerToken)
      void [...streamables].find(({ isIdle }) => isIdle)?.close();
    const streams = this.#streams.of(tokenId);
    if (streams.size < this.#streamsPerToken) return;
    const [oldest] = [...streams]
      .flatMap((stream) => ('transport' in stream ? [stream.transport] : []))
      .filter((transport) => transport instanceof StreamableServerTransport)
      .filter(({ isIdle }) => isIdle)
      .sort((a, b) => a.lastUsed - b.lastUsed);
    if (!oldest) throw tooMany('streams', `the limit is ${this.#streamsPerToken} open at once on one token`);
    void oldest.close();
  }

  /** Counts a stream, and ends it with its token. Gives the function to call when it has closed. */
  track(stream: Stream): () => void {
    this.#streams.add(stream.grant.tokenId, stream);
    return () => this.#streams.delete(stream.grant.tokenId, stream);
  }

  async open(session: Session): Promise<void> {
    const { sessionId } = session.transport;
    const { accountId, agentId, device } = session.grant;
    const audiences = [accountId, agentId, ...(device ? [device.ref] : [])];
    const untrack = this.track(session);
    this.#byId.set(sessionId, session);
    for (const id of audiences) this.#audiences.add(id, session);
    const streamable = session.transport instanceof StreamableServerTransport && session.transport;
    if (streamable) this.#streamables.add(accountId, streamable);
    await session.open(() => {
      if (streamable) this.#streamables.delete(accountId, streamable);
      untrack();
      this.#byId.delete(sessionId);
      for (const id of audiences) this.#audiences.delete(id, session);
    });
  }

  get size(): number {
    return this.#byId.size;
  }

  get devicesOnline(): number {
    return new Set([...this.#byId.values()].flatMap(({ grant }) => grant.device?.ref ?? [])).size;
  }

  get(sessionId: string): Session | undefined {
    return this.#byId.get(sessionId);
  }

  /** The newest: after a Wi-Fi drop the old stream lingers until its heartbeat fails. */
  ofDevice(ref: string): Session | undefined {
    return [...this.#audiences.of(ref)].findLast((session) => session.takesPushes);
  }

  hasAgent(agentId: string): boolean {
    return this.#audiences.of(agentId).size > 0;
  }

  /** Sends `list_changed` to the sessions of a device, an agent or an account. */
  announce(lists: readonly ListName[], audienceId: string): void {
    for (const session of this.#audiences.of(audienceId)) session.announce(lists);
  }

  end(isOver: (grant: Grant) => boolean): void {
    for (const stream of this.#streams.all()) if (isOver(stream.grant)) stream.close();
  }

  close(): void {
    clearInterval(this.#expiry);
    this.end(() => true);
  }
}

import type { Diagnosis } from '../../src/linx/doctor.ts';
import type { Playable } from '../../src/linx/funcs.ts';
import type { Speaker } from '../../src/linx/speaker.ts';
import type { ListName } from '../../src/mcp/client/paging.ts';
import { type Grant, hasExpired } from '../base/grant.ts';
import { Groups } from '../base/groups.ts';
import type { Changes } from './changes.ts';

const EXPIRY_CHECK_MS = 60_000;

/** Anything that a token holds open. */
export interface Connection {
  readonly grant: Grant;
  /** It lasts only for one request, and so does not count as one of the token's streams. */
  readonly isRequest?: boolean;
  close(): void;
}

/** A connection whose other end uses an agent's tools. */
export interface Client extends Connection {
  /** Set when the client is a speaker, which executes the funcs in results. */
  readonly speaker: LinkedSpeaker | undefined;
  /** Tells the client that these lists may have changed. */
  announce(lists: readonly ListName[]): void;
}

/** A device that is online, of any make, or a board, whose state the platform keeps while it sleeps. */
export interface LinkedSpeaker extends Speaker {
  readonly grant: Grant;
  /** The base of the URLs that it can reach. */
  readonly baseUrl: string;
  /** Tells this link from the device's earlier and later ones. */
  readonly linkId: string;
  /** When the link was made, by this process's monotonic clock. */
  readonly linkedAt: number;
  readonly board?: { isAwake: boolean; isEncrypted: boolean };
  /** Its own tracks from the present second on. */
  queue(): Promise<Playable[]>;
  diagnose(): Promise<Diagnosis>;
}

export function isOnline(speaker: LinkedSpeaker | undefined): boolean {
  return speaker !== undefined && speaker.board?.isAwake !== false;
}

/** Who is connected to this node. It ends each connection whose token stops working. */
export class Connections {
  /** Every paired board, by its device's id. */
  readonly boards = new Map<string, LinkedSpeaker>();
  readonly #byToken = new Groups<Connection>();
  /** Each client is filed under three ids: its device's, its agent's and its account's. */
  readonly #clients = new Groups<Client>();
  /** Expiry is polled: Node's timers cannot wait 30 days, and would not follow a change of the clock. */
  readonly #expiry = setInterval(() => this.end(hasExpired), EXPIRY_CHECK_MS).unref();

  constructor(changes: Changes) {
    for (const type of ['account.disabled', 'account.deleted'] as const)
      changes.on(type, ({ accountId }) => this.end((grant) => grant.accountId === accountId));
    changes.on('token.revoked', ({ tokenId }) => this.end((grant) => grant.tokenId === tokenId));
    changes.on('proxy-tokens.revoked', ({ accountId }) =>
      this.end((grant) => grant.kind === 'proxy' && grant.accountId === accountId),
    );
    changes.on('agent.deleted', ({ agentId }) => this.end((grant) => grant.agentId === agentId));
    // The device links again by itself, and so meets its new agent.
    changes.on('device.updated', ({ deviceRef, agentId }) =>
      this.end((grant) => grant.device?.ref === deviceRef && grant.agentId !== agentId),
    );
    for (const type of ['device.token-replaced', 'device.deleted'] as const)
      changes.on(type, ({ deviceRef }) => this.end((grant) => grant.device?.ref === deviceRef));
  }

  get devicesOnline(): number {
    return new Set(this.#clients.all().flatMap(({ grant }) => grant.device?.ref ?? [])).size;
  }

  /** Returns the function to call when the connection has closed. */
  add(connection: Connection): () => void {
    this.#byToken.add(connection.grant.tokenId, connection);
    return () => this.#byToken.delete(connection.grant.tokenId, connection);
  }

  /** Like `add`, and also makes the client findable by its device, agent and account. */
  addClient(client: Client): () => void {
    const { accountId, agentId, device } = client.grant;
    const [audiences, remove] = [[accountId, agentId, ...(device ? [device.ref] : [])], this.add(client)];
    for (const id of audiences) this.#clients.add(id, client);
    return () => {
      remove();
      for (const id of audiences) this.#clients.delete(id, client);
    };
  }

  ofToken(tokenId: string): ReadonlySet<Connection> {
    return this.#byToken.of(tokenId);
  }

  /** The device's newest connection: after a Wi-Fi drop the old one lingers until its heartbeat fails. */
  speakerOf(deviceRef: string): LinkedSpeaker | undefined {
    return this.boards.get(deviceRef) ?? [...this.#clients.of(deviceRef)].findLast(({ speaker }) => speaker)?.speaker;
  }

  hasAgent(agentId: string): boolean {
    return this.#clients.of(agentId).size > 0;
  }

  /** Tells the clients of a device, an agent or an account that these lists may have changed. */
  announce(lists: readonly ListName[], audienceId: string): void {
    for (const client of this.#clients.of(audienceId)) client.announce(lists);
  }

  get grants(): Grant[] {
    return this.#byToken.all().map(({ grant }) => grant);
  }

  close(): void {
    clearInterval(this.#expiry);
    this.end(() => true);
  }

  end(isOver: (grant: Grant) => boolean): void {
    for (const connection of this.#byToken.all()) if (isOver(connection.grant)) connection.close();
  }
}

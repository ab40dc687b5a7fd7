import type { ListName } from '../../../src/mcp/client/paging.ts';
import { conversationKey } from '../../base/caller.ts';
import type { Cluster, Service } from '../../cluster/cluster.ts';
import type { InFlight } from '../../http/in-flight.ts';
import type { Call } from '../core/source.ts';
import { type FarSource, farSource, type SourceService, serveSources } from './far-source.ts';
import type { Remote } from './remote.ts';

interface RemoteService extends SourceService {
  serves(instanceId: string, conversation: string): boolean;
  challenge(instanceId: string): string | undefined;
  outdate(instanceId: string, list: ListName): void;
}

/**
 * Has the nodes act as one client of each remote server. A server may keep state for a connection, so a conversation's
 * requests go to the node that already has one for it.
 */
export class FarRemotes {
  readonly #cluster: Cluster;
  readonly #others: Service<RemoteService>;

  constructor(cluster: Cluster, inFlight: InFlight, find: (instanceId: string) => Remote | undefined) {
    this.#cluster = cluster;
    this.#others = cluster.offer<RemoteService>('remotes', {
      ...serveSources((id) => find(id)?.here, cluster, inFlight),
      serves: (id, conversation) =>
        !inFlight.isDraining && cluster.isCurrent && find(id)?.serves(conversation) === true,
      challenge: (id) => find(id)?.challenge,
      outdate: (id, list) => find(id)?.outdate(list),
    });
  }

  /** Finds the caller's connection on another node. If there is none, `openHere` is called. */
  async find(instanceId: string, { caller, peer }: Call, openHere: () => unknown): Promise<FarSource | undefined> {
    const key = conversationKey(caller);
    const holder = async (): Promise<string | undefined> =>
      (await this.#others.ask('serves', instanceId, key)).find(({ value }) => value)?.node;
    const settle = async (): Promise<string | undefined> => (await holder()) ?? void openHere();
    // A session's requests all come to one node. A client with none may send its first two to two nodes at once.
    const hasSession = peer && !peer.isModern;
    const node = await (hasSession
      ? settle()
      : holder().then((found) => found ?? this.#cluster.inTurn(`connection ${instanceId} ${key}`, settle)));
    return node ? farSource(this.#others.at(node), instanceId) : undefined;
  }

  /** The `WWW-Authenticate` with which the server has refused another node. */
  async challenge(instanceId: string): Promise<string | undefined> {
    return (await this.#others.ask('challenge', instanceId)).find(({ value }) => value)?.value;
  }

  /** A client that hears of a new list may fetch it at any node. */
  outdate(instanceId: string, list: ListName): Promise<void> {
    return this.#others.tell('outdate', instanceId, list).catch(() => {});
  }
}

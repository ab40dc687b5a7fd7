import type { ListName } from '../../../src/mcp/client/paging.ts';
import { conversationKey } from '../../base/caller.ts';
import type { Cluster, Service } from '../../cluster/cluster.ts';
import type { InFlight } from '../../http/in-flight.ts';
import type { Call } from '../core/source.ts';
import { type FarSource, farSource, type SourceService, serveSources } from './far-source.ts';
import type { Remote } from './remote.ts';

interface RemoteService extends SourceService {
  serves(instanceId: string, conversation: string): boolean;
  outdate(instanceId: string, list: ListName): void;
}

/**
 * Has the nodes act as one client of each remote server. A server may keep state for a connection, so a conversation's
 * requests go to the node that already has one for it.
 */
export class FarRemotes {
  readonly #others: Service<RemoteService>;

  constructor(cluster: Cluster, inFlight: InFlight, find: (instanceId: string) => Remote | undefined) {
    this.#others = cluster.offer<RemoteService>('remotes', {
      ...serveSources((id) => find(id)?.here, cluster, inFlight),
      serves: (id, conversation) =>
        !inFlight.isDraining && cluster.isCurrent && find(id)?.serves(conversation) === true,
      outdate: (id, list) => find(id)?.outdate(list),
    });
  }

  async find(instanceId: string, { caller }: Call): Promise<FarSource | undefined> {
    const node = (await this.#others.ask('serves', instanceId, conversationKey(caller))).find(
      ({ value }) => value,
    )?.node;
    return node ? farSource(this.#others.at(node), instanceId) : undefined;
  }

  /** A client that hears of a new list may fetch it at any node. */
  outdate(instanceId: string, list: ListName): Promise<void> {
    return this.#others.tell('outdate', instanceId, list).catch(() => {});
  }
}

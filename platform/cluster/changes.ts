import { Groups } from '../base/groups.ts';
import { Cluster, type Service } from './cluster.ts';

/** What the registry has committed. Each is plain data, so that it can be sent to another process. */
export type Change =
  | { type: 'account.disabled'; accountId: string }
  | { type: 'account.deleted'; accountId: string }
  | { type: 'token.revoked'; tokenId: string }
  | { type: 'proxy-tokens.revoked'; accountId: string }
  | { type: 'agent.deleted'; agentId: string }
  | { type: 'bindings.replaced'; agentId: string }
  | { type: 'device.updated'; deviceRef: string; agentId: string }
  | { type: 'device.token-replaced'; deviceRef: string }
  | { type: 'board.paired'; deviceRef: string }
  | { type: 'device.deleted'; deviceRef: string }
  /** Also sent when the instance was deleted. */
  | { type: 'instance.changed'; instanceId: string }
  | { type: 'server.changed'; serverId: string }
  | { type: 'apis.changed' }
  /** `scope` is that of a `NameBook`. */
  | { type: 'names.changed'; scope: string }
  | { type: 'piped-names.freed'; accountId: string }
  /** This node has just started, or may have missed a change, and so must check all that it keeps against the database. */
  | { type: 'missed' };

/** `isOwn`: it was committed on this node. */
type Listener<Type extends Change['type']> = (change: Extract<Change, { type: Type }>, isOwn: boolean) => unknown;

/** The code that commits a change publishes it here. Whatever keeps a copy in memory, or a connection open, listens. */
export class Changes {
  readonly #listeners = new Groups<(change: never, isOwn: boolean) => unknown>();
  readonly #cluster: Cluster;
  readonly #others: Service<{ apply(change: Change): Promise<void> }>;

  constructor(cluster: Cluster = new Cluster()) {
    this.#cluster = cluster;
    this.#others = cluster.offer('changes', { apply: (change: Change) => this.#applyOrFallBehind(change, false) });
    cluster.reload = () => this.#apply({ type: 'missed' }, false);
  }

  on<Type extends Change['type']>(type: Type, listener: Listener<Type>): void {
    this.#listeners.add(type, listener);
  }

  /** Resolves when every listener has finished, in their order, so a request is answered only once its change holds. */
  async publish(change: Change): Promise<void> {
    await Promise.all([this.#applyOrFallBehind(change, true), this.tellOthers(change)]);
  }

  /** For a change that already holds in this node's memory. */
  tellOthers(change: Change): Promise<void> {
    return this.#others.tell('apply', change);
  }

  #applyOrFallBehind(change: Change, isOwn: boolean): Promise<void> {
    return this.#apply(change, isOwn).catch((error) => {
      this.#cluster.fallBehind();
      throw error;
    });
  }

  async #apply(change: Change, isOwn: boolean): Promise<void> {
    for (const listener of this.#listeners.of(change.type)) await listener(change as never, isOwn);
  }
}

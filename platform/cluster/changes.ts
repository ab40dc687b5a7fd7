import { Groups } from '../base/groups.ts';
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
  | { type: 'server.changed'; serverId: string };

type Listener<Type extends Change['type']> = (change: Extract<Change, { type: Type }>) => unknown;

/** The code that commits a change publishes it here. Whatever keeps a copy in memory, or a connection open, listens. */
export class Changes {
  readonly #listeners = new Groups<(change: never) => unknown>();

  on<Type extends Change['type']>(type: Type, listener: Listener<Type>): void {
    this.#listeners.add(type, listener);
  }

  /** Resolves when every listener has finished, in their order, so a request is answered only once its change holds. */
  async publish(change: Change): Promise<void> {
    for (const listener of this.#listeners.of(change.type)) await listener(change as never);
  }
}

import type { Cluster, Service } from '../cluster/cluster.ts';
import type { Instance, StoredInstance } from '../registry/instances/instances.ts';
import type { Status } from '../registry/instances/status.ts';
import { LOCAL } from '../registry/store/builtins.ts';
import { Health } from './core/health.ts';
import type { Gateway } from './gateway.ts';
import type { Pipes } from './pipes/pipes.ts';
import { Remote } from './sources/remote.ts';
import type { BuiltinServer } from './sources/single.ts';

type Key = Pick<StoredInstance, 'id' | 'mcp_id'>;

/** What one node has seen of an instance. */
interface Seen {
  status: Status;
  /** For `linx-local`: this node has pipes of the account. */
  isConnected?: boolean;
  refusedFuncs: string[];
  /** Its server has refused us in a way that a sign-in may cure. */
  needsSignIn: boolean;
}

/** Completes stored instances with how their servers have behaved, at whichever node met them last. */
export class InstanceStates {
  readonly #gateway: Gateway;
  readonly #pipes: Pipes;
  readonly #services: readonly BuiltinServer[];
  readonly #others: Service<{ seen(accountId: string, keys: Key[]): Seen[] }>;

  constructor(gateway: Gateway, pipes: Pipes, services: readonly BuiltinServer[], cluster: Cluster) {
    this.#gateway = gateway;
    this.#pipes = pipes;
    this.#services = services;
    this.#others = cluster.offer('instances', {
      seen: (accountId: string, keys: Key[]) => keys.map((key) => this.#seen(accountId, key)),
    });
  }

  async complete(accountId: string, instances: readonly StoredInstance[]): Promise<Instance[]> {
    const keys = instances.map(({ id, mcp_id }) => ({ id, mcp_id }));
    const answers = await this.#others.ask('seen', accountId, keys);
    return instances.map((stored, at) => {
      const own = this.#seen(accountId, stored);
      const all = [own, ...answers.flatMap(({ value }) => value[at] ?? [])];
      const { status, needsSignIn } = highest(all, rankOf) ?? own;
      const last_error = highest(all, (seen) => seen.status.last_error?.at ?? '')?.status.last_error ?? null;
      const refused = new Set(all.flatMap(({ refusedFuncs }) => refusedFuncs));
      return {
        ...stored,
        status: { ...status, last_error: (status.state === 'error' && status.last_error) || last_error },
        refused_funcs: [...refused].filter((name) => stored.allowed_funcs?.includes(name) === false),
        sign_in: stored.sign_in !== 'expired' && needsSignIn ? 'needed' : stored.sign_in,
      };
    });
  }

  #seen(accountId: string, { id, mcp_id }: Key): Seen {
    const upstream = this.#gateway.loaded(id);
    const remote = upstream?.server instanceof Remote ? upstream.server : undefined;
    const rest = { refusedFuncs: [...(upstream?.refusedFuncs ?? [])], needsSignIn: remote?.challenge !== undefined };
    if (mcp_id === LOCAL.name) {
      const { isConnected, ...status } = this.#pipes.statusOf(accountId);
      return { status, isConnected, ...rest };
    }
    const isBuiltin = this.#services.some(({ name }) => name === mcp_id);
    return { status: (isBuiltin ? new Health().succeed() : (remote?.health ?? new Health())).status, ...rest };
  }
}

/** A pipe that fails counts most, then one that is connected, and otherwise the latest contact. */
function rankOf({ status: { state, checked_at }, isConnected }: Seen): string {
  return `${isConnected ? 1 + Number(state === 'error') : 0} ${checked_at ?? ''}`;
}

function highest(all: Seen[], by: (seen: Seen) => string): Seen | undefined {
  return all.toSorted((a, b) => Number(by(a) < by(b)) - Number(by(a) > by(b)))[0];
}

import { isDeepStrictEqual } from 'node:util';
import type { JsonObject } from '../../src/base/json.ts';
import { GUIDE_FUNCS } from '../../src/linx/funcs.ts';
import { LIST_NAMES, type ListName } from '../../src/mcp/client/paging.ts';
import { accountAsAgent } from '../base/grant.ts';
import { KeyedQueue } from '../base/keyed-queue.ts';
import { LazyMap } from '../base/lazy-map.ts';
import type { Memory } from '../base/memory.ts';
import type { PlatformSettings } from '../base/settings.ts';
import type { Changes } from '../cluster/changes.ts';
import type { Cluster } from '../cluster/cluster.ts';
import type { Connections } from '../cluster/connections.ts';
import type { Db } from '../db/schema.ts';
import type { Vault } from '../db/vault.ts';
import type { InFlight } from '../http/in-flight.ts';
import { publicOnly } from '../http/public-addresses.ts';
import type { ActivityLog } from '../registry/activity/log.ts';
import { boundIds } from '../registry/agents/bound.ts';
import type { RoleSources } from '../registry/devices/role-sources.ts';
import { instanceRows } from '../registry/instances/rows.ts';
import { type InstanceSpec, specOf } from '../registry/instances/spec.ts';
import { ToolIndex } from '../registry/instances/tool-index.ts';
import { LOCAL, LOCAL_PREFIX } from '../registry/store/builtins.ts';
import { AgentServer } from './agent-server.ts';
import { Pool } from './connections/pool.ts';
import { type Source, sourceBy } from './core/source.ts';
import { pinTools } from './instances/pin-tools.ts';
import type { UpstreamHost } from './instances/upstream.ts';
import { Upstream } from './instances/upstream.ts';
import type { NameBooks } from './naming/name-books.ts';
import type { Pipes } from './pipes/pipes.ts';
import type { Renewals } from './sign-in/renewals.ts';
import { FarRemotes } from './sources/far-remotes.ts';
import { Remote } from './sources/remote.ts';
import type { BuiltinServer } from './sources/single.ts';
import { linkToBuiltin, type SingleLink } from './sources/single.ts';

export interface GatewayOptions {
  db: Db;
  vault: Vault;
  settings: PlatformSettings;
  services: readonly BuiltinServer[];
  connections: Connections;
  changes: Changes;
  cluster: Cluster;
  inFlight: InFlight;
  pipes: Pipes;
  books: NameBooks;
  activity: ActivityLog;
  roles: RoleSources;
  memory: Memory;
  renewals: Renewals;
}

/**
 * The agents and instances that are in use, kept in memory so that a call reads nothing from the database. It
 * follows the registry's changes, and tells the linked clients.
 */
export class Gateway {
  readonly #options: GatewayOptions;
  readonly #builtins: Map<string, SingleLink>;
  readonly #pool: Pool;
  readonly #far: FarRemotes;
  readonly #host: UpstreamHost;
  readonly #inTurn = new KeyedQueue();
  readonly #instances = new LazyMap((id) => this.#loadInstance(id));
  readonly #agents = new LazyMap((id) => this.#loadAgent(id));

  constructor(options: GatewayOptions) {
    this.#options = options;
    this.#builtins = new Map(options.services.map((service) => [service.id, linkToBuiltin(service)]));
    this.#pool = new Pool(options.settings.upstreamsPerAccount);
    this.#far = new FarRemotes(options.cluster, options.inFlight, (id) => {
      const server = this.loaded(id)?.server;
      return server instanceof Remote ? server : undefined;
    });
    this.#host = {
      activity: options.activity,
      roles: options.roles,
      isBound: (upstream, { agentId, accountId }) =>
        this.#agents.peek(agentId)?.has(upstream) ?? agentId === accountAsAgent(accountId),
      waysTo: (upstream, { agentId }) => [upstream, ...(this.#agents.peek(agentId)?.twinsOf(upstream) ?? [])],
      pinTools: (upstream) => pinTools(upstream, options),
    };
    const { changes } = options;
    changes.on('agent.deleted', ({ agentId }, isOwn) => this.#agentDeleted(agentId, isOwn));
    changes.on('bindings.replaced', ({ agentId }, isOwn) => this.#bindingsChanged(agentId, isOwn));
    changes.on('instance.changed', ({ instanceId }) => this.#instanceChanged(instanceId));
    changes.on('server.changed', ({ serverId }) => this.#serverChanged(serverId));
    changes.on('missed', () => this.#reloadAll());
    options.pipes.onRenamed = (accountId, keys) => this.pinPipedTools(accountId, keys);
  }

  instance(id: string): Promise<Upstream | undefined> {
    return this.#instances.get(id);
  }

  /** The agent's bound instances as one MCP server. */
  async agent(id: string): Promise<AgentServer> {
    return (await this.#agents.get(id)) as AgentServer;
  }

  /** A source that sends each request to its caller's agent. */
  get agents(): Source {
    return sourceBy(
      ({ agentId }) => this.#agents.peek(agentId)?.source ?? this.agent(agentId).then(({ source }) => source),
    );
  }

  /** The caller's pipes as one MCP server, with no instance between, and so with no tool config. */
  get pipes(): Source {
    return new Upstream(localSpec(null), this.#options.pipes.all, this.#host);
  }

  /** The tools of every built-in service, with their services' ids. */
  async builtinTools(): Promise<{ service: string; tool: JsonObject }[]> {
    const lists = [...this.#builtins].map(async ([service, link]) =>
      [...(await link.list('tools', {})).values()].map((tool) => ({ service, tool })),
    );
    return (await Promise.all(lists)).flat();
  }

  /** The instance, if it is in use on this node. */
  loaded(id: string): Upstream | undefined {
    return this.#instances.peek(id);
  }

  /** The node that commits a change frees the names, even of an agent that no node has loaded. */
  #agentToUpdate(id: string, isOwn: boolean): Promise<AgentServer | undefined> {
    return isOwn ? this.agent(id) : this.#agents.known(id);
  }

  async #agentDeleted(id: string, isOwn: boolean): Promise<void> {
    await (await this.#agentToUpdate(id, isOwn))?.close();
    this.#agents.forget(id);
    this.#options.books.forget(id);
  }

  async #bindingsChanged(id: string, isOwn: boolean): Promise<void> {
    const agent = await this.#agentToUpdate(id, isOwn);
    if (agent) await this.#rebind(agent);
    this.#options.connections.announce(LIST_NAMES, id);
  }

  /** Tells whether its bindings were others. Reloads take turns, or an older read could be applied last. */
  #rebind(agent: AgentServer): Promise<boolean> {
    return this.#inTurn.run(agent.id, async () => {
      const [before, bound] = [agent.bound, await this.#boundTo(agent.id)];
      await agent.bind(bound);
      return before.length !== bound.length || before.some((upstream, at) => upstream !== bound[at]);
    });
  }

  /** Clients hear only of what did change. */
  async #reloadAll(): Promise<void> {
    for (const id of this.#instances.ids()) if (await this.#reload(id)) this.#announce(id, LIST_NAMES);
    for (const id of this.#agents.ids()) {
      const agent = await this.#agents.known(id);
      if (agent && (await this.#rebind(agent))) this.#options.connections.announce(LIST_NAMES, id);
    }
  }

  /**
   * Ties the entries of the account's tool configs to the piped tools that they name now. `renamed` is as for
   * `pinTools`.
   */
  async pinPipedTools(accountId: string, renamed?: ReadonlyMap<string, string>): Promise<void> {
    const rows = await this.#options.db
      .selectFrom('instances')
      .select('id')
      .where((eb) => eb.and({ account_id: accountId, server_id: LOCAL.name }))
      .execute();
    for (const { id } of rows) {
      const upstream = await this.instance(id);
      if (upstream) await pinTools(upstream, this.#options, renamed);
    }
  }

  async #instanceChanged(id: string): Promise<void> {
    await this.#reload(id);
    this.#announce(id, LIST_NAMES);
  }

  /** Tells whether the instance is loaded, and was another. */
  #reload(id: string): Promise<boolean> {
    return this.#inTurn.run(id, async () => {
      const upstream = await this.#instances.known(id);
      if (!upstream) return false;
      const spec = await this.#spec(id);
      const { server, spec: before } = upstream;
      if (server instanceof Remote && !isDeepStrictEqual(spec?.target, before.target)) {
        server.close();
        if (spec) upstream.server = this.#serverOf(spec);
      }
      if (spec) upstream.spec = spec;
      else this.#instances.forget(id);
      return !isDeepStrictEqual(spec, before);
    });
  }

  async #serverChanged(serverId: string): Promise<void> {
    for (const id of this.#instances.ids())
      if ((await this.#instances.known(id))?.spec.serverId === serverId) await this.#instanceChanged(id);
  }

  /** Lets the account's piped servers choose their tools' names again. Tool configs stay with their tools. */
  async freePipedNames(accountId: string): Promise<void> {
    await this.pinPipedTools(accountId);
    await this.#options.pipes.forgetNames(accountId);
  }

  close(): void {
    this.#pool.close();
    for (const builtin of this.#builtins.values()) builtin.close();
    for (const { server } of this.#instances.values()) if (server instanceof Remote) server.close();
  }

  async #spec(id: string): Promise<InstanceSpec | undefined> {
    const [row] = await instanceRows(this.#options.db, { id });
    return row && specOf(row, this.#options.vault);
  }

  async #loadInstance(id: string): Promise<Upstream | undefined> {
    const spec = await this.#spec(id);
    return spec && new Upstream(spec, this.#serverOf(spec), this.#host);
  }

  #serverOf({ id, accountId, builtin, target }: InstanceSpec): Source {
    const { settings, pipes, connections, memory, renewals, cluster } = this.#options;
    if (!target) return this.#builtins.get(builtin ?? '') ?? pipes.all;
    return new Remote({
      accountId,
      target,
      addresses: target.trusted || settings.allowPrivateUpstreams ? undefined : publicOnly,
      pool: this.#pool,
      memory,
      renew: target.signInId ? renewals.of(id, target) : undefined,
      isWatched: () => this.#agentsWith(id).some((agent) => connections.hasAgent(agent.id)),
      onChange: async (list, isNews) => {
        if (isNews) await this.#far.outdate(id, list);
        this.#announce(id, [list]);
      },
      elsewhere: cluster.isAlone
        ? undefined
        : { find: (...args) => this.#far.find(id, ...args), challenge: () => this.#far.challenge(id) },
    });
  }

  async #loadAgent(id: string): Promise<AgentServer> {
    const { db, pipes, books } = this.#options;
    const own = new Upstream(localSpec(GUIDE_FUNCS), pipes.ofDevice, this.#host);
    const row = await db.selectFrom('agents').select('account_id').where('id', '=', id).executeTakeFirst();
    const agent = new AgentServer(id, await books.open(id, row?.account_id ?? id), own);
    await agent.bind(await this.#boundTo(id));
    return agent;
  }

  async #boundTo(agentId: string): Promise<Upstream[]> {
    const ids = await boundIds(this.#options.db, agentId);
    return (await Promise.all(ids.map((id) => this.instance(id)))).filter((upstream) => upstream !== undefined);
  }

  #agentsWith(instanceId: string): AgentServer[] {
    return this.#agents.values().filter(({ bound }) => bound.some(({ id }) => id === instanceId));
  }

  #announce(instanceId: string, lists: readonly ListName[]): void {
    for (const { id } of this.#agentsWith(instanceId)) this.#options.connections.announce(lists, id);
  }
}

/** The instance spec to use when pipes are reached directly, through no instance. */
function localSpec(allowedFuncs: InstanceSpec['allowedFuncs']): InstanceSpec {
  const { id: builtin, name } = LOCAL;
  const blank = {
    accountId: '',
    serverId: name,
    target: null,
    destination: '',
    updatedAt: '',
    tools: new ToolIndex({ tools: [] }),
  };
  return { ...blank, id: name, name, prefix: LOCAL_PREFIX, builtin, allowedFuncs };
}

import type { JsonObject } from '../../../src/base/json.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';
import { LinkError } from '../../../src/mcp/wire/errors.ts';
import type { Budget } from '../../base/budget.ts';
import type { Grant } from '../../base/grant.ts';
import type { Cluster, Service } from '../../cluster/cluster.ts';
import type { InFlight } from '../../http/in-flight.ts';
import type { Call, Source } from '../core/source.ts';
import { Catalog } from '../sources/catalog.ts';
import { asLinkError, farSource, type SourceService, serveSources } from '../sources/far-source.ts';
import { Pipe, type PipeFacts } from './pipe.ts';

/** A node that is out of touch for this long ends its pipes, which no other can reach. They then dial another. */
const STRANDED_MS = 15_000;

export interface FarPipesHost {
  cluster: Cluster;
  inFlight: InFlight;
  lists: Budget;
  onAdded(pipe: Pipe): void;
  onRemoved(pipe: Pipe): void;
  onListChanged(grant: Grant, list: ListName): void;
}

interface PipeService extends SourceService {
  added(node: string, pipes: PipeFacts[]): void;
  removed(key: string): void;
  outdated(key: string, lists: readonly ListName[]): void;
  confirm(key: string, ms: number): Promise<unknown>;
  list(key: string, list: ListName): Promise<[string, JsonObject][]>;
}

/** Tells the other nodes of this node's pipes, and has a stand-in here for each of theirs. */
export class FarPipes {
  readonly #host: FarPipesHost;
  readonly #others: Service<PipeService>;
  readonly #own = new Map<string, Pipe>();
  readonly #far = new Map<string, { node: string; pipe: Pipe; catalog: Catalog }>();

  constructor(host: FarPipesHost) {
    const { cluster, inFlight } = host;
    this.#host = host;
    this.#others = cluster.offer<PipeService>('pipes', {
      added: (node, pipes) => {
        for (const facts of pipes) this.#add(node, facts);
      },
      removed: (key) => this.#remove(key),
      outdated: (key, lists) => this.#far.get(key)?.catalog.outdate(lists),
      confirm: (key, ms) => this.#ownPipe(key).end.confirm(ms),
      list: async (key, list) => [...(await this.#ownPipe(key).end.server.list(list, NO_CALL, 'recent'))],
      ...serveSources((key) => this.#own.get(key)?.end.server, cluster, inFlight),
    });
    cluster.on('joined', (node) => {
      const pipes = [...this.#own.values()].map(({ facts }) => facts);
      this.#others
        .at(node)
        .added(cluster.id, pipes)
        .catch(() => {});
    });
    const endStranded = (): void => {
      if (!cluster.isCurrent) for (const { end } of this.#own.values()) end.close?.();
    };
    cluster.on('detached', () => setTimeout(endStranded, STRANDED_MS).unref());
    cluster.on('left', (gone) => {
      for (const [key, { node }] of this.#far) if (node === gone) this.#remove(key);
    });
  }

  publish(pipe: Pipe): Promise<void> {
    this.#own.set(pipe.facts.key, pipe);
    return this.#others.tell('added', this.#host.cluster.id, [pipe.facts]);
  }

  /** A node that is not told has lost touch with this one, and has dropped all of its pipes. */
  withdraw({ facts: { key } }: Pipe): void {
    this.#own.delete(key);
    this.#others.tell('removed', key).catch(() => {});
  }

  outdate({ facts: { key } }: Pipe, list: ListName): void {
    this.#others.tell('outdated', key, [list]).catch(() => {});
  }

  #ownPipe(key: string): Pipe {
    const pipe = this.#own.get(key);
    if (!pipe) throw new LinkError('dropped', 'it has disconnected');
    return pipe;
  }

  #add(node: string, facts: PipeFacts): void {
    const { key, grant } = facts;
    if (this.#far.has(key)) return;
    const there = this.#others.at(node);
    const catalog = new Catalog({
      async fetch(list, onPage) {
        const entries = await there.list(key, list).catch(asLinkError);
        onPage(entries.map(([, item]) => item));
        return new Map(entries);
      },
      holding: () => this.#host.lists.holding(grant.accountId),
      onChange: (list) => this.#host.onListChanged(grant, list),
      isWatched: () => true,
    });
    const confirm = (ms: number): Promise<unknown> => there.confirm(key, ms).catch(() => {});
    const server: Source = { ...farSource(there, key), list: (...args) => catalog.get(...args) };
    const pipe = new Pipe(facts, { server, confirm });
    this.#far.set(key, { node, pipe, catalog });
    this.#host.onAdded(pipe);
  }

  #remove(key: string): void {
    const far = this.#far.get(key);
    if (!far) return;
    this.#far.delete(key);
    far.catalog.close();
    this.#host.onRemoved(far.pipe);
  }
}

/** Lists are fetched for no caller. */
const NO_CALL = {} as Call;

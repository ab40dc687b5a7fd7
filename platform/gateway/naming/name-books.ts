import type { Budget } from '../../base/budget.ts';
import type { Changes } from '../../cluster/changes.ts';
import type { Cluster, Service } from '../../cluster/cluster.ts';
import type { Db } from '../../db/schema.ts';
import { NameBook } from './name-book.ts';

/** Opens name books, and on a node, keeps each the same as the other nodes'. */
export class NameBooks {
  readonly #db: Db;
  readonly #budget: Budget;
  readonly #cluster: Cluster;
  readonly #changes: Changes;
  readonly #others: Service<{ link(scope: string, uri: string): string | undefined }>;
  readonly #shared = new Map<string, NameBook>();

  constructor(db: Db, budget: Budget, cluster: Cluster, changes: Changes) {
    this.#db = db;
    this.#budget = budget;
    this.#cluster = cluster;
    this.#changes = changes;
    this.#others = cluster.offer('names', {
      link: (scope: string, uri: string) => this.#shared.get(scope)?.links.get(uri),
    });
    changes.on('names.changed', ({ scope }) => this.#shared.get(scope)?.load());
    changes.on('missed', async () => {
      // Most devices never had a server of their own, and so have no names to read.
      const stored = await db.selectFrom('names').select('scope').distinct().execute();
      const scopes = new Set(stored.map(({ scope }) => scope));
      for (const [scope, book] of this.#shared) if (book.size > 0 || scopes.has(scope)) await book.load();
    });
  }

  open(scope: string, accountId: string): Promise<NameBook> {
    const holding = this.#budget.holding(accountId);
    if (this.#cluster.isAlone) return new NameBook(this.#db, scope, holding).load();
    const book = new NameBook(this.#db, scope, holding, {
      exclusively: (work) => this.#cluster.exclusively(`names ${scope}`, work),
      tellOthers: () => this.#changes.tellOthers({ type: 'names.changed', scope }),
      findLink: async (uri) => (await this.#others.ask('link', scope, uri)).find(({ value }) => value)?.value,
    });
    this.#shared.set(scope, book);
    return book.load();
  }

  forget(scope: string): void {
    this.#shared.delete(scope);
  }
}

import { LIST_NAMES } from '../../src/mcp/client/paging.ts';
import { LOCAL } from '../registry/store/builtins.ts';
import type { Call } from './core/source.ts';
import type { Configured } from './instances/tool-rules.ts';
import type { Upstream } from './instances/upstream.ts';
import type { Claim, NameBook } from './naming/name-book.ts';
import { Merged } from './sources/merged.ts';

/** One period for which an instance is bound. Binding it again after unbinding makes a new one. */
export interface Binding {
  hasEnded: boolean;
}

/** An agent's bound instances, and the one MCP server that they make. */
export class AgentServer {
  readonly id: string;
  readonly source: Merged;
  readonly #book: NameBook;
  readonly #ownPipes: Upstream;
  #bound: Upstream[] = [];
  #members: Upstream[] = [];
  #bindings = new Map<Upstream, Binding>();

  /** `ownPipes` gives a device its own servers while `linx-local`, which would include them, is not bound. */
  constructor(id: string, book: NameBook, ownPipes: Upstream) {
    this.id = id;
    this.#book = book;
    this.#ownPipes = ownPipes;
    this.source = new Merged(book, () => this.#members);
  }

  get bound(): readonly Upstream[] {
    return this.#bound;
  }

  /** Those that are bound, and the device's own servers if `linx-local` is not. */
  get members(): readonly Upstream[] {
    return this.#members;
  }

  builtin(id: string): Upstream | undefined {
    return this.#bound.find(({ spec }) => spec.builtin === id);
  }

  has(upstream: Upstream): boolean {
    return this.#bindings.has(upstream);
  }

  bindingOf(upstream: Upstream): Binding {
    return this.#bindings.get(upstream) ?? { hasEnded: true };
  }

  /** The other bound instances that lead to the same tools. */
  twinsOf(upstream: Configured): Upstream[] {
    return this.#bound.filter((other) => other !== upstream && other.spec.destination === upstream.spec.destination);
  }

  /** The instance behind one of the agent's names, and what it calls that tool. */
  async toolNamed(name: string, call: Call): Promise<{ upstream: Upstream; name: string }> {
    const { member, original } = await this.source.route('tools', name, call);
    return { upstream: member as Upstream, name: original };
  }

  /** Releases the agent's names and memory, once the agent has been deleted. */
  async close(): Promise<void> {
    await this.bind([]);
    await this.#book.change(() => this.#book.release(() => true));
  }

  /** Replaces the bound instances. The names of those that are no longer bound become free. */
  async bind(bound: Upstream[]): Promise<void> {
    this.#bound = bound;
    const all = this.builtin(LOCAL.id) ? bound : [...bound, this.#ownPipes];
    // Our own services choose their names first, as the docs use them.
    this.#members = [...all.filter(({ isOurs }) => isOurs), ...all.filter(({ isOurs }) => !isOurs)];
    for (const [upstream, binding] of this.#bindings) binding.hasEnded = !all.includes(upstream);
    this.#bindings = new Map(all.map((upstream) => [upstream, this.#bindings.get(upstream) ?? { hasEnded: false }]));
    const isOver = ({ member }: Claim): boolean => !this.#members.some(({ id }) => id === member);
    if (LIST_NAMES.some((list) => [...this.#book.all(list)].some(isOver)))
      await this.#book.change(() => this.#book.release(isOver));
  }
}

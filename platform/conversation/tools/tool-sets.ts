import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import { LRUCache } from 'lru-cache';
import { heapSize } from '../../../src/base/json.ts';
import type { AgentServer } from '../../gateway/agent-server.ts';
import type { Call, Items } from '../../gateway/core/source.ts';
import type { Embedder } from '../../providers/embedding/embedder.ts';
import { type BoundTool, ToolSet } from './tool-set.ts';

const [MAX_BYTES, IDLE_MS] = [96 << 20, 60 * 60_000];
/** What a tool's place in the index and its vector cost, beside its listing. */
const TOOL_BYTES = 6000;
/** No more are searched. The model can still call another by its name. */
const MAX_TOOLS = 5000;

/** The agents' tool sets. Those that were used least are dropped, and made again when they are needed. */
export class ToolSets {
  readonly #embedder: Embedder;
  readonly #sets = new LRUCache<string, ToolSet>({
    maxSize: MAX_BYTES,
    sizeCalculation: ({ tools }) => Math.min(MAX_BYTES / 2, 1 + tools.length * TOOL_BYTES + heapSize(tools)),
    ttl: IDLE_MS,
    updateAgeOnGet: true,
    ttlAutopurge: true,
  });

  constructor(embedder: Embedder) {
    this.#embedder = embedder;
  }

  /** The tools that this caller has now. */
  async of(agent: AgentServer, call: Call): Promise<ToolSet> {
    const items = await agent.source.list('tools', call);
    // A device's own servers make its tools differ from those of the agent's other devices.
    const key = hash('sha1', JSON.stringify([agent.id, agent.members.map(({ spec }) => spec.name), ...items.keys()]));
    const known = this.#sets.get(key);
    if (known && isCurrent(known, items)) return known;
    const tools: BoundTool[] = [];
    for (const [name, listing] of [...items].slice(0, MAX_TOOLS)) {
      const { upstream, name: tool } = (await agent.toolNamed(name, call).catch(() => undefined)) ?? {};
      const service = upstream?.isOurs && upstream.spec.builtin;
      if (upstream && tool)
        tools.push({ name, listing, server: upstream.spec.name, ...(service && { builtin: { service, tool } }) });
    }
    const set = new ToolSet(tools, this.#embedder);
    this.#sets.set(key, set);
    return set;
  }
}

/** A server's list is fetched again each minute, so the same tools come as new objects. */
function isCurrent({ tools }: ToolSet, items: Items): boolean {
  return tools.every(({ name, listing }) => isDeepStrictEqual(listing, items.get(name)));
}

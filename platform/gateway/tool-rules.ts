import type { JsonObject } from '../../src/json.ts';
import { configured, type ToolSettings } from '../instances/tool-config.ts';
import { restrictedBy } from '../instances/tool-index.ts';
import { originalOf, qualifiedName } from '../proxy/piped-names.ts';
import type { PipedSource } from '../proxy/pipes.ts';
import type { Call, Items, ToolIdentity } from './source.ts';
import type { Upstream, UpstreamHost } from './upstream.ts';

/** The tool behind a name, with the settings that hold for one caller. */
export interface FoundTool extends ToolIdentity {
  /** What its own server calls it. */
  original: string;
  settings: ToolSettings | undefined;
}

/**
 * Applies an instance's tool config. An agent may have twins of the instance: others that lead to the same tools. Their
 * restrictions hold too, or a second subscription would undo the first one's.
 */
export class ToolRules {
  readonly #upstream: Upstream;
  readonly #host: UpstreamHost;
  /** Each list as it was last shown, and under which configs. */
  readonly #shown = new WeakMap<Items, { basis: unknown[]; items: Items }>();

  constructor(upstream: Upstream, host: UpstreamHost) {
    this.#upstream = upstream;
    this.#host = host;
  }

  async find(name: string, call: Call): Promise<FoundTool> {
    const ways = this.#host.waysTo(this.#upstream, call.caller);
    const piped = this.#piped;
    if (!piped)
      return { server: this.#upstream.server, key: undefined, original: name, settings: settingsOf(name, ways) };
    let key = (await piped.keysFor(call.caller))(name);
    if (!key) {
      await piped.list('tools', call, 'recent');
      key = (await piped.keysFor(call.caller))(name);
    }
    // No tool has this key, so one that takes the name meanwhile is not called without its settings.
    if (!key) return { server: piped, key: 'unknown', original: name, settings: undefined };
    await this.#pinIfNamed([[name, key]], ways);
    return { server: piped, key, original: originalOf(key), settings: settingsOf(key, ways) };
  }

  /** The list without its hidden tools, and with the others as they are configured. */
  async shown(items: Items, { caller }: Call): Promise<Items> {
    const ways = this.#host.waysTo(this.#upstream, caller);
    if (ways.every(({ spec }) => spec.tools.isEmpty)) return items;
    const basis = (): unknown[] => ways.map(({ spec }) => spec.tools);
    const last = this.#shown.get(items);
    if (last?.basis.length === ways.length && basis().every((part, at) => part === last.basis[at])) return last.items;

    const keyOf = await this.#piped?.keysFor(caller);
    const ids = [...items.keys()].map((name): [string, string] => [name, keyOf?.(name) ?? name]);
    if (keyOf)
      await this.#pinIfNamed(
        ids.filter(([name, id]) => id !== name),
        ways,
      );
    const shown = new Map<string, JsonObject>();
    for (const [name, id] of ids) {
      const [tool, settings] = [items.get(name) as JsonObject, settingsOf(id, ways)];
      if (settings?.enabled !== false) shown.set(name, settings ? configured(tool, settings) : tool);
    }
    this.#shown.set(items, { basis: basis(), items: shown });
    return shown;
  }

  /** What this caller calls the tool of one entry of the config. Undefined if it has no such piped tool. */
  async nameOf({ name: entry }: ToolSettings, call: Call): Promise<string | undefined> {
    const piped = this.#piped;
    if (!piped) return entry;
    const names = [...(await piped.list('tools', call)).keys()];
    if (this.#upstream.spec.tools.unpinned.has(entry)) await this.#host.pinTools(this.#upstream);
    const [keys, keyOf] = [this.#upstream.spec.tools.pins?.get(entry), await piped.keysFor(call.caller)];
    return names.find((name) => keys?.includes(keyOf(name) ?? ''));
  }

  get #piped(): PipedSource | undefined {
    const { server } = this.#upstream;
    return 'keysFor' in server ? (server as PipedSource) : undefined;
  }

  /** An entry may be older than its tool. It is tied to the tool when that is first seen. */
  async #pinIfNamed(tools: [name: string, key: string][], ways: readonly Upstream[]): Promise<void> {
    for (const way of ways) {
      const { unpinned } = way.spec.tools;
      const isNamed = ([name, key]: [string, string]): boolean =>
        unpinned.has(name) || unpinned.has(originalOf(key)) || unpinned.has(qualifiedName(key));
      if (unpinned.size > 0 && tools.some(isNamed)) await this.#host.pinTools(way);
    }
  }
}

/** The first of the ways is the instance itself. */
function settingsOf(id: string, [own, ...twins]: readonly Upstream[]): ToolSettings | undefined {
  let settings = own?.spec.tools.get(id);
  for (const twin of twins) {
    const other = twin.spec.tools.get(id);
    if (other) settings = restrictedBy(settings, other);
  }
  return settings;
}

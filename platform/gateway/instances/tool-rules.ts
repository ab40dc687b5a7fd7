import type { JsonObject } from '../../../src/base/json.ts';
import { holdsSecret } from '../../../src/base/secret-names.ts';
import type { Caller } from '../../base/caller.ts';
import type { InstanceSpec } from '../../registry/instances/spec.ts';
import { configured, type ToolSettings } from '../../registry/instances/tool-config.ts';
import { forAnyOfSeveral, restrictedBy } from '../../registry/instances/tool-index.ts';
import type { Call, Items, Source, ToolIdentity } from '../core/source.ts';
import { originalOf, qualifiedName } from '../pipes/piped-names.ts';
import type { PipedSource } from '../pipes/pipes.ts';

/** An instance, as far as its tool config needs it. Both parts are replaced when it is edited. */
export interface Configured {
  spec: InstanceSpec;
  server: Source;
}

export interface RulesHost {
  /** The instance, and then the caller's agent's other instances that lead to the same tools. */
  waysTo(instance: Configured, caller: Caller): readonly Configured[];
  /** Ties the entries of its tool config to the piped tools that they name. */
  pinTools(instance: Configured): Promise<void>;
}

/** The tool behind a name, with the settings that hold for one caller. */
export interface FoundTool extends ToolIdentity {
  /** The tool's name on its own server. */
  original: string;
  settings: ToolSettings | undefined;
}

/**
 * Applies an instance's tool config. An agent may have twins of the instance: others that lead to the same tools. Their
 * restrictions hold too, or a second subscription would undo the first one's.
 */
export class ToolRules {
  readonly #upstream: Configured;
  readonly #host: RulesHost;
  /** A cache of each list as it was last shown, with the tool configs that it was made from. */
  readonly #shown = new WeakMap<Items, { basis: unknown[]; items: Items }>();

  constructor(upstream: Configured, host: RulesHost) {
    this.#upstream = upstream;
    this.#host = host;
  }

  /** Only a piped tool must be waited for. */
  find(name: string, call: Call): FoundTool | Promise<FoundTool> {
    const ways = this.#host.waysTo(this.#upstream, call.caller);
    const piped = this.#piped;
    if (!piped)
      return { server: this.#upstream.server, key: undefined, original: name, settings: settingsOf(name, ways) };
    return this.#findPiped(name, call, piped, ways);
  }

  async #findPiped(name: string, call: Call, piped: PipedSource, ways: readonly Configured[]): Promise<FoundTool> {
    let keys = await piped.keysFor(call.caller);
    if (!keys.of(name)) {
      await piped.list('tools', call, 'recent');
      keys = await piped.keysFor(call.caller);
    }
    const key = keys.of(name);
    // 'unknown' matches no tool's key, so a tool that takes the name meanwhile is not called without its settings.
    if (!key) return { server: piped, key: 'unknown', original: name, settings: undefined };
    await this.#pinIfNamed([[name, key]], ways);
    return { server: piped, key, original: originalOf(key), settings: settingsOf(key, ways, keys.namesakesOf(key)) };
  }

  /** The list without its hidden tools, and with the others as they are configured. */
  async shown(items: Items, { caller }: Call): Promise<Items> {
    const ways = this.#host.waysTo(this.#upstream, caller);
    if (ways.every(({ spec }) => spec.tools.isEmpty)) return items;
    const basis = (): unknown[] => ways.map(({ spec }) => spec.tools);
    const last = this.#shown.get(items);
    if (last?.basis.length === ways.length && basis().every((part, at) => part === last.basis[at])) return last.items;

    const keys = await this.#piped?.keysFor(caller);
    const ids = [...items.keys()].map((name): [string, string] => [name, keys?.of(name) ?? name]);
    if (keys)
      await this.#pinIfNamed(
        ids.filter(([name, id]) => id !== name),
        ways,
      );
    const shown = new Map<string, JsonObject>();
    for (const [name, id] of ids) {
      const [tool, settings] = [
        items.get(name) as JsonObject,
        settingsOf(id, ways, id === name ? [] : keys?.namesakesOf(id)),
      ];
      if (settings?.enabled !== false) shown.set(name, settings ? configured(tool, settings) : tool);
    }
    this.#shown.set(items, { basis: basis(), items: shown });
    return shown;
  }

  /**
   * What this caller calls the tool of one entry of the config. Undefined if it has no such piped tool, or the entry
   * holds a secret that may be another server's.
   */
  async nameOf({ name: entry, value_mapping }: ToolSettings, call: Call): Promise<string | undefined> {
    const piped = this.#piped;
    if (!piped) return entry;
    const names = [...(await piped.list('tools', call)).keys()];
    if (this.#upstream.spec.tools.unpinned.has(entry)) await this.#host.pinTools(this.#upstream);
    const [pinned = [], keys] = [this.#upstream.spec.tools.pins?.get(entry), await piped.keysFor(call.caller)];
    const isDoubtful = pinned.length > 1 || pinned.some((key) => keys.namesakesOf(key).length > 0);
    return isDoubtful && holdsSecret(value_mapping)
      ? undefined
      : names.find((name) => pinned.includes(keys.of(name) ?? ''));
  }

  get #piped(): PipedSource | undefined {
    const { server } = this.#upstream;
    return 'keysFor' in server ? (server as PipedSource) : undefined;
  }

  /**
   * Pins config entries to the piped tools that they name. An entry may have been written before its tool first
   * connected.
   */
  async #pinIfNamed(tools: [name: string, key: string][], ways: readonly Configured[]): Promise<void> {
    for (const way of ways) {
      const { unpinned } = way.spec.tools;
      const isNamed = ([name, key]: [string, string]): boolean =>
        unpinned.has(name) || unpinned.has(originalOf(key)) || unpinned.has(qualifiedName(key));
      if (unpinned.size > 0 && tools.some(isNamed)) await this.#host.pinTools(way);
    }
  }
}

/** A tool's settings: those of `ways[0]`, the instance itself, with the restrictions of the other instances. */
function settingsOf(
  id: string,
  ways: readonly Configured[],
  namesakes: readonly string[] = [],
): ToolSettings | undefined {
  let settings = ways[0]?.spec.tools.get(id);
  if (settings && namesakes.length > 0) settings = forAnyOfSeveral(settings);
  for (const [index, { spec }] of ways.entries()) {
    for (const otherId of index === 0 ? namesakes : [id, ...namesakes]) {
      const other = spec.tools.get(otherId);
      if (other) settings = restrictedBy(settings, other);
    }
  }
  return settings;
}

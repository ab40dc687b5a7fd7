import { holdsSecret } from '../../../src/base/secret-names.ts';
import type { ToolConfig, ToolSettings } from './tool-config.ts';

/** For `linx-local`: the keys of the piped tools that each entry of the tool config belongs to, by the entry's name. */
export type ToolPins = ReadonlyMap<string, readonly string[]>;

/** A tool config, ready for lookups. A piped tool is found by its key, and any other by its name. */
export class ToolIndex {
  readonly config: ToolConfig;
  readonly pins: ToolPins | undefined;
  /** The names of the entries whose piped tools have not been seen yet. */
  readonly unpinned = new Set<string>();
  readonly #byId = new Map<string, ToolSettings>();

  constructor(config: ToolConfig, pins?: ToolPins) {
    this.config = config;
    this.pins = pins;
    for (const settings of config.tools) {
      const ids = pins ? pins.get(settings.name) : [settings.name];
      if (!ids) this.unpinned.add(settings.name);
      for (const id of ids ?? []) {
        const before = this.#byId.get(id);
        const own = ids && ids.length > 1 ? forAnyOfSeveral(settings) : settings;
        this.#byId.set(id, before ? restrictedBy(before, own) : own);
      }
    }
  }

  get isEmpty(): boolean {
    return this.config.tools.length === 0;
  }

  get(id: string): ToolSettings | undefined {
    return this.#byId.get(id);
  }
}

/** `own`, with the restrictions of another entry for the same tool. */
export function restrictedBy(own: ToolSettings | undefined, other: ToolSettings): ToolSettings {
  return {
    name: other.name,
    ...own,
    ...(other.enabled === false && { enabled: false }),
    ...(other.confirm === true && { confirm: true }),
    ...(other.required?.length && { required: [...new Set([...(own?.required ?? []), ...other.required])] }),
  };
}

/** An entry that may belong to any of several servers restricts them all. It waives nothing, and gives away no secret. */
export function forAnyOfSeveral(settings: ToolSettings): ToolSettings {
  const { confirm, value_mapping } = settings;
  return {
    ...settings,
    confirm: confirm || undefined,
    value_mapping: holdsSecret(value_mapping) ? undefined : value_mapping,
  };
}

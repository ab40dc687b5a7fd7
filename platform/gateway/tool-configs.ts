import type { Instances } from '../registry/instances/instances.ts';
import type { ToolConfig, ToolSettings } from '../registry/instances/tool-config.ts';
import { restrictedBy, type ToolPins } from '../registry/instances/tool-index.ts';
import type { Gateway } from './gateway.ts';
import type { Pipes } from './pipes/pipes.ts';

/** Tool configs as their owners read and write them. An entry for a piped tool goes by that tool's present name. */
export class ToolConfigs {
  readonly #instances: Instances;
  readonly #gateway: Gateway;
  readonly #pipes: Pipes;

  constructor(instances: Instances, gateway: Gateway, pipes: Pipes) {
    this.#instances = instances;
    this.#gateway = gateway;
    this.#pipes = pipes;
  }

  async get(accountId: string, id: string): Promise<ToolConfig> {
    return (await this.#shown(accountId, id)).config;
  }

  /** Replaces an instance's tool config. An entry under a name that was shown before stays pinned to the same tool. */
  async set(accountId: string, id: string, config: ToolConfig): Promise<ToolConfig> {
    const { pins, isPiped } = await this.#shown(accountId, id);
    const names = new Set(config.tools.map(({ name }) => name));
    await this.#instances.setToolConfig(accountId, id, config, new Map([...pins].filter(([name]) => names.has(name))));
    if (isPiped) await this.#gateway.pinPipedTools(accountId);
    return config;
  }

  async #shown(accountId: string, id: string): Promise<{ config: ToolConfig; pins: ToolPins; isPiped: boolean }> {
    const stored = await this.#instances.toolConfig(accountId, id);
    if (stored.pins.size === 0) return stored;
    const names = await this.#pipes.namesOf(accountId);
    const [tools, pins] = [new Map<string, ToolSettings>(), new Map<string, readonly string[]>()];
    for (const settings of stored.config.tools) {
      const keys = stored.pins.get(settings.name);
      const name = keys?.[0] ? names.nameOf(settings.name, keys[0]) : settings.name;
      const before = tools.get(name);
      tools.set(name, before ? restrictedBy(before, settings) : { ...settings, name });
      if (keys) pins.set(name, keys);
    }
    return { ...stored, config: { ...stored.config, tools: [...tools.values()] }, pins };
  }
}

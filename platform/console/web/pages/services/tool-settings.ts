import type { ToolConfig, ToolSettings } from '../../../../registry/instances/tool-config.ts';
import { request } from '../../api.ts';
import { change } from '../../data.ts';

/** A tool's entry in its instance's config as it is now, or a blank one. */
export async function toolSettings(instanceId: string, name: string): Promise<ToolSettings> {
  return settingsIn(await request('GET', `/mcps/${instanceId}/tool-config`), name);
}

export function settingsIn({ tools }: ToolConfig, name: string): ToolSettings {
  return tools.find((tool) => tool.name === name) ?? { name };
}

/** The API replaces a config whole, so this changes one entry of the config as it is now. */
export async function changeToolSettings(
  instanceId: string,
  name: string,
  changesTo: (now: ToolSettings) => Partial<ToolSettings>,
): Promise<void> {
  const path = `/mcps/${instanceId}/tool-config`;
  const config = await request<ToolConfig>('GET', path);
  const now = settingsIn(config, name);
  const tools = config.tools.includes(now) ? config.tools : [...config.tools, now];
  await change('PUT', path, {
    ...config,
    tools: tools.map((tool) => (tool === now ? { ...now, ...changesTo(now) } : tool)),
  });
}

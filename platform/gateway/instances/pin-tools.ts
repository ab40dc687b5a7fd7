import { heapSize } from '../../../src/base/json.ts';
import type { Changes } from '../../cluster/changes.ts';
import type { Db } from '../../db/schema.ts';
import type { Vault } from '../../db/vault.ts';
import type { ToolSettings } from '../../registry/instances/tool-config.ts';
import { restrictedBy, ToolIndex } from '../../registry/instances/tool-index.ts';
import { qualifiedName } from '../pipes/piped-names.ts';
import type { Pipes } from '../pipes/pipes.ts';
import type { Configured } from './tool-rules.ts';

/**
 * Ties the entries of a `linx-local` instance's tool config to the tools that they name. `renamed` gives the new keys
 * of a server that seems to have been renamed. That is a guess, so they get entries with the old ones' restrictions only.
 */
export async function pinTools(
  upstream: Configured,
  { db, vault, pipes, changes }: { db: Db; vault: Vault; pipes: Pipes; changes: Changes },
  renamed?: ReadonlyMap<string, string>,
): Promise<void> {
  if (upstream.spec.tools.unpinned.size === 0 && !renamed) return;
  const names = await pipes.namesOf(upstream.spec.accountId);
  const { spec } = upstream;
  const pins = new Map(spec.tools.pins);
  for (const name of spec.tools.unpinned) if (names.keysOf(name).length > 0) pins.set(name, names.keysOf(name));

  const [index, copies] = [new ToolIndex(spec.tools.config, pins), [] as ToolSettings[]];
  const taken = new Set(spec.tools.config.tools.map(({ name }) => name));
  for (const [oldKey, key] of renamed ?? []) {
    const [old, name] = [index.get(oldKey), qualifiedName(key)];
    const copy = old && restrictedBy({ name }, old);
    if (!copy || Object.keys(copy).length === 1 || index.get(key) || taken.has(name)) continue;
    copies.push(copy);
    pins.set(name, [key]);
  }
  if (pins.size === spec.tools.pins?.size) return;

  const config = { ...spec.tools.config, tools: [...spec.tools.config.tools, ...copies] };
  upstream.spec = { ...spec, tools: new ToolIndex(config, pins) };
  // If the write fails, the pins still hold in memory. A config that was replaced meanwhile keeps its own pins.
  await db
    .updateTable('instances')
    .set({
      tool_pins: JSON.stringify([...pins]),
      sealed_tool_config: vault.seal(config),
      tool_config_size: heapSize(config),
    })
    .where((eb) => eb.and({ id: spec.id, updated_at: spec.updatedAt }))
    .execute()
    .then(() => changes.tellOthers({ type: 'instance.changed', instanceId: spec.id }))
    .catch(() => {});
}

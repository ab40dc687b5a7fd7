import { isDeepStrictEqual } from 'node:util';
import type { Db } from '../db/schema.ts';
import { ToolIndex } from '../instances/tool-index.ts';
import type { Pipes } from '../proxy/pipes.ts';
import type { Upstream } from './upstream.ts';

/** Ties the entries of a `linx-local` instance's tool config to the tools that they name, or that those were renamed to. */
export async function pinTools(
  upstream: Upstream,
  { db, pipes }: { db: Db; pipes: Pipes },
  renamed?: ReadonlyMap<string, string>,
): Promise<void> {
  if (upstream.spec.tools.unpinned.size === 0 && !renamed) return;
  const names = await pipes.namesOf(upstream.spec.accountId);
  const { spec } = upstream;
  const pins = new Map<string, readonly string[]>();
  for (const { name } of spec.tools.config.tools) {
    const keys = spec.tools.pins?.get(name) ?? names.keysOf(name);
    const all = new Set([...keys.flatMap((key) => renamed?.get(key) ?? []), ...keys]);
    if (all.size > 0) pins.set(name, [...all]);
  }
  if (isDeepStrictEqual(pins, spec.tools.pins)) return;
  upstream.spec = { ...spec, tools: new ToolIndex(spec.tools.config, pins) };
  // With a full disk they hold for this run. A config that was replaced meanwhile keeps its own.
  await db
    .updateTable('instances')
    .set({ tool_pins: JSON.stringify([...pins]) })
    .where((eb) => eb.and({ id: spec.id, updated_at: spec.updatedAt }))
    .execute()
    .catch(() => {});
}

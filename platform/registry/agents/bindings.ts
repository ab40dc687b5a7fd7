import { z } from 'zod';
import { noSuch } from '../../base/errors.ts';
import type { Changes } from '../../cluster/changes.ts';
import type { Db } from '../../db/schema.ts';
import { type InstanceRow, instanceRows } from '../instances/rows.ts';
import { getAgent } from './agents.ts';
import { bind, boundIds } from './bound.ts';

const entry = z.object({ mcp_id: z.string().describe("The instance's id"), name: z.string(), is_private: z.boolean() });
export const agentBindings = z.object({ selecteds: z.array(entry), unselecteds: z.array(entry) });

/** Which of an account's instances each of its agents may use. */
export class Bindings {
  readonly #db: Db;
  readonly #changes: Changes;

  constructor(db: Db, changes: Changes) {
    this.#db = db;
    this.#changes = changes;
  }

  async get(accountId: string, agentId: string, withUnselected: boolean): Promise<z.output<typeof agentBindings>> {
    await getAgent(this.#db, accountId, agentId);
    const [ids, rows] = [await boundIds(this.#db, agentId), await instanceRows(this.#db, { accountId })];
    return {
      selecteds: ids.flatMap((id) => rows.filter((row) => row.id === id)).map(entryOf),
      unselecteds: withUnselected ? rows.filter(({ id }) => !ids.includes(id)).map(entryOf) : [],
    };
  }

  /** The other instances that are bound to an agent together with this one. */
  async neighboursOf(instanceId: string): Promise<string[]> {
    const agents = this.#db.selectFrom('bindings').select('agent_id').where('instance_id', '=', instanceId);
    const rows = await this.#db
      .selectFrom('bindings')
      .select('instance_id')
      .distinct()
      .where('agent_id', 'in', agents)
      .where('instance_id', '!=', instanceId)
      .execute();
    return rows.map(({ instance_id }) => instance_id);
  }

  /** Replaces the agent's bindings in one transaction. */
  async replace(accountId: string, agentId: string, instanceIds: string[]): Promise<void> {
    await this.#db.transaction().execute(async (tx) => {
      await getAgent(tx, accountId, agentId);
      const owned = await tx.selectFrom('instances').select('id').where('account_id', '=', accountId).execute();
      const stranger = instanceIds.find((wanted) => !owned.some(({ id }) => id === wanted));
      if (stranger !== undefined) throw noSuch('mcp', stranger);
      await bind(tx, agentId, instanceIds);
    });
    await this.#changes.publish({ type: 'bindings.replaced', agentId });
  }
}

function entryOf({ id, name, is_private }: InstanceRow): z.output<typeof entry> {
  return { mcp_id: id, name, is_private: is_private === 1 };
}

import { type Db, keyOf } from '../../db/schema.ts';
import { insertInstance, instanceRows } from '../instances/rows.ts';
import type { Caps } from '../limits/caps.ts';

export async function boundIds(db: Db, agentId: string): Promise<string[]> {
  const rows = await db
    .selectFrom('bindings')
    .select('instance_id')
    .where('agent_id', '=', agentId)
    .orderBy('position')
    .execute();
  return rows.map(({ instance_id }) => instance_id);
}

/** Makes these the agent's only bindings. */
export async function bind(tx: Db, agent_id: string, instanceIds: string[]): Promise<void> {
  await tx.deleteFrom('bindings').where('agent_id', '=', agent_id).execute();
  const rows = [...new Set(instanceIds)].map((instance_id, position) => ({ agent_id, instance_id, position }));
  if (rows.length > 0) await tx.insertInto('bindings').values(rows).execute();
  await endUnboundRoles(tx, agent_id);
}

/** Binds the built-ins to a new agent, and subscribes the account to those that it does not have yet. */
export async function bindBuiltins(tx: Db, accountId: string, agentId: string, caps: Caps): Promise<void> {
  const servers = await tx.selectFrom('servers').selectAll().where('builtin', 'is not', null).orderBy('name').execute();
  const owned = await instanceRows(tx, { accountId });
  const ids: string[] = [];
  for (const { id: server_id, name: wanted, description } of servers) {
    let name = wanted;
    for (let n = 2; owned.some(({ name_key }) => name_key === keyOf(name)); n++) name = `${wanted} ${n}`;
    const found = owned.find((candidate) => candidate.server_id === server_id);
    ids.push(found?.id ?? (await insertInstance(tx, { account_id: accountId, server_id, name, description }, caps)));
  }
  await bind(tx, agentId, ids);
}

/** Ends the roles of the agent's devices whose instances it does not have. Call it in the transaction that unbinds. */
export async function endUnboundRoles(tx: Db, agentId: string): Promise<void> {
  await tx
    .updateTable('role_sources')
    .set({ ended: 1 })
    .where('device_ref', 'in', tx.selectFrom('devices').select('id').where('agent_id', '=', agentId))
    .where('instance_id', 'not in', tx.selectFrom('bindings').select('instance_id').where('agent_id', '=', agentId))
    .execute();
}

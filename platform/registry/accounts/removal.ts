import { z } from 'zod';
import { inUse } from '../../base/errors.ts';
import type { Change } from '../../cluster/changes.ts';
import type { Db } from '../../db/schema.ts';

export const holdings = z.object({
  speakers: z.array(z.string()),
  agents: z.array(z.string()),
  subscribers: z.array(z.string()).describe('The other accounts that use a server of its'),
});
export type Holdings = z.output<typeof holdings>;

/** The names of what would go with the account. */
export async function holdingsOf(db: Db, accountId: string): Promise<Holdings> {
  const namesIn = async (table: 'devices' | 'agents'): Promise<string[]> =>
    (await db.selectFrom(table).select('name').where('account_id', '=', accountId).execute()).map(({ name }) => name);
  const subscribers = await db
    .selectFrom('instances')
    .innerJoin('servers', 'servers.id', 'instances.server_id')
    .innerJoin('accounts', 'accounts.id', 'instances.account_id')
    .select('accounts.name')
    .distinct()
    .where('servers.account_id', '=', accountId)
    .where('instances.account_id', '!=', accountId)
    .execute();
  return {
    speakers: await namesIn('devices'),
    agents: await namesIn('agents'),
    subscribers: subscribers.map(({ name }) => name),
  };
}

/** Deletes all that the account has, and gives the changes to publish. Its keys must not go on serving others. */
export async function deleteAccount(tx: Db, accountId: string): Promise<Change[]> {
  const { subscribers } = await holdingsOf(tx, accountId);
  if (subscribers.length > 0)
    throw inUse(
      'account',
      `${subscribers.join(', ')} use servers of its. Have them unsubscribe, or disable it instead`,
    );
  const deleted = async (table: 'devices' | 'agents' | 'instances' | 'servers'): Promise<string[]> =>
    (await tx.deleteFrom(table).where('account_id', '=', accountId).returning('id').execute()).map(({ id }) => id);
  const [devices, agents, instances] = [await deleted('devices'), await deleted('agents'), await deleted('instances')];
  await deleted('servers');
  await tx
    .deleteFrom('names')
    .where('scope', 'in', [accountId, ...devices, ...agents])
    .execute();
  await tx.deleteFrom('accounts').where('id', '=', accountId).execute();
  return [
    { type: 'account.deleted', accountId },
    ...devices.map((deviceRef): Change => ({ type: 'device.deleted', deviceRef })),
    ...agents.map((agentId): Change => ({ type: 'agent.deleted', agentId })),
    ...instances.map((instanceId): Change => ({ type: 'instance.changed', instanceId })),
  ];
}

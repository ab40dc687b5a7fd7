import { noSuch } from '../../base/errors.ts';
import { type Db, keyOf, stamp, type Tables } from '../../db/schema.ts';
import type { Caps } from '../limits/caps.ts';
import { LOCAL_PREFIX } from '../store/builtins.ts';
import { prefixOf } from './prefix.ts';

type ServerColumns = Pick<Tables['servers'], 'builtin' | 'logo_url' | 'is_private' | 'sealed_template' | 'moved_at'>;
/** An instance, with what it needs of its server and its account. */
export type InstanceRow = Tables['instances'] & ServerColumns & { admin: number; publisher: string | null };

export interface InstanceFilter {
  accountId?: string;
  id?: string;
}

export function instanceRows(db: Db, { accountId, id }: InstanceFilter): Promise<InstanceRow[]> {
  let query = db
    .selectFrom('instances')
    .innerJoin('servers', 'servers.id', 'instances.server_id')
    .innerJoin('accounts', 'accounts.id', 'instances.account_id')
    .selectAll('instances')
    .select([
      'builtin',
      'logo_url',
      'is_private',
      'sealed_template',
      'moved_at',
      'admin',
      'servers.account_id as publisher',
    ])
    .orderBy('instances.created_at')
    .orderBy('instances.name');
  if (accountId !== undefined) query = query.where('instances.account_id', '=', accountId);
  if (id !== undefined) query = query.where('instances.id', '=', id);
  return query.execute();
}

export async function ownRow(db: Db, accountId: string, id: string): Promise<InstanceRow> {
  const [row] = await instanceRows(db, { accountId, id });
  if (!row) throw noSuch('mcp', id);
  return row;
}

type NewInstance = Pick<Tables['instances'], 'account_id' | 'server_id' | 'name' | 'description'> &
  Partial<Pick<Tables['instances'], 'sealed_config' | 'allowed_funcs'>>;

/** Returns the new instance's id. Its prefix is chosen here and never changes, as aliases are made from it. */
export async function insertInstance(tx: Db, fields: NewInstance, caps: Caps): Promise<string> {
  const siblings = await tx
    .selectFrom('instances')
    .select('name_prefix')
    .where('account_id', '=', fields.account_id)
    .execute();
  const taken = new Set([LOCAL_PREFIX, ...siblings.map(({ name_prefix }) => name_prefix)]);
  const name_prefix = prefixOf(fields.name, (prefix) => taken.has(prefix));
  const row = { ...stamp(), ...fields, name_key: keyOf(fields.name), name_prefix };
  await tx.insertInto('instances').values(row).execute();
  await caps.check(tx, 'instances', fields.account_id);
  return row.id;
}

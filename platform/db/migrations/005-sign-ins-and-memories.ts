import type { Kysely } from 'kysely';
import { addIndex, owner, stampedTable, withTexts } from './columns.ts';

export async function signInsAndMemories(db: Kysely<unknown>): Promise<void> {
  await db.schema.alterTable('instances').addColumn('sealed_sign_in', 'text').execute();

  await withTexts(
    stampedTable(db, 'oauth_grants'),
    'client_id',
    'client_name',
    'client_host',
    'secret_hash',
    'expires_at',
  )
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('agent_id', 'text', owner('agents'))
    .addColumn('token_id', 'text', (column) => column.references('tokens.id').onDelete('cascade'))
    .addColumn('previous_hash', 'text')
    .addColumn('code_request', 'text')
    .execute();
  for (const column of ['account_id', 'agent_id', 'token_id', 'secret_hash', 'previous_hash'])
    await addIndex(db, 'oauth_grants', column);

  await withTexts(stampedTable(db, 'memories'), 'sealed_text')
    .addColumn('account_id', 'text', owner('accounts'))
    .execute();
  await addIndex(db, 'memories', 'account_id');
}

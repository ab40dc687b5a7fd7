import { type Kysely, sql } from 'kysely';
import { addDeviceIndex, addHourIndex, addIndex, owner, required, stampedTable, withTexts } from './columns.ts';

export async function initial(db: Kysely<unknown>): Promise<void> {
  await accountsAndDevices(db);
  await storeAndBindings(db);
  await gateway(db);
  await music(db);
  await assistant(db);
}

async function accountsAndDevices(db: Kysely<unknown>): Promise<void> {
  await stampedTable(db, 'accounts')
    .addColumn('name', 'text', required)
    .addColumn('name_key', 'text', (column) => column.notNull().unique())
    .addColumn('admin', 'integer', required)
    .addColumn('disabled', 'integer', required)
    .addColumn('password_hash', 'text')
    .addColumn('daily_tokens', 'integer')
    .execute();
  await stampedTable(db, 'agents')
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('name', 'text', required)
    .addColumn('role_prompt', 'text', required)
    .addColumn('confirm', 'integer', required)
    .addColumn('transcripts', 'integer', required)
    .addColumn('home', 'text', required)
    .addColumn('voice_en', 'text', required)
    .addColumn('voice_zh', 'text', required)
    .addColumn('sealed_llm', 'text')
    .execute();
  await stampedTable(db, 'devices')
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('agent_id', 'text', (column) => column.notNull().references('agents.id'))
    .addColumn('device_id', 'text', required)
    .addColumn('device_key', 'text', required)
    .addColumn('name', 'text', required)
    .addUniqueConstraint('devices_unique', ['account_id', 'device_key'])
    .execute();
  await stampedTable(db, 'tokens')
    .addColumn('hash', 'text', (column) => column.notNull().unique())
    .addColumn('kind', 'text', required)
    .addColumn('name', 'text')
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('agent_id', 'text', (column) => column.references('agents.id').onDelete('cascade'))
    .addColumn('device_ref', 'text', (column) => column.references('devices.id').onDelete('cascade'))
    .addColumn('expires_at', 'text')
    .addColumn('sealed_token', 'text')
    .execute();
  await addIndex(db, 'agents', 'account_id');
  await addIndex(db, 'devices', 'agent_id');
  for (const column of ['account_id', 'agent_id', 'device_ref']) await addIndex(db, 'tokens', column);
}

async function storeAndBindings(db: Kysely<unknown>): Promise<void> {
  await withTexts(
    stampedTable(db, 'servers'),
    ...['name', 'name_scope', 'name_key', 'status', 'description', 'content', 'logo_url', 'document_url'],
    ...['tags', 'tag_keys', 'search_text'],
  )
    .addColumn('builtin', 'text', (column) => column.unique())
    .addColumn('account_id', 'text', (column) => column.references('accounts.id'))
    .addColumn('is_private', 'integer', required)
    .addColumn('sealed_template', 'text')
    .addUniqueConstraint('servers_unique', ['name_scope', 'name_key'])
    .execute();
  await withTexts(stampedTable(db, 'instances'), 'name', 'name_key', 'name_prefix', 'description')
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('server_id', 'text', (column) => column.notNull().references('servers.id'))
    .addColumn('sealed_config', 'text')
    .addColumn('sealed_tool_config', 'text')
    .addColumn('allowed_funcs', 'text')
    .addUniqueConstraint('instances_unique', ['account_id', 'name_key'])
    .addUniqueConstraint('instances_prefix', ['account_id', 'name_prefix'])
    .execute();
  await db.schema
    .createTable('bindings')
    .addColumn('agent_id', 'text', owner('agents'))
    .addColumn('instance_id', 'text', (column) => column.notNull().references('instances.id'))
    .addColumn('position', 'integer', required)
    .addPrimaryKeyConstraint('bindings_key', ['agent_id', 'instance_id'])
    .execute();
  await addIndex(db, 'servers', 'account_id');
  // This index covers a search of the store, so that the long descriptions are not read.
  await addIndex(db, 'servers', 'status', 'created_at', 'id', 'tag_keys', 'search_text');
  await addIndex(db, 'instances', 'server_id');
  await addIndex(db, 'bindings', 'instance_id');
}

async function gateway(db: Kysely<unknown>): Promise<void> {
  await withTexts(db.schema.createTable('names'), 'scope', 'list', 'name', 'member', 'original')
    .addPrimaryKeyConstraint('names_key', ['scope', 'list', 'name'])
    .execute();
  // No reference to agents or instances: the log outlives them.
  await withTexts(
    db.schema.createTable('activity'),
    ...['time', 'agent_id', 'device_id', 'session_id', 'mcp_id', 'mcp_name', 'method', 'name', 'outcome', 'detail'],
  )
    .addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement())
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('duration_ms', 'integer', required)
    .execute();
  await addIndex(db, 'activity', 'account_id', 'id');
  await addHourIndex(db, 'activity', 'outcome', 'duration_ms');
  for (const column of ['agent_id', 'mcp_id']) await addIndex(db, 'activity', 'account_id', column, 'id');
  await addDeviceIndex(db, 'activity');
  // A partial index, so that successful calls, which are nearly all, cost it no write.
  await db.schema
    .createIndex('activity_by_outcome')
    .on('activity')
    .columns(['account_id', 'outcome', 'id'])
    .where(sql.ref('outcome'), '!=', 'ok')
    .execute();
}

async function music(db: Kysely<unknown>): Promise<void> {
  await db.schema
    .createTable('tracks')
    .addColumn('root', 'text', required)
    .addColumn('id', 'text', required)
    .addColumn('path', 'text', required)
    .addColumn('fingerprint', 'text', required)
    .addColumn('title', 'text', required)
    .addColumn('artist', 'text', required)
    .addColumn('album', 'text', required)
    .addColumn('genre', 'text', required)
    .addColumn('search_keys', 'text', required)
    .addColumn('position', 'integer', required)
    .addPrimaryKeyConstraint('tracks_key', ['root', 'id'])
    .execute();
  await stampedTable(db, 'playlists')
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('name', 'text', required)
    .addColumn('name_key', 'text', required)
    .addUniqueConstraint('playlists_unique', ['account_id', 'name_key'])
    .execute();
  // No reference to `tracks`: that table is only an index, and a playlist must outlive a file that is away.
  await db.schema
    .createTable('playlist_entries')
    .addColumn('playlist_id', 'text', owner('playlists'))
    .addColumn('track_id', 'text', required)
    .addColumn('title', 'text', required)
    .addColumn('artist', 'text', required)
    .addColumn('position', 'integer', required)
    .addPrimaryKeyConstraint('playlist_entries_key', ['playlist_id', 'track_id'])
    .execute();
  await stampedTable(db, 'radios')
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('name', 'text', required)
    .addColumn('name_key', 'text', required)
    .addColumn('url', 'text', required)
    .addUniqueConstraint('radios_unique', ['account_id', 'name_key'])
    .execute();
}

async function assistant(db: Kysely<unknown>): Promise<void> {
  await withTexts(
    db.schema.createTable('transcripts'),
    'time',
    'agent_id',
    'device_id',
    'session_id',
    'text',
    'reply',
    'answered_by',
  )
    .addColumn('id', 'integer', (column) => column.primaryKey().autoIncrement())
    .addColumn('account_id', 'text', owner('accounts'))
    .execute();
  await addIndex(db, 'transcripts', 'account_id', 'id');
  await addHourIndex(db, 'transcripts');
  await addIndex(db, 'transcripts', 'account_id', 'agent_id', 'id');
  await addDeviceIndex(db, 'transcripts');
  await withTexts(db.schema.createTable('apis'), 'job', 'sealed_config')
    .addPrimaryKeyConstraint('apis_key', ['job'])
    .execute();
  await withTexts(db.schema.createTable('usage'), 'day')
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('requests', 'integer', required)
    .addColumn('input_tokens', 'integer', required)
    .addColumn('output_tokens', 'integer', required)
    .addPrimaryKeyConstraint('usage_key', ['account_id', 'day'])
    .execute();
  await withTexts(stampedTable(db, 'todos'), 'name', 'name_key')
    .addColumn('account_id', 'text', owner('accounts'))
    .addUniqueConstraint('todos_unique', ['account_id', 'name_key'])
    .execute();
  await withTexts(stampedTable(db, 'feeds'), 'name', 'name_key', 'sealed_address')
    .addColumn('account_id', 'text', owner('accounts'))
    .addColumn('podcast', 'integer', required)
    .addUniqueConstraint('feeds_unique', ['account_id', 'name_key'])
    .execute();
}

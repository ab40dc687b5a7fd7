import { cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { using } from '../../platform/db/backup.ts';
import { openDatabase } from '../../platform/db/open.ts';
import { writeFile } from '../support/audio.ts';
import { run } from '../support/binaries.ts';
import { startDevice } from '../support/device.ts';
import { apiClient, startPlatform } from '../support/platform.ts';
import { databaseOn } from '../support/postgres.ts';
import { stockClient } from '../support/sdk-peers.ts';
import { socketServer } from '../support/sockets.ts';
import { tempDir } from '../support/system.ts';

const RELEASES = readdirSync(import.meta.dirname).filter((name) => /^\d/.test(name));

afterEach(() => vi.useRealTimers());

function rowsOf(dataDir) {
  return using(new Sqlite(join(dataDir, 'linxbox.db')), (db) => {
    const tables = db.prepare("select name from sqlite_master where type = 'table' and name != 'schema_version'");
    return Object.fromEntries(tables.all().map(({ name }) => [name, db.prepare(`select * from ${name}`).all()]));
  });
}

describe.for(RELEASES)('the folders that %s wrote', (release) => {
  const recorded = JSON.parse(readFileSync(join(import.meta.dirname, release, 'recorded.json'), 'utf8'));
  const { secrets } = recorded;
  const copyOf = (folder) => {
    const dir = tempDir();
    cpSync(join(import.meta.dirname, release, folder), dir, { recursive: true });
    return dir;
  };
  /** At the time of the recording, so that nothing in it has expired. */
  const open = async (flags) => {
    vi.useFakeTimers({ toFake: ['Date'], now: new Date(recorded.time), shouldAdvanceTime: true });
    const musicDir = tempDir();
    writeFile(musicDir, '周璇/金嗓子/01 夜上海.mp3');
    const [dataDir, postgres] = [copyOf('data'), process.env.TEST_POSTGRES_URL];
    if (postgres)
      await run('linx-platform', [
        'move',
        '--data-dir',
        dataDir,
        '--database-url',
        await databaseOn(postgres, dataDir),
      ]);
    const started = await startPlatform({ dataDir, musicDir, ...flags });
    const ann = apiClient(started.url, secrets.ann);
    await ann.ok('POST', '/v1/music/rescan');
    return { ...started, ann };
  };

  test('keep every row through the migrations', async () => {
    const dataDir = copyOf('data');
    const before = rowsOf(dataDir);
    await (await openDatabase(dataDir)).destroy();
    expect(Object.keys(before).filter((table) => before[table].length === 0)).toEqual([]);
    // These columns are derived, and a migration derives them anew.
    for (const row of [...before.playlists, ...before.radios]) row.name_key = row.name.toLowerCase();
    for (const row of before.tracks) row.position += 9000;
    expect(rowsOf(dataDir)).toMatchObject(before);
  });

  test('give the answers that the release gave', async () => {
    const { url } = await open();
    // What is live, or depends on the installed models, is not stored.
    const stored = (value) =>
      JSON.parse(JSON.stringify(value), (key, field) =>
        (key === 'status' && field.state) || key === 'voices' ? undefined : field,
      );
    for (const [name, answers] of Object.entries(recorded.answers)) {
      for (const [path, answer] of Object.entries(answers))
        expect(await apiClient(url, secrets[name]).ok('GET', `/v1${path}`), path).toMatchObject(stored(answer));
    }
  });

  test('let the password in', async () => {
    const { url } = await open();
    const body = JSON.stringify({ name: 'ann', password: secrets.password });
    const response = await fetch(`${url}/v1/session`, { method: 'POST', headers: { 'X-Linx-Console': '1' }, body });
    expect((await response.json()).data.account.name).toBe('ann');
  });

  test('serve the pipe, its tool config and the to-do list, on the old tokens', async () => {
    const { url, mcpUrl } = await open();
    await socketServer(secrets.wss_endpoint.replace(/^ws:\/\/[^/]+/, url.replace('http', 'ws')), 'lamp', [
      'reset',
      'dim',
    ]);
    const client = await stockClient(mcpUrl, secrets.agentToken);
    const names = async () => (await client.listTools()).tools.map(({ name }) => name);
    await expect.poll(names).toContain('dim');
    expect(await names()).not.toContain('reset');
    expect((await client.callTool({ name: 'list_todos' })).structuredContent).toEqual({ todos: ['交电费'] });
  });

  test('have their items on the to-do list', async () => {
    const { ann } = await open();
    expect((await ann.ok('GET', '/v1/lists')).lists).toMatchObject([
      { name: 'To-do', items: [{ text: '交电费', done: false }] },
    ]);
  });

  test('bring the speaker back with its pairing, role, alarms and choices', async () => {
    const { mcpUrl, ann } = await open();
    const stateDir = copyOf('state');
    const file = join(stateDir, 'pairing.json');
    writeFileSync(file, JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), url: mcpUrl }));
    await startDevice({ stateDir, language: undefined });
    const { version: _, ...state } = recorded.state;
    await expect.poll(() => ann.ok('GET', `/v1/devices/${recorded.device_id}`)).toMatchObject({ state });
  });
});

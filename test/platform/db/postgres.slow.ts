import { randomBytes } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { narrowWrite } from '../../../platform/db/narrow-write.ts';
import { openPostgres } from '../../../platform/db/postgres/open.ts';
import { openEither } from '../../../platform/storage.ts';
import { POSTGRES_BIN, query, startPostgres } from '../../../scripts/bench/servers/postgres.ts';
import { run, servePlatform } from '../../support/binaries.ts';
import { closedPort } from '../../support/http.ts';
import { apiClient, startOnSqlite, startPlatform } from '../../support/platform.ts';
import { databaseOn } from '../../support/postgres.ts';
import { storedRows } from '../../support/stored.ts';
import { tempDir } from '../../support/system.ts';

async function postgres({ skip }) {
  skip(!POSTGRES_BIN, 'needs `sudo apt install postgresql`');
  const server = await startPostgres();
  onTestFinished(server.remove);
  return Object.assign(server, { databaseUrl: await databaseOn(server.url, 'linx') });
}

function keyFile(content) {
  const file = join(tempDir(), 'key');
  writeFileSync(file, content);
  return file;
}

const sorted = (tables) =>
  Object.fromEntries(
    Object.entries(tables).map(([name, rows]) => [
      name,
      rows.map((row) => JSON.stringify(row, Object.keys(row).sort())).sort(),
    ]),
  );

test('a platform is moved whole, and goes on from where it was', async (context) => {
  const [{ databaseUrl }, old] = [await postgres(context), await startOnSqlite()];
  const ann = await old.addUser('ann');
  await ann.ok('PUT', `/v1/agents/${ann.agent.id}`, { role_prompt: 'a\0b' });
  for (const words of ['remember that the key is in the shed', 'add milk to my shopping list']) await ann.chat(words);
  for (let list = 0; list < 3; list++)
    await ann.ok('POST', '/v1/lists', {
      name: `List ${list}`,
      items: Array.from({ length: 190 }, (_, at) => `item ${at}`),
    });
  const move = () => run('linx-platform', ['move', '--data-dir', old.dataDir, '--database-url', databaseUrl]);
  expect(await move()).toMatchObject({ code: 1, stderr: expect.stringContaining('already running') });
  await old.close();

  expect(await move()).toMatchObject({ code: 0, stdout: expect.stringMatching(/^\d{3} rows were copied and checked/) });
  const moved = await storedRows({ databaseUrl });
  moved.facts = moved.facts.filter(({ name }) => name !== 'key_check');
  expect(sorted(moved)).toEqual(sorted(await storedRows(old)));
  expect(await move()).toMatchObject({ code: 1, stderr: expect.stringContaining('is not empty') });
  for (const command of [['backup'], ['user', 'key', 'ann']])
    expect((await run('linx-platform', [...command, '--data-dir', old.dataDir])).stderr).toContain(
      'was moved to PostgreSQL',
    );

  const secretKeyFile = keyFile(readFileSync(join(old.dataDir, 'secret.key')));
  const { dataDir } = await startPlatform({ databaseUrl, secretKeyFile, port: old.port });
  expect((await ann.chat('what did I tell you about the key')).reply).toContain('shed');
  const { turns } = await ann.ok('GET', '/v1/transcripts');
  expect([turns.map(({ id }) => id), readdirSync(dataDir).filter((name) => /key|db|backup/.test(name))]).toEqual([
    [3, 2, 1],
    [],
  ]);
  expect(
    (await run('linx-platform', ['backup', '--data-dir', old.dataDir, '--database-url', databaseUrl])).stderr,
  ).toContain('pg_dump');
});

test('a start is refused for another key, another platform, a newer schema and a server that is not there', async (context) => {
  const { databaseUrl } = await postgres(context);
  const start = (key, more) => startPlatform({ databaseUrl, secretKeyFile: keyFile(key), ...more });
  const key = randomBytes(32).toString('base64');
  await expect(start('short')).rejects.toThrow('32 random bytes or more');
  const first = await start(`${key}\n`);
  await expect(start(key)).rejects.toThrow('Another Linxbox is serving');
  await first.close();
  await expect(start(randomBytes(32))).rejects.toThrow('belongs to another database');
  await (await start(`\ufeff${key}\r\n`)).close();
  await query(databaseUrl, 'update schema_version set version = 99');
  await expect(start(key)).rejects.toThrow('--database-url was written by a newer Linxbox');
  const nowhere = `postgres://linx:hunter2@127.0.0.1:${await closedPort()}/linx`;
  await expect(start(key, { databaseUrl: nowhere })).rejects.toThrow(
    /^(?!.*hunter2)--database-url cannot be used \(.*ECONNREFUSED/,
  );
});

test('through a crash of the database it is alive but not ready, keeps its speakers, and loses no acknowledged write', async (context) => {
  const server = await postgres(context);
  const { url, addUser } = await startPlatform({ databaseUrl: server.databaseUrl, cap: 'lists=10000' });
  const ann = await addUser('ann');
  const kitchen = await ann.speaker();
  const statuses = () => Promise.all(['healthz', 'readyz'].map(async (path) => (await fetch(`${url}/${path}`)).status));
  const answers = [];
  let isOver = false;
  const writing = (async () => {
    for (; !isOver; await sleep(5))
      answers.push(await ann.send('POST', '/v1/lists', { name: `List ${answers.length}` }));
  })();
  await expect.poll(() => answers.length).toBeGreaterThan(10);
  await server.stop();
  expect(await statuses()).toEqual([200, 503]);
  await server.start();
  await expect.poll(statuses).toEqual([200, 200]);
  await expect.poll(() => answers.at(-1).status).toBe(200);
  isOver = true;
  await writing;

  const stored = (await ann.ok('GET', '/v1/lists')).lists.map(({ id }) => id);
  expect(new Set(answers.map(({ status, reason }) => reason ?? status))).toEqual(
    new Set([200, 'database_unavailable']),
  );
  expect(answers.filter(({ data }) => data && !stored.includes(data.id))).toEqual([]);
  expect([await kitchen.ask('one plus one'), kitchen.named('link.down')]).toEqual([expect.stringContaining('2'), []]);
});

test('a platform whose database was taken over meanwhile stops', async (context) => {
  const { databaseUrl } = await postgres(context);
  const secretKeyFile = keyFile(randomBytes(32));
  const flags = ['--database-url', databaseUrl];
  const served = await servePlatform([...flags, '--secret-key-file', secretKeyFile, '--data-dir', tempDir()]);
  const { token } = JSON.parse((await run('linx-platform', ['user', 'add', 'ann', '--json', ...flags])).stdout);
  expect((await apiClient(served.url, token).send('GET', '/v1/agents')).status).toBe(200);
  served.child.kill('SIGSTOP');
  await query(databaseUrl, "select pg_terminate_backend(pid) from pg_locks where locktype = 'advisory'");
  await startPlatform({ databaseUrl, secretKeyFile });
  served.child.kill('SIGCONT');
  await expect.poll(() => served.child.exitCode).toBe(1);
  expect(served.output.stdout + served.output.stderr).toContain('has taken over');
});

test("two processes' transactions take turns, and both may migrate at once", async (context) => {
  const place = await postgres(context);
  const dbs = await Promise.all([openEither(place), openEither(place)]);
  await dbs[0].insertInto('facts').values({ name: 'count', value: '0' }).execute();
  const increment = (db) =>
    db.transaction().execute(async (tx) => {
      const { value } = await tx.selectFrom('facts').select('value').executeTakeFirstOrThrow();
      await tx
        .updateTable('facts')
        .set({ value: String(Number(value) + 1) })
        .execute();
    });
  await Promise.all(Array.from({ length: 60 }, (_, at) => increment(dbs[at % 2])));
  expect(await dbs[1].selectFrom('facts').select('value').execute()).toEqual([{ value: '60' }]);
  await Promise.all(dbs.map((db) => db.destroy()));
});

test("a narrow write overlaps another owner's, but neither its own owner's nor an ordinary one", async (context) => {
  const { databaseUrl } = await postgres(context);
  const [first, second] = [await openPostgres(databaseUrl), await openPostgres(databaseUrl)];
  onTestFinished(() => Promise.all([first.destroy(), second.destroy()]));
  const ran = [];
  const note = (name) => async () => ran.push(name);
  const waiting = async () => (await query(databaseUrl, 'select 1 from pg_locks where not granted')).rowCount;
  let end: () => void;
  const slow = narrowWrite(first, 'kitchen', () => new Promise((resolve) => (end = resolve)));
  await expect.poll(() => end).toBeDefined();
  await Promise.all([narrowWrite(first, 'hall', note('hall')), narrowWrite(second, undefined, note('log'))]);
  const same = narrowWrite(second, 'kitchen', note('kitchen'));
  await expect.poll(waiting).toBe(1);
  const ordinary = second.transaction().execute(note('ordinary'));
  await expect.poll(waiting).toBe(2);
  expect(ran.splice(0).sort()).toEqual(['hall', 'log']);
  end();
  await Promise.all([slow, same, ordinary]);
  expect(ran).toEqual(['kitchen', 'ordinary']);
});

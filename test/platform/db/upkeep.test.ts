import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { afterEach, expect, test, vi } from 'vitest';
import { using } from '../../../platform/db/backup.ts';
import { DailyBackups } from '../../../platform/db/daily-backups.ts';
import { restore } from '../../../platform/db/restore.ts';
import { apiClient, startOnSqlite } from '../../support/platform.ts';
import { recordingLog, tempDir } from '../../support/system.ts';

const [HOUR, DAY] = [3_600_000, 86_400_000];

afterEach(() => vi.useRealTimers());

async function usedFolder() {
  const { addUser, close, dataDir } = await startOnSqlite();
  const user = await addUser('ann');
  await user.chat('what time is it');
  await close();
  const count = (db) =>
    ['activity', 'transcripts'].map((table) => db.prepare(`select count(*) from ${table}`).pluck().get());
  return { dataDir, token: user.token, rows: () => using(new Sqlite(join(dataDir, 'linxbox.db')), count) };
}

/** Runs the platform for this long, with its clock this far ahead. */
async function runFor(ms, dataDir, aheadMs, flags) {
  vi.useFakeTimers({ toFake: ['Date', 'setInterval', 'clearInterval'], now: vi.getRealSystemTime() + aheadMs });
  const { close } = await startOnSqlite({ dataDir, rescanMinutes: 0, ...flags });
  await vi.advanceTimersByTimeAsync(ms);
  await close();
  vi.useRealTimers();
}

test('a clock that is wrong for hours, over several starts, erases nothing', async () => {
  const { dataDir, token } = await usedFolder();
  for (const ms of [0, HOUR, HOUR]) await runFor(ms, dataDir, 40 * DAY);
  await runFor(HOUR, dataDir, 0);
  await runFor(5 * HOUR, dataDir, 40 * DAY);
  const api = apiClient((await startOnSqlite({ dataDir })).url, token);
  expect([await api.ok('GET', '/v1/activity'), await api.ok('GET', '/v1/transcripts')]).toMatchObject([
    { calls: [{}] },
    { turns: [{}] },
  ]);
});

test('old rows still go on a platform that keeps running', async () => {
  const { dataDir, rows } = await usedFolder();
  await runFor(7 * HOUR, dataDir, 40 * DAY);
  expect(rows()).toEqual([0, 0]);
});

test('0 days erases at once', async () => {
  const { dataDir, rows } = await usedFolder();
  await runFor(0, dataDir, 0, { transcriptDays: 0 });
  expect(rows()).toEqual([1, 0]);
});

test('a platform backs itself up, and the backup restores', async () => {
  const { dataDir, token } = await usedFolder();
  await startOnSqlite({ dataDir, dailyBackups: 7 });
  await expect
    .poll(() => readdirSync(join(dataDir, 'backups')))
    .toEqual([expect.stringMatching(/^daily-00001-.*\.linx$/)]);
  const restored = tempDir();
  await restore(restored, join(dataDir, 'backups', readdirSync(join(dataDir, 'backups'))[0]));
  const api = apiClient((await startOnSqlite({ dataDir: restored })).url, token);
  expect((await api.ok('GET', '/v1/transcripts')).turns).toHaveLength(1);
});

test("one is made each day, and the oldest go by their number, whatever the clock said, but never the operator's", async () => {
  const { dataDir } = await usedFolder();
  mkdirSync(join(dataDir, 'backups'));
  writeFileSync(join(dataDir, 'backups', 'linxbox-20200101T000000Z.linx'), '');
  const backups = new DailyBackups(dataDir, 2, recordingLog());
  for (const aheadMs of [400 * DAY, 0, HOUR, DAY + HOUR]) {
    vi.useFakeTimers({ toFake: ['Date'], now: vi.getRealSystemTime() + aheadMs });
    await backups.makeIfDue(new AbortController().signal);
    vi.useRealTimers();
  }
  expect(readdirSync(join(dataDir, 'backups')).map((name) => name.slice(0, 11))).toEqual([
    'daily-00002',
    'daily-00003',
    'linxbox-202',
  ]);
});

test('a backup that fails is told, and removes none', async () => {
  const [dataDir, log] = [tempDir(), recordingLog()];
  mkdirSync(join(dataDir, 'backups'));
  writeFileSync(join(dataDir, 'linxbox.db'), 'not a database');
  writeFileSync(join(dataDir, 'backups', 'daily-00001-20200101T000000Z.linx'), '');
  await new DailyBackups(dataDir, 1, log).makeIfDue(new AbortController().signal);
  expect([log.lines, readdirSync(join(dataDir, 'backups')).length]).toEqual([
    [expect.stringContaining('daily backup failed')],
    1,
  ]);
});

test("a start removes what dead processes half wrote, anywhere in the folder, and leaves a living one's", async () => {
  const [dataDir, dead] = [tempDir(), spawnSync('true').pid];
  const kept = [`backups/b.linx.${process.ppid}.partial`, 'backups/notes.partial'];
  for (const folder of ['backups', `restoring.${dead}.partial`]) mkdirSync(join(dataDir, folder));
  for (const name of [`secret.key.${dead}.partial`, `backups/a.linx.${dead}.partial-journal`, ...kept])
    writeFileSync(join(dataDir, name), '');
  await startOnSqlite({ dataDir });
  expect(
    readdirSync(dataDir, { recursive: true })
      .filter((name) => name.includes('partial'))
      .sort(),
  ).toEqual(kept);
});

import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { lockDataDir } from '../../../platform/db/lock.ts';
import { startOnSqlite } from '../../support/platform.ts';
import { tempDir } from '../../support/system.ts';

test('a second platform touches nothing in a folder that is being served', async () => {
  const dataDir = tempDir();
  const unlock = lockDataDir(dataDir);
  await expect(startOnSqlite({ dataDir })).rejects.toThrow('already running');
  expect(readdirSync(dataDir)).toEqual(['serve.lock']);
  unlock();
});

test('a start that fails leaves the folder free, and one that is no folder is named', async () => {
  const dataDir = tempDir();
  const file = join(dataDir, 'linxbox.db');
  writeFileSync(file, 'not a database '.repeat(100));
  await expect(startOnSqlite({ dataDir })).rejects.toThrow('is damaged');
  lockDataDir(dataDir)();
  await expect(startOnSqlite({ dataDir: join(file, 'under') })).rejects.toThrow(/^--data-dir .* cannot be used/);
});

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../../src/base/errors.ts';
import { withSettings } from '../../src/cli/command.ts';
import { required, secret } from '../../src/cli/setting.ts';
import { databaseUrlParser, dataDirSetting as dataDir } from '../base/settings.ts';
import { DATABASE_FILE } from '../db/backup.ts';
import { lockDataDir } from '../db/lock.ts';
import { markMoved } from '../db/moved.ts';
import { openDatabase } from '../db/open.ts';
import { secretFile } from '../db/secret.ts';
import { Vault } from '../db/vault.ts';
import { openEither } from '../storage.ts';

export function addMoveCommand(program: Command): void {
  withSettings(
    program
      .command('move')
      .description('copy the data folder into an empty PostgreSQL database. Stop the platform first'),
    { dataDir, databaseUrl: secret(required('url', 'the PostgreSQL database', databaseUrlParser)) },
    async ({ settings }) => {
      const rows = [...(await move(settings)).values()].reduce((sum, count) => sum + count, 0);
      console.log(`${rows} rows were copied and checked. The data folder still has them too.`);
      console.log(
        `Serve with this --database-url, and with ${secretFile(settings)} or a copy of it as --secret-key-file.`,
      );
    },
  );
}

async function move(settings: { dataDir: string; databaseUrl: string }): Promise<Map<string, number>> {
  if (!existsSync(join(settings.dataDir, DATABASE_FILE))) throw new UserError(`${settings.dataDir} holds no database.`);
  const unlock = lockDataDir(settings.dataDir);
  const from = await openDatabase(settings.dataDir);
  try {
    await Vault.open(from, settings);
    const [to, { copyDatabase }] = [await openEither(settings), await import('../db/postgres/move.ts')];
    try {
      const counts = await copyDatabase(from, to);
      await Vault.open(to, settings);
      markMoved(settings.dataDir);
      return counts;
    } finally {
      await to.destroy();
    }
  } finally {
    await from.destroy();
    unlock();
  }
}

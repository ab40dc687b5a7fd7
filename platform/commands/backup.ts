import type { Command } from 'commander';
import { UserError } from '../../src/base/errors.ts';
import { withSettings } from '../../src/cli/command.ts';
import { path } from '../../src/cli/setting.ts';
import { storageSettings } from '../base/settings.ts';
import { backupPath, writeBackup } from '../db/backup.ts';
import { warnIfMoved } from '../db/moved.ts';
import { restore } from '../db/restore.ts';

export function addBackupCommands(program: Command): void {
  withSettings(
    program.command('backup [file]').description('write the database and its key to one file, and print its path'),
    storageSettings,
    async ({ settings }, [file]) => {
      refusePostgres(settings);
      warnIfMoved(settings, console.error);
      const target = file ? path(file) : backupPath(settings.dataDir, 'linxbox');
      writeBackup(settings.dataDir, target);
      console.log(target);
    },
  );
  withSettings(
    program.command('restore <file>').description('check a backup, and put it in place. Stop the platform first'),
    storageSettings,
    async ({ settings }, [file = '']) => {
      refusePostgres(settings);
      const aside = await restore(settings.dataDir, path(file));
      console.log(`It is restored.${aside ? ` What was there before is in ${aside}.` : ''}`);
    },
  );
}

/** The data folder may still hold the SQLite database from before a move, which is not the platform's any longer. */
function refusePostgres({ databaseUrl }: { databaseUrl?: string }): void {
  if (databaseUrl)
    throw new UserError('With --database-url, use pg_dump and pg_restore, and keep a copy of the secret key.');
}

import type { Command } from 'commander';
import { withSettings } from '../../src/cli/command.ts';
import { path } from '../../src/cli/setting.ts';
import { dataDirSetting as dataDir } from '../base/settings.ts';
import { backupPath, writeBackup } from '../db/backup.ts';
import { restore } from '../db/restore.ts';

export function addBackupCommands(program: Command): void {
  withSettings(
    program.command('backup [file]').description('write the database and its key to one file, and print its path'),
    { dataDir },
    async ({ settings }, [file]) => {
      const target = file ? path(file) : backupPath(settings.dataDir, 'linxbox');
      writeBackup(settings.dataDir, target);
      console.log(target);
    },
  );
  withSettings(
    program.command('restore <file>').description('check a backup, and put it in place. Stop the platform first'),
    { dataDir },
    async ({ settings }, [file = '']) => {
      const aside = await restore(settings.dataDir, path(file));
      console.log(`It is restored.${aside ? ` What was there before is in ${aside}.` : ''}`);
    },
  );
}

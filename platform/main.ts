#!/usr/bin/env node
import { Command } from 'commander';
import { VERSION } from '../src/base/version.ts';
import { runProgram, withSettings } from '../src/cli/command.ts';
import { addModelCommands } from '../src/speech/commands.ts';
import { dataDirSetting, platformSettings } from './base/settings.ts';
import { platformModels, speechSettings } from './base/speech-settings.ts';
import { addBackupCommands } from './commands/backup.ts';
import { addMoveCommand } from './commands/move.ts';
import { addUserCommands } from './commands/user.ts';

const program = new Command('linx-platform').description('The Linx MCP platform').version(VERSION);

// The platform is loaded on demand, so that the short commands start quickly.
withSettings(
  program.command('serve').description('serve devices, the API and the music'),
  platformSettings,
  async (resolved) => (await import('./commands/serve.ts')).serve(resolved),
);
addUserCommands(program);
addBackupCommands(program);
addMoveCommand(program);
addModelCommands(program, { dataDir: dataDirSetting, ...speechSettings }, platformModels);

await runProgram(program);

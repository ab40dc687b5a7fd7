#!/usr/bin/env node
import { Command } from 'commander';
import { deviceModels, engineModelSettings } from '../../device/settings/voice.ts';
import { dataDirSetting } from '../../platform/base/settings.ts';
import { platformModels, speechSettings } from '../../platform/base/speech-settings.ts';
import { VERSION } from '../../src/base/version.ts';
import { runProgram, withSettings } from '../../src/cli/command.ts';
import { addModelCommands } from '../../src/speech/commands.ts';
import { linxboxSettings } from './settings.ts';

const program = new Command('linxbox')
  .description('The platform and one paired speaker, with a prompt to type at')
  .version(VERSION)
  .enablePositionalOptions();
withSettings(program, linxboxSettings, async (resolved) => (await import('./launch.ts')).launch(resolved));
addModelCommands(program, { dataDir: dataDirSetting, ...engineModelSettings, ...speechSettings }, (settings) => [
  ...deviceModels(settings),
  ...platformModels(settings),
]);

await runProgram(program);

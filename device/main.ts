#!/usr/bin/env node
import { Command } from 'commander';
import { VERSION } from '../src/base/version.ts';
import { runProgram, withSettings } from '../src/cli/command.ts';
import { addModelCommands } from '../src/speech/commands.ts';
import { checkSettings } from './commands/check/settings.ts';
import { addControlCommands } from './commands/control.ts';
import { pipeSettings } from './commands/pipe-settings.ts';
import { wakeTestSettings } from './commands/wake-test-settings.ts';
import { deviceSettings, jsonSetting, placeSettings } from './settings/settings.ts';
import { deviceModels, engineModelSettings } from './settings/voice.ts';

const program = new Command('linx-device').description('The Linxbox speaker').version(VERSION);

// The runtime is loaded on demand, so that the short commands start quickly.
withSettings(
  program.command('run').description('link to a server, and play what it says'),
  deviceSettings,
  async (resolved) => (await import('./commands/run.ts')).run(resolved),
);
withSettings(
  program.command('pipe [command...]').description("offer local MCP servers through the platform's proxy"),
  pipeSettings,
  async (resolved, words) => (await import('./commands/pipe.ts')).pipe(resolved, words),
);
withSettings(
  program.command('doctor').description('check the sound, the models, the clock and the link'),
  { ...deviceSettings, json: jsonSetting },
  async ({ settings }) => (await import('./commands/doctor.ts')).doctor(settings, settings.json),
);
withSettings(
  program
    .command('check <server...>')
    .description('test an MCP server against the Linx cloud guide: its URL, or -- and its command'),
  checkSettings,
  async ({ settings }, words) => (await import('./commands/check/command.ts')).check(words, settings),
);
withSettings(
  program.command('wake-test <files...>').description('tell where WAV files would wake the device'),
  wakeTestSettings,
  async ({ settings }, files) => (await import('./commands/wake-test.ts')).wakeTest(settings, files),
);
addControlCommands(program);
addModelCommands(program, { dataDir: placeSettings.dataDir, ...engineModelSettings }, deviceModels);

await runProgram(program);

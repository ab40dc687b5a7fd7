import { type Command, Option } from 'commander';
import { UserError } from '../base/errors.ts';
import { LOG_LEVELS, type LogLevel } from '../base/log.ts';
import { printable } from '../base/text.ts';
import { envName, flagName, type Resolved, resolveSettings } from './resolve.ts';
import { oneOf, type Setting, type SettingTable, withDefault } from './setting.ts';

/** Gives `command` a flag for each setting, and runs `action` with them resolved and with its own arguments. */
export function withSettings<Table extends SettingTable>(
  command: Command,
  table: Table,
  action: (resolved: Resolved<Table>, args: string[]) => Promise<void>,
): void {
  const collect = (value: string | undefined, earlier: string[] = []): string[] => [...earlier, value ?? 'true'];
  for (const [key, { placeholder, help }] of Object.entries(table)) {
    const flag = placeholder ? `${flagName(key)} <${placeholder}>` : flagName(key);
    command.addOption(new Option(flag, `${help} [${envName(key)}]`).argParser(collect));
  }
  command
    .addOption(new Option('--config <file>', 'read LINX_* settings from an env file [LINX_CONFIG]').argParser(collect))
    .action(() => action(resolveSettings(table, command.opts(), process.env), command.args));
}

export function logLevelSetting(fallback: LogLevel): Setting<LogLevel> {
  return withDefault('level', LOG_LEVELS.join(', '), oneOf(LOG_LEVELS), fallback);
}

export async function runProgram(program: Command): Promise<void> {
  // A reader that has gone away (`| head -1`) must not take a running speaker with it.
  for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
  try {
    await program.parseAsync();
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    console.error(printable(error.message));
    process.exitCode = 1;
  }
}

/** Resolves at the first SIGINT or SIGTERM. A second one of the same kind ends the process at once. */
export function untilSignal(): Promise<void> {
  return new Promise((resolve) => {
    for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => resolve());
  });
}

import { UserError } from '../base/errors.ts';
import { printable, shorten } from '../base/text.ts';
import { readEnvFile } from './env-file.ts';
import type { Setting, Settings, SettingTable } from './setting.ts';

export function flagName(key: string): string {
  return `--${key.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`)}`;
}

export function envName(key: string): string {
  return `LINX_${key.replace(/[A-Z]/g, '_$&').toUpperCase()}`;
}

export interface Resolved<Table extends SettingTable> {
  settings: Settings<Table>;
  /** The keys that the user set, as against those left at their defaults. */
  given: Set<keyof Table>;
  /** A sentence for each line of the config file that this command has no use for: a likely typing error. */
  unused: string[];
}

interface Value {
  text: string;
  /** Where the value came from: a flag, a variable, or a line of a file. */
  source: string;
}

/** Flags beat the environment, which beats the `--config` file. Reports every bad setting at once. */
export function resolveSettings<Table extends SettingTable>(
  table: Table,
  flags: Record<string, string[] | undefined>,
  env: NodeJS.ProcessEnv,
): Resolved<Table> {
  const file = flags.config?.at(-1) ?? env.LINX_CONFIG;
  const entries = file ? readEnvFile(file) : [];
  const settings: Record<string, unknown> = {};
  const given = new Set<keyof Table>();
  const problems: string[] = [];

  for (const [key, setting] of Object.entries(table)) {
    const name = envName(key);
    const sources: Value[][] = [
      (flags[key] ?? []).map((text) => ({ text, source: flagName(key) })),
      [{ text: env[name] ?? '', source: name }],
      entries
        .filter((entry) => entry.name === name)
        .map(({ value, line }) => ({ text: value, source: `${name} (${file}, line ${line})` })),
    ];
    const values = sources.map((source) => valuesThatCount(setting, source)).find(({ length }) => length > 0) ?? [];
    if (values.length > 0) given.add(key);
    try {
      settings[key] = setting.read(values.map(({ text }) => text));
    } catch (error) {
      if (!(error instanceof UserError)) throw error;
      const bad = values.find((value) => values.length === 1 || isRefused(setting, value));
      const fault = setting.secret ? 'is not valid' : `cannot be "${printable(shorten(bad?.text ?? '', 200))}"`;
      problems.push(
        `${bad ? `${bad.source} ${fault}` : `${flagName(key)} (or ${name}) is missing`}: ${error.message}.`,
      );
    }
  }
  if (problems.length > 0) throw new UserError(problems.join('\n'));

  const known = new Set(Object.keys(table).map(envName));
  const unused = entries
    .filter(({ name }) => !known.has(name))
    .map(({ name, line }) => `${name} (${file}, line ${line}) is no setting of this command. --help lists them.`);
  return { settings: settings as Settings<Table>, given, unused };
}

function valuesThatCount({ repeats }: Setting<unknown>, written: Value[]): Value[] {
  const values = written
    .flatMap(({ text, source }) => (repeats ? text.split('\n') : [text]).map((line) => ({ text: line.trim(), source })))
    .filter(({ text }) => text !== '');
  return repeats ? values : values.slice(-1);
}

function isRefused(setting: Setting<unknown>, { text }: Value): boolean {
  try {
    setting.read([text]);
    return false;
  } catch {
    return true;
  }
}

import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { UserError } from '../base/errors.ts';
import { isHttpUrl } from '../base/text.ts';

/** One setting. Its key gives the flag (`dataDir` is `--data-dir`) and the environment name (`LINX_DATA_DIR`). */
export interface Setting<T> {
  help: string;
  /** The value's name in `--help`. A switch has none. */
  placeholder?: string;
  /** Its value may hold a key, so errors do not repeat it. */
  secret?: boolean;
  /** Every value counts, and not only the last. One that has several lines is a value for each. */
  repeats?: boolean;
  /** Gets every value given, in order, and throws a `UserError` that says what it expected. */
  read(values: string[]): T;
}

export type SettingTable = Record<string, Setting<unknown>>;
export type Settings<Table extends SettingTable> = { [Key in keyof Table]: ReturnType<Table[Key]['read']> };
export type Parser<T> = (text: string) => T;

export function optional<T>(placeholder: string, help: string, parse: Parser<T>): Setting<T | undefined> {
  return {
    placeholder,
    help,
    read(values: string[]): T | undefined {
      const last = values.at(-1);
      return last === undefined ? undefined : parse(last);
    },
  };
}

export function withDefault<T>(placeholder: string, help: string, parse: Parser<T>, fallback: string): Setting<T> {
  return { placeholder, help: `${help} (default: ${fallback})`, read: (values) => parse(values.at(-1) ?? fallback) };
}

/** A setting that must be given. `parse` is handed an empty text when it is not, and says what it expected. */
export function required<T>(placeholder: string, help: string, parse: Parser<T>): Setting<T> {
  return { placeholder, help, read: (values) => parse(values.at(-1) ?? '') };
}

export function repeated<T>(placeholder: string, help: string, parse: Parser<T>): Setting<T[]> {
  return { placeholder, help, repeats: true, read: (values) => values.map(parse) };
}

export function secret<T>(setting: Setting<T>): Setting<T> {
  return { ...setting, secret: true };
}

export function toggle(help: string): Setting<boolean> {
  return {
    help,
    read(values: string[]): boolean {
      const text = values.at(-1) ?? 'false';
      if (!/^(true|yes|on|1|false|no|off|0)$/i.test(text)) throw new UserError('use true or false');
      return /^(true|yes|on|1)$/i.test(text);
    },
  };
}

export function oneOf<const Choice extends string>(choices: readonly Choice[]): Parser<Choice> {
  return (text) => {
    const choice = choices.find((candidate) => candidate === text.toLowerCase());
    if (!choice) throw new UserError(`use one of ${choices.join(', ')}`);
    return choice;
  };
}

export function numberIn(min: number, max: number): Parser<number> {
  return inRange(/^\d+(\.\d+)?$/, 'a number', min, max);
}

export function integerIn(min: number, max: number): Parser<number> {
  return inRange(/^\d+$/, 'a whole number', min, max);
}

function inRange(form: RegExp, kind: string, min: number, max: number): Parser<number> {
  return (text) => {
    const value = Number(text);
    if (!form.test(text) || value < min || value > max) throw new UserError(`use ${kind} from ${min} to ${max}`);
    return value;
  };
}

export function matching(form: RegExp, hint: string): Parser<string> {
  return (text) => {
    if (!form.test(text)) throw new UserError(hint);
    return text;
  };
}

export const bareToken = matching(/^[!-~]+$/, 'give it alone, with no spaces and no "Bearer"');

export function httpUrl(example: string): Parser<URL> {
  return (text) => {
    if (!isHttpUrl(text)) throw new UserError(`use an http(s) URL, such as ${example}`);
    return new URL(text);
  };
}

export function path(text: string): string {
  return pathFrom('.', text);
}

/** An absolute path. No shell expands `~` in an env file, so it is done here. */
export function pathFrom(folder: string, text: string): string {
  return resolve(folder, /^~($|\/)/.test(text) ? join(homedir(), text.slice(1)) : text);
}

export const DEFAULT_DATA_DIR = '~/.local/share/linxbox';

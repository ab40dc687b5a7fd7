import { messageOf, UserError } from '../base/errors.ts';
import { readText } from '../base/files.ts';

export interface EnvEntry {
  name: string;
  value: string;
  line: number;
}

const ASSIGNMENT = /^(?:export\s+)?([\w-]+)\s*=\s*(.*)$/is;
const QUOTED = /^(["'])(.*?)\1\s*(?:#.*)?$/s;

/**
 * Reads `NAME=value` lines. Node's own `parseEnv` will not do: it joins a malformed line to the next name, and cuts
 * a value such as `/music/C#` short, both in silence.
 */
export function readEnvFile(path: string): EnvEntry[] {
  return readConfig(path)
    .split(/\r\n?|\n/)
    .flatMap((raw, index) => {
      const text = raw.trim();
      if (text === '' || text.startsWith('#')) return [];
      const where = `${path}, line ${index + 1}`;
      const [, name, rest = ''] = ASSIGNMENT.exec(text) ?? [];
      if (!name) throw new UserError(`${where} is not NAME=value. Fix it, or start it with # to make it a comment.`);
      const quoted = QUOTED.exec(rest)?.[2];
      if (quoted === undefined && /^["'“”‘’]/.test(rest)) {
        throw new UserError(`${where}: the quotes around ${name}'s value must be a pair of straight ones ("…").`);
      }
      const value = quoted ?? rest.replace(/(^|\s)#(\s.*)?$/s, '').trim();
      // A shell and systemd read both of these in different ways.
      if (quoted === undefined && /\s#/.test(value)) {
        throw new UserError(`${where}: put a space after the # to start a comment, or quote ${name}'s value.`);
      }
      if (!rest.startsWith("'") && /\$[a-z_{]/i.test(value)) {
        throw new UserError(`${where}: variables are not expanded. Write ${name} out, or put it in single quotes.`);
      }
      return [{ name: name.toUpperCase().replaceAll('-', '_'), value, line: index + 1 }];
    });
}

function readConfig(path: string): string {
  try {
    return readText(path);
  } catch (error) {
    throw new UserError(`--config: cannot read ${path}: ${messageOf(error)}.`);
  }
}

import { UserError } from '../../src/base/errors.ts';
import { integerIn } from '../../src/cli/setting.ts';

/** How many of each thing an account may have. `accounts` is the exception: it counts for the whole platform. */
export const DEFAULT_CAPS = {
  servers: 1000,
  instances: 1000,
  agents: 1000,
  keys: 1000,
  /** The tokens of all of the account's agents together. */
  tokens: 1000,
  devices: 10_000,
  accounts: 1000,
  feeds: 100,
  playlists: 200,
  radios: 200,
  groups: 50,
  lists: 50,
  /** The items of all of the account's lists together. */
  todos: 1000,
  routines: 50,
  memories: 1000,
  megabytes: 16,
};
export type CapName = keyof typeof DEFAULT_CAPS;
export type GivenCaps = Partial<Record<CapName, number>>;

/** One value of `--cap`: `devices=20000`, or several with commas between. */
export function parseCaps(text: string): GivenCaps {
  const entries = text
    .split(',')
    .filter((entry) => entry.trim() !== '')
    .map((entry) => {
      const [, name = '', number = ''] = /^\s*(\w+)\s*=\s*(\S+)\s*$/.exec(entry.toLowerCase()) ?? [];
      if (!Object.hasOwn(DEFAULT_CAPS, name))
        throw new UserError(`write it as devices=20000. The names are ${Object.keys(DEFAULT_CAPS).join(', ')}`);
      return [name, integerIn(0, 1e9)(number)];
    });
  return Object.fromEntries(entries);
}

import type { Items } from '../core/source.ts';
import type { NameBook } from '../naming/name-book.ts';

/** The member that stands for an account's pipes among a device's own. */
export const SHARED = 'shared';

/** What a piped tool is, whatever it is called just now. Rooms that run the same server share their keys. */
export function pipedKey(isDevices: boolean, pipeId: string, original: string): string {
  return JSON.stringify([isDevices, pipeId, original]);
}

/** The name on its own server of the tool with this key. */
export function originalOf(key: string): string {
  return JSON.parse(key)[2];
}

/** A name that no other piped tool has: `reset (lamp)`, or for a speaker's own server, `reset (own lamp)`. */
export function qualifiedName(key: string): string {
  const [isDevices, pipeId, original] = JSON.parse(key) as [boolean, string, string];
  return `${original} (${isDevices ? 'own ' : ''}${pipeId.replace(/^1 /, '')})`;
}

/** What one caller's names for piped tools stand for. */
export interface PipedKeys {
  of(name: string): string | undefined;
  /** The same tool on other servers of the same name. Only the order in which they connect tells those apart. */
  namesakesOf(key: string): string[];
}

export function pipedKeys(account: NameBook | undefined, device: NameBook | undefined): PipedKeys {
  return {
    of: (name) => keyOfName(name, account, device),
    namesakesOf(key): string[] {
      const [isDevices, pipeId, original] = JSON.parse(key) as [boolean, string, string];
      const [book, ids] = [isDevices ? device : account, [] as string[]];
      const numbered = (n: number): string => pipeId.replace(/^\d+/, String(n));
      for (let n = 1; n === 1 || book?.of('tools', numbered(n)); n++) ids.push(numbered(n));
      return ids
        .filter((id) => id !== pipeId && book?.of('tools', id)?.has(original))
        .map((id) => pipedKey(isDevices, id, original));
    },
  };
}

/** The key behind a name that a caller sees. With no `device`, the caller sees only its account's pipes. */
function keyOfName(name: string, account: NameBook | undefined, device?: NameBook): string | undefined {
  const own = device?.named('tools', name);
  if (own && own.member !== SHARED) return pipedKey(true, own.member, own.original);
  const shared = device && !own ? undefined : account?.named('tools', own?.original ?? name);
  return shared && pipedKey(false, shared.member, shared.original);
}

/**
 * The pipe that a new one seems to be under another name: the only absent one that had exactly these tools. One tool
 * alone proves nothing.
 */
export function predecessorOf(
  tools: Items,
  book: NameBook,
  isConnected: (pipeId: string) => boolean,
): string | undefined {
  const members = new Set([...book.all('tools')].map(({ member }) => member));
  const [only, another] = [...members].filter((member) => {
    const had = book.of('tools', member);
    return (
      member !== SHARED &&
      !isConnected(member) &&
      had?.size === tools.size &&
      [...tools.keys()].every((name) => had.has(name))
    );
  });
  return tools.size > 1 && !another ? only : undefined;
}

/** The names of all of an account's piped tools at one moment, as its tool configs may use them. */
export class PipedNames {
  /** In order of precedence: shown to the account, shown to a device, the servers' own, and qualified. */
  readonly #tiers = [0, 1, 2, 3].map(() => new Map<string, Set<string>>());
  readonly #shown = new Map<string, string>();

  constructor(account: NameBook, devices: readonly NameBook[]) {
    for (const device of [undefined, ...devices]) {
      for (const { name } of (device ?? account).all('tools')) {
        const key = keyOfName(name, account, device);
        if (!key) continue;
        if (!this.#shown.has(key)) this.#shown.set(key, name);
        this.#add(device ? 1 : 0, name, key);
        this.#add(2, originalOf(key), key);
        this.#add(3, qualifiedName(key), key);
      }
    }
  }

  /** The tools that a new entry of this name belongs to. */
  keysOf(name: string): string[] {
    return [...(this.#tiers.find((tier) => tier.has(name))?.get(name) ?? [])];
  }

  /** What to call an entry that was stored as `name`, for the tool with this key. */
  nameOf(name: string, key: string): string {
    const [holders, shown] = [this.keysOf(name), this.#shown.get(key)];
    const isUnlisted = holders.length === 0 && shown === undefined;
    if (isUnlisted || (holders.includes(key) && name !== qualifiedName(key))) return name;
    return shown !== undefined && this.keysOf(shown).join() === key ? shown : qualifiedName(key);
  }

  #add(tier: number, name: string, key: string): void {
    const names = this.#tiers[tier];
    names?.set(name, (names.get(name) ?? new Set<string>()).add(key));
  }
}

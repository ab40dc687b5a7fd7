import { LinkError } from '../../../src/mcp/wire/errors.ts';
import { Groups } from '../../base/groups.ts';
import type { Channel } from './channel.ts';

/** How long a connection may be idle. It is well above the silence that ends a device's conversation. */
const IDLE_MS = 5 * 60_000;
const SWEEP_MS = 30_000;

export interface Pooled {
  channel: Channel;
  /** Whether somebody waits for what it may bring: a resource's update, or a change of lists. */
  isWatched(): boolean;
  /** Closes the connection. It must call the pool's `remove`. */
  close(): void;
}

/** The open connections to remote servers. It closes the idle ones, and caps each account's. */
export class Pool {
  readonly #perAccount: number;
  readonly #byAccount = new Groups<Pooled>();
  readonly #sweeper = setInterval(() => this.#sweep(), SWEEP_MS).unref();

  constructor(perAccount: number) {
    this.#perAccount = perAccount;
  }

  /** Adds a connection. At the account's cap, the one that has been idle longest is closed to make room. */
  add(accountId: string, pooled: Pooled): void {
    const open = this.#byAccount.of(accountId);
    if (open.size >= this.#perAccount) {
      const [oldest] = [...open].filter(isIdle).sort((a, b) => a.channel.lastUsed - b.channel.lastUsed);
      if (!oldest) {
        const limit = `${this.#perAccount} upstream connections`;
        throw new LinkError('unreachable', `this account is using all of its ${limit}. Try again later`);
      }
      oldest.close();
    }
    this.#byAccount.add(accountId, pooled);
  }

  remove(accountId: string, pooled: Pooled): void {
    this.#byAccount.delete(accountId, pooled);
  }

  close(): void {
    clearInterval(this.#sweeper);
  }

  #sweep(): void {
    const before = performance.now() - IDLE_MS;
    for (const pooled of this.#byAccount.all()) if (pooled.channel.lastUsed < before && isIdle(pooled)) pooled.close();
  }
}

function isIdle(pooled: Pooled): boolean {
  return !pooled.channel.isBusy && !pooled.isWatched();
}

import pLimit, { type LimitFunction } from 'p-limit';
import { tooMany } from '../../base/errors.ts';

const MAX_AT_ONCE = 15;
const MAX_AT_ONCE_PER_ACCOUNT = 5;
const MAX_WAITING_PER_ACCOUNT = 200;

/** Limits the downloads under way. An account waits in its own line first, so it never holds all of the places. */
export class DownloadQueue {
  readonly #all = pLimit(MAX_AT_ONCE);
  readonly #lines = new Map<string, { limit: LimitFunction; size: number }>();

  async run<Result>(accountId: string, download: () => Promise<Result>): Promise<Result> {
    const line = this.#lines.get(accountId) ?? { limit: pLimit(MAX_AT_ONCE_PER_ACCOUNT), size: 0 };
    if (line.limit.pendingCount >= MAX_WAITING_PER_ACCOUNT) {
      throw tooMany('calls', `${MAX_WAITING_PER_ACCOUNT} of this account's feeds wait to be fetched. Try again later`);
    }
    this.#lines.set(accountId, line);
    line.size++;
    try {
      return await line.limit(() => this.#all(download));
    } finally {
      if (--line.size === 0) this.#lines.delete(accountId);
    }
  }
}

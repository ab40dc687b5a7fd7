import { shorten } from '../../../src/base/text.ts';
import { faultReason } from '../../../src/linx/reasons.ts';
import type { ListName } from '../../../src/mcp/client/paging.ts';
import { LinkError, plainMessage } from '../../../src/mcp/wire/errors.ts';
import { now } from '../../base/clock.ts';
import type { Status } from '../../registry/instances/status.ts';

/** A server's status, from how the latest contacts with it went. */
export class Health {
  #state: Status['state'] = 'unknown';
  #checkedAt: number | undefined;
  #lastError: Status['last_error'] = null;
  /** Set when its tools cannot be listed. Such a server counts as down, even if its link is up. */
  #lacksTools = false;

  get status(): Status {
    const checked_at = this.#checkedAt === undefined ? null : new Date(this.#checkedAt).toISOString();
    return { state: this.#state, checked_at, last_error: this.#lastError };
  }

  /** Notes how a request or a list went. */
  async watch<Result>(what: ListName | 'request', work: Promise<Result>): Promise<Result> {
    try {
      const result = await work;
      this.answered(what);
      return result;
    } catch (error) {
      this.failed(what, error);
      throw error;
    }
  }

  answered(what: ListName | 'request'): void {
    if (what === 'tools' || what === 'request') this.#lacksTools = false;
    this.succeed();
  }

  /** An error that the server sent for one call is only that call's. */
  failed(what: ListName | 'request', error: unknown): void {
    this.#lacksTools ||= what === 'tools';
    if (error instanceof LinkError ? error.fault !== 'cancelled' : what === 'tools') this.fail(plainMessage(error));
  }

  succeed(): this {
    if (this.#lacksTools) return this;
    this.#state = 'ok';
    this.#checkedAt = Date.now();
    return this;
  }

  fail(message: string): this {
    this.#state = 'error';
    this.#checkedAt = Date.now();
    // Splitting and joining makes a copy. A slice would keep the whole of a long message in memory.
    const kept = [...shorten(message, 1000)].join('');
    this.#lastError = { message: kept, reason: faultReason(kept), at: now() };
    return this;
  }
}

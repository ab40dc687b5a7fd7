import { Inflow } from '../../src/mcp/wire/inflow.ts';
import { MAX_MESSAGE_BYTES } from '../../src/mcp/wire/messages.ts';
import { Budget } from './budget.ts';
import { Groups } from './groups.ts';

/** A connection with less than this unread is not counted. */
const FREE_UNREAD_BYTES = 16 * 1024;

/** A connection whose peer may be slow to read. */
export interface Outlet {
  readonly unreadBytes: number;
  close(): unknown;
}

/** What each account may make the platform hold. Each purpose has a budget of its own, so none starves another. */
export class Memory {
  readonly lists: Budget;
  readonly names: Budget;
  readonly requests: Budget;
  readonly sessions: Budget;
  /** The bytes that one account's conversations may hold. */
  readonly conversationBytes: number;
  readonly #bytes: number;
  readonly #inflows = new Map<string, Inflow>();
  readonly #backlogged = new Groups<Outlet>();

  constructor(mebibytes: number) {
    this.#bytes = mebibytes * 2 ** 20;
    this.lists = new Budget(this.#bytes, "servers' lists");
    this.names = new Budget(this.#bytes, 'names of tools, prompts and resources');
    this.requests = new Budget(this.#bytes, 'requests under way');
    this.sessions = new Budget(this.#bytes / 2, "sessions' states and subscriptions");
    this.conversationBytes = this.#bytes / 2;
  }

  /** The meter of the unfinished messages that the account's servers and sockets are sending. */
  inflowOf(accountId: string): Inflow {
    const inflow = this.#inflows.get(accountId) ?? new Inflow(this.#bytes / 4);
    this.#inflows.set(accountId, inflow);
    return inflow;
  }

  /** Call it after each write. When an account's peers leave too much unread, those that fell behind first are dropped. */
  wrote(accountId: string, outlet: Outlet): void {
    if (outlet.unreadBytes < FREE_UNREAD_BYTES) return;
    this.#backlogged.add(accountId, outlet);
    let total = 0;
    for (const other of this.#backlogged.of(accountId)) {
      if (other.unreadBytes < FREE_UNREAD_BYTES) this.closed(accountId, other);
      else total += other.unreadBytes;
    }
    for (const other of this.#backlogged.of(accountId)) {
      if (total <= this.#bytes + MAX_MESSAGE_BYTES) return;
      total -= other.unreadBytes;
      this.closed(accountId, other);
      other.close();
    }
  }

  closed(accountId: string, outlet: Outlet): void {
    this.#backlogged.delete(accountId, outlet);
  }
}

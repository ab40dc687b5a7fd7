import { ApiError } from './errors.ts';

/** The bytes that each account may hold in memory for one purpose. */
export class Budget {
  readonly limit: number;
  readonly #purpose: string;
  readonly #used = new Map<string, number>();

  constructor(limit: number, purpose: string) {
    this.limit = limit;
    this.#purpose = purpose;
  }

  get refusal(): string {
    return `this account's ${this.#purpose} are past their budget of ${this.limit / 2 ** 20} MiB of memory (--account-memory)`;
  }

  holding(accountId: string): Holding {
    return new Holding(this, accountId);
  }

  /** Changes what the account holds, unless that would grow past the limit and `slack`. */
  change(accountId: string, bytes: number, slack: number): boolean {
    const used = (this.#used.get(accountId) ?? 0) + bytes;
    if (bytes > 0 && used > this.limit + slack) return false;
    if (used > 0) this.#used.set(accountId, used);
    else this.#used.delete(accountId);
    return true;
  }
}

/** One holder's part of its account's budget. */
export class Holding {
  bytes = 0;
  readonly budget: Budget;
  readonly #accountId: string;

  constructor(budget: Budget, accountId: string) {
    this.budget = budget;
    this.#accountId = accountId;
  }

  /** A negative size gives some back. `slack` is room beyond the limit, as for what this is about to replace. */
  tryGrow(bytes: number, slack: number = 0): boolean {
    const fits = this.budget.change(this.#accountId, bytes, slack);
    if (fits) this.bytes += bytes;
    return fits;
  }

  grow(bytes: number): void {
    if (!this.tryGrow(bytes)) throw new OverBudget(this.budget);
  }

  release(): void {
    this.tryGrow(-this.bytes);
  }
}

export class OverBudget extends ApiError {
  constructor({ refusal }: Budget) {
    super(429, 'memory budget spent', refusal);
  }
}

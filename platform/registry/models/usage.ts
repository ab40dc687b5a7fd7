import { z } from 'zod';
import { now } from '../../base/clock.ts';
import type { Db } from '../../db/schema.ts';

const SHOWN_DAYS = 31;

export const dayUsage = z.object({
  day: z.string().describe('In UTC'),
  requests: z.int(),
  input_tokens: z.int(),
  output_tokens: z.int(),
});
export type DayUsage = z.output<typeof dayUsage>;

/** Each account's use of models, by day. */
export class Usage {
  readonly #db: Db;

  constructor(db: Db) {
    this.#db = db;
  }

  async add(account_id: string, { input_tokens, output_tokens }: Tokens): Promise<void> {
    await this.#db
      .insertInto('usage')
      .values({ account_id, day: today(), requests: 1, input_tokens, output_tokens })
      .onConflict((conflict) =>
        conflict.columns(['account_id', 'day']).doUpdateSet((eb) => ({
          requests: eb('usage.requests', '+', 1),
          input_tokens: eb('usage.input_tokens', '+', input_tokens),
          output_tokens: eb('usage.output_tokens', '+', output_tokens),
        })),
      )
      .execute();
  }

  /** The account's use on the latest days that had any, newest first. */
  recent(accountId: string, days: number = SHOWN_DAYS): Promise<DayUsage[]> {
    return this.#db
      .selectFrom('usage')
      .select(dayUsage.keyof().options)
      .where('account_id', '=', accountId)
      .orderBy('day', 'desc')
      .limit(days)
      .execute();
  }

  async tokensToday(accountId: string): Promise<number> {
    const [latest] = await this.recent(accountId, 1);
    return latest?.day === today() ? latest.input_tokens + latest.output_tokens : 0;
  }

  /** Today's tokens by account. An account that used none is left out. */
  async allTokensToday(): Promise<Map<string, number>> {
    const rows = await this.#db.selectFrom('usage').selectAll().where('day', '=', today()).execute();
    return new Map(rows.map((row) => [row.account_id, row.input_tokens + row.output_tokens]));
  }
}

function today(): string {
  return now().slice(0, 10);
}

export interface Tokens {
  input_tokens: number;
  output_tokens: number;
}

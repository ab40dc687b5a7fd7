import { messageOf } from '../../../src/base/errors.ts';
import type { Logger } from '../../../src/base/log.ts';
import type { TrackOptions } from '../../../src/linx/funcs.ts';
import type { Place } from '../../../src/linx/protocol.ts';
import type { Db, Tables } from '../../db/schema.ts';

/** For each account. The oldest make room. */
const MAX_PLACES = 2000;
/** News that is younger than this counts as of now, and so keeps the order in which it came. */
const LATE_MS = 2000;

export type StoredPlace = Tables['places'];

/** Where each account is in its podcasts and books, on whichever speaker it heard them. */
export class Places {
  readonly #db: Db;
  readonly #log: Logger;
  /** Each note gets a later time than the one before, so that the end of one chapter is older than the start of the next. */
  #lastMs = 0;

  constructor(db: Db, log: Logger) {
    this.#db = db;
    this.#log = log;
  }

  /** News that is `ageMs` old does not replace newer news from another speaker. */
  note(account_id: string, { bookmark, seconds, finished, speed }: Place, ageMs: number = 0): void {
    const [series = '', item = ''] = bookmark.split('/');
    this.#lastMs = Date.now() < this.#lastMs - 1000 ? Date.now() : Math.max(Date.now(), this.#lastMs + 1);
    const isLate = ageMs > LATE_MS;
    const updated_at = new Date(this.#lastMs - (isLate ? ageMs : 0)).toISOString();
    const news = { seconds: Math.floor(seconds), finished: Number(finished), speed, updated_at };
    const write = async (tx: Db): Promise<void> => {
      await tx
        .insertInto('places')
        .values({ account_id, series, item, ...news })
        .onConflict((conflict) => {
          const update = conflict.columns(['account_id', 'series', 'item']).doUpdateSet(news);
          return isLate ? update.where('places.updated_at', '<', updated_at) : update;
        })
        .execute();
      const oldestKept = tx
        .selectFrom('places')
        .select('updated_at')
        .where('account_id', '=', account_id)
        .orderBy('updated_at', 'desc')
        .limit(1)
        .offset(MAX_PLACES - 1);
      await tx.deleteFrom('places').where('account_id', '=', account_id).where('updated_at', '<', oldestKept).execute();
    };
    this.#db
      .transaction()
      .execute(write)
      .catch((error) => this.#log.warn(`A listener's place could not be kept: ${messageOf(error)}`));
  }

  /** The account's places in the series whose names begin like this, the latest first. */
  of(accountId: string, series: string = '', most: number = MAX_PLACES): Promise<StoredPlace[]> {
    return this.#db
      .selectFrom('places')
      .selectAll()
      .where('account_id', '=', accountId)
      .where('series', 'like', `${series}%`)
      .orderBy('updated_at', 'desc')
      .limit(most)
      .execute();
  }
}

/** How to play an item of a series: from its place, and as fast as the series was last heard. `places` are the series'. */
export function resumeOptions(series: string, item: string, places: readonly StoredPlace[]): TrackOptions {
  const [own, speed = 1] = [places.find((place) => place.item === item), places[0]?.speed];
  return {
    bookmark: `${series}/${item}`,
    ...(own && !own.finished && own.seconds > 0 && { resume_at: own.seconds }),
    ...(speed !== 1 && { speed }),
  };
}

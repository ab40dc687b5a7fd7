import { ApiError } from '../../http/errors.ts';

/** A playlist, or an account's list of playlists or of stations, is full. */
export class LimitReached extends Error {
  readonly limit: number;

  constructor(limit: number) {
    super(`the limit is ${limit}`);
    this.limit = limit;
  }
}

/** For `.catch` in a route. */
export function refuseFull(error: unknown): never {
  throw error instanceof LimitReached ? new ApiError(409, 'list is full', error.message) : error;
}

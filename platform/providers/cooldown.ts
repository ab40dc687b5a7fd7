import { LRUCache } from 'lru-cache';

const SUSPECT_MS = 30_000;
const MAX_SUSPECTS = 1000;

/** What failed a short while ago. Something else goes first meanwhile, so that not every turn waits for it. */
export function newSuspects(): LRUCache<string, true> {
  return new LRUCache({ max: MAX_SUSPECTS, ttl: SUSPECT_MS });
}

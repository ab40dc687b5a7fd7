import { LRUCache } from 'lru-cache';

const COOLDOWN_MS = 30_000;
const MAX_ENTRIES = 1000;

/** Remembers what failed a short while ago. Callers try something else first, so that not every turn waits for it. */
export function newFailureCooldown(): LRUCache<string, true> {
  return new LRUCache({ max: MAX_ENTRIES, ttl: COOLDOWN_MS });
}
